# Compiling and linking. New sources, shaders, unit tests and fuzzers are found by wildcard.

# Make does not pass the variables of its command line to $(shell) before version 4.4.
find = $(shell LUA='$(LUA)' LUA_PACKAGE='$(LUA_PACKAGE)' FONTS='$(FONTS)' CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' \
  sh tools/find.sh $1)

PACKAGES := $(if $(IMGUI),,imgui) glfw3 egl libxxhash libexif libwebp libwebpdemux libpng freetype2 harfbuzz \
  fribidi libutf8proc json-c wayland-client libuv glu fontconfig OpenEXR
DEVICES_PACKAGES := sdl2 rtmidi
# Luster loads these when a sketch first needs them.
LOADED_PACKAGES := kissfft-float liblo
TEST_PACKAGES := cmocka gl

IMPORTER_SOURCES := $(wildcard runtime/import/*.c)
DEVICES_SOURCES := $(wildcard runtime/devices/*.c)
DEVICES_CXX_SOURCES := $(wildcard runtime/devices/*.cpp)
SOURCES := $(filter-out $(IMPORTER_SOURCES) $(DEVICES_SOURCES),\
  $(wildcard runtime/*/*.c runtime/*/*/*.c bindings/*/*.c))
IMPORTER_CXX_SOURCES := $(wildcard runtime/import/*.cpp)
CXX_SOURCES := $(wildcard runtime/inspector/ui/*.cpp)
UNIT_SOURCES := $(wildcard tests/unit/*.c)
FUZZ_SOURCES := $(wildcard tests/fuzz/*.c)
# The folders are listed too, so that removing a shader is noticed.
SHADER_TREE := $(shell find shaders -path shaders/examples -prune -o -print 2>/dev/null)
SHADERS := $(sort $(shell find shaders -type f -not -path 'shaders/examples/*' 2>/dev/null))
# What `luster new` writes.
STARTERS := $(sort $(filter-out %~,$(wildcard templates/*/*.* share/*.*)))
EMBEDDED = $(foreach file,$(SHADERS) $(STARTERS),$(file)=$(file)) 'fonts/sans=$(call find,DejaVuSans.ttf)' \
  'fonts/mono=$(call find,DejaVuSansMono.ttf)'
# Where no package has Dear ImGui, IMGUI names a folder of its source.
IMGUI_PARTS := imgui imgui_demo imgui_draw imgui_tables imgui_widgets backends/imgui_impl_opengl3 \
  misc/freetype/imgui_freetype

GENERATED := $(BUILD)/generated
GLAD := $(GENERATED)/src/gl.c
SOURCE_OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(CXX_SOURCES:%.cpp=$(BUILD)/%.o)
STB_OBJECTS := $(GENERATED)/stb_image.o $(GENERATED)/stb_image_write.o
IMGUI_OBJECTS := $(if $(IMGUI),$(IMGUI_PARTS:%=$(GENERATED)/imgui/%.o))
OBJECTS := $(SOURCE_OBJECTS) $(EXTRA_SOURCES:%.c=$(BUILD)/%.o) $(GENERATED)/gl.o $(GENERATED)/embedded.o \
  $(STB_OBJECTS) $(IMGUI_OBJECTS)
LIBRARY_OBJECTS := $(filter-out $(BUILD)/bindings/sketch/main.o,$(OBJECTS))
IMPORTER_SHARES := base/color base/error base/hash base/map base/matrix base/memory base/path base/text \
  base/triangulate base/words os/descriptor os/linux_system formats/model/obj_mesh formats/model/rig
IMPORTER_OBJECTS := $(IMPORTER_SOURCES:%.c=$(BUILD)/%.o) $(IMPORTER_CXX_SOURCES:%.cpp=$(BUILD)/%.o) \
  $(filter $(addprefix %/runtime/,$(IMPORTER_SHARES:=.o)),$(SOURCE_OBJECTS))
DEVICES_SHARES := base/memory os/descriptor os/linux_system
DEVICES_OBJECTS := $(DEVICES_SOURCES:%.c=$(BUILD)/%.o) $(DEVICES_CXX_SOURCES:%.cpp=$(BUILD)/%.o) \
  $(filter $(addprefix %/runtime/,$(DEVICES_SHARES:=.o)),$(SOURCE_OBJECTS))
FUZZED_PARTS := base/% os/% formats/% glsl/% dialects/% tuning/literal% window/input%
FUZZED_OBJECTS := $(filter $(patsubst %,$(BUILD)/runtime/%,$(FUZZED_PARTS)),$(SOURCE_OBJECTS)) \
  $(GENERATED)/embedded.o $(STB_OBJECTS)
TEST_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(UNIT_SOURCES) $(FUZZ_SOURCES))
UNIT_TESTS := $(UNIT_SOURCES:tests/unit/%.c=$(BUILD)/tests/%)
FUZZERS := $(FUZZ_SOURCES:tests/fuzz/%.c=$(BUILD)/%)

# Silent, since check-packages explains a missing package better.
pkg-config = $(shell pkg-config $1 2>/dev/null)
INCLUDE_FLAGS := -D_GNU_SOURCE -Iruntime -Ibindings -isystem $(GENERATED)/include \
  $(if $(IMGUI),-isystem $(IMGUI) -isystem $(IMGUI)/misc/freetype) \
  $(patsubst -I%,-isystem %,$(call pkg-config,--cflags $(call find,lua-package) assimp $(PACKAGES))) \
  $(patsubst -I%,-isystem %,$(call pkg-config,--cflags-only-I $(DEVICES_PACKAGES) $(LOADED_PACKAGES))) \
  -DKISSFFT_FILE='"$(call find,file-of-kissfft-float)"' -DLIBLO_FILE='"$(call find,file-of-liblo)"' \
  $(call pkg-config,--cflags cglm) $(addprefix -idirafter ,$(call find,stb))
SOURCE_FLAGS := -std=c11 $(INCLUDE_FLAGS)
CXX_SOURCE_FLAGS := -std=c++17 -fno-exceptions -fno-rtti $(INCLUDE_FLAGS)
# Nothing reads errno after a maths function, and without it a square root is one instruction.
COMPILE_FLAGS = -fno-math-errno -Wall -Wextra $(CPPFLAGS) $(CFLAGS) -MMD -MP -c
COMPILE = $(CC) $(SOURCE_FLAGS) $(COMPILE_FLAGS)
# Other people's code is not Luster's to warn about or to sanitize.
FOREIGN_FLAGS := -w -fno-sanitize=all
LIBRARIES := -Wl,--as-needed $(call find,lua-libraries) $(call pkg-config,--libs $(PACKAGES)) -lunistring -lstdc++ -lm -ldl
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

.PHONY: check-packages objects unit-tests fuzzers
objects: $(SOURCE_OBJECTS) $(IMPORTER_OBJECTS) $(DEVICES_OBJECTS)
unit-tests: $(UNIT_TESTS)
fuzzers: $(FUZZERS)

check-packages:
	@sh tools/setup.sh --check build

$(BUILD)/luster: $(OBJECTS)
	$(call step,link,$@) $(LINK)

# The libraries that read models have a program of their own, so that Luster starts without loading them.
# TinyGLTF comes first, since Draco exports another version of it under the same names.
$(BUILD)/luster-import: $(IMPORTER_OBJECTS)
	$(call step,link,$@) $(LINK) $(call pkg-config,--libs tinygltf assimp draco) -lmeshoptimizer

$(BUILD)/luster-devices: $(DEVICES_OBJECTS)
	$(call step,link,$@) $(LINK) $(call pkg-config,--libs $(DEVICES_PACKAGES))

# RtMidi throws where a system has no MIDI.
$(BUILD)/runtime/devices/midi.o tidy/runtime/devices/midi.cpp: private CXX_SOURCE_FLAGS += -fexceptions -frtti

$(UNIT_TESTS): $(BUILD)/tests/%: $(BUILD)/tests/unit/%.o $(LIBRARY_OBJECTS)
	$(call step,link,$@) $(LINK) $(call pkg-config,--libs $(TEST_PACKAGES))

$(FUZZERS): $(BUILD)/%: $(BUILD)/tests/fuzz/%.o $(FUZZED_OBJECTS)
	$(call step,link,$@) $(LINK) -fsanitize=fuzzer

$(BUILD)/%.o: %.c mk/build.mk | $(GLAD)
	@mkdir -p $(@D)
	$(call step,cc,$<) $(COMPILE) -o $@ $<

# GCC and Clang both go by the extension, so one compiler and one set of sanitizer flags serve both languages.
$(BUILD)/%.o: %.cpp mk/build.mk | $(GLAD)
	@mkdir -p $(@D)
	$(call step,c++,$<) $(CC) $(CXX_SOURCE_FLAGS) $(COMPILE_FLAGS) -o $@ $<

# Everything else waits for the loader, and so for the check.
$(GLAD): | check-packages
	$(call step,glad,$@) glad --quiet --reproducible --api gl:core=4.3 --extensions '' --out-path $(GENERATED) c

$(GENERATED)/embedded.c: tools/embed.lua $(SHADER_TREE) $(STARTERS) mk/build.mk | $(GLAD)
	$(call step,embed,$@) $(call find,lua) tools/embed.lua $(EMBEDDED) > $@

$(GENERATED)/gl.o: $(GLAD)
	$(call step,cc,$<) $(COMPILE) -o $@ $<

# Most systems have stb only as headers, each of which holds its own code.
$(GENERATED)/stb_image.o: private STB_PART := STB_IMAGE
$(GENERATED)/stb_image_write.o: private STB_PART := STB_IMAGE_WRITE
$(STB_OBJECTS): $(GENERATED)/%.o: mk/build.mk | $(GLAD)
	$(call step,cc,$*.h) $(COMPILE) $(FOREIGN_FLAGS) -D$(STB_PART)_IMPLEMENTATION -o $@ -x c $(call find,stb)/$*.h

$(IMGUI_OBJECTS): $(GENERATED)/imgui/%.o: $(IMGUI)/%.cpp mk/build.mk | $(GLAD)
	@mkdir -p $(@D)
	$(call step,c++,$<) $(CC) $(CXX_SOURCE_FLAGS) $(COMPILE_FLAGS) $(FOREIGN_FLAGS) -o $@ $<

# Link-time optimisation would part the assembler's symbols from their uses.
$(GENERATED)/embedded.o: $(GENERATED)/embedded.c
	$(call step,cc,$<) $(COMPILE) -fno-lto -o $@ $<

-include $(OBJECTS:.o=.d) $(IMPORTER_OBJECTS:.o=.d) $(DEVICES_OBJECTS:.o=.d) $(TEST_OBJECTS:.o=.d)
