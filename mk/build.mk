# The programs for this machine, with its own libraries. Unit tests and fuzzers are found by wildcard.

PORT := linux
include mk/compile.mk

PACKAGES := $(if $(IMGUI),,imgui) glfw3 egl libxxhash libexif libwebp libwebpdemux libpng zlib freetype2 harfbuzz \
  fribidi libutf8proc json-c wayland-client libuv glu fontconfig OpenEXR
DEVICES_PACKAGES := sdl2 rtmidi
# Luster loads these when a sketch first needs them.
LOADED_PACKAGES := kissfft-float liblo
TEST_PACKAGES := cmocka gl

UNIT_SOURCES := $(wildcard tests/unit/*.c)
FUZZ_SOURCES := $(wildcard tests/fuzz/*.c)
LIBRARY_OBJECTS := $(filter-out $(BUILD)/bindings/sketch/main.o,$(OBJECTS))
FUZZED_PARTS := base/% os/% formats/% glsl/% dialects/% tuning/literal% window/input%
FUZZED_OBJECTS := $(filter $(patsubst %,$(BUILD)/runtime/%,$(FUZZED_PARTS)),$(SOURCE_OBJECTS)) \
  $(GENERATED)/embedded.o $(STB_OBJECTS)
TEST_OBJECTS := $(call objects_of,$(UNIT_SOURCES) $(FUZZ_SOURCES))
UNIT_TESTS := $(UNIT_SOURCES:tests/unit/%.c=$(BUILD)/tests/%)
FUZZERS := $(FUZZ_SOURCES:tests/fuzz/%.c=$(BUILD)/%)

# Silent, since check-packages explains a missing package better.
pkg-config = $(shell pkg-config $1 2>/dev/null)
INCLUDE_FLAGS := $(patsubst -I%,-isystem %,$(call pkg-config,--cflags $(call find,lua-package) assimp $(PACKAGES))) \
  $(patsubst -I%,-isystem %,$(call pkg-config,--cflags-only-I $(DEVICES_PACKAGES) $(LOADED_PACKAGES))) \
  -DKISSFFT_FILE='"$(call find,file-of-kissfft-float)"' -DLIBLO_FILE='"$(call find,file-of-liblo)"' \
  $(call pkg-config,--cflags cglm) $(addprefix -idirafter ,$(call find,stb))
LIBRARIES := -Wl,--as-needed $(call find,lua-libraries) $(call pkg-config,--libs $(PACKAGES)) -lunistring -lstdc++ -lm -ldl
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

.PHONY: check-packages objects unit-tests fuzzers
objects: $(SOURCE_OBJECTS) $(IMPORTER_OBJECTS) $(DEVICES_OBJECTS)
unit-tests: $(UNIT_TESTS)
fuzzers: $(FUZZERS)

$(GLAD): | check-packages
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

$(UNIT_TESTS): $(BUILD)/tests/%: $(BUILD)/tests/unit/%.o $(LIBRARY_OBJECTS)
	$(call step,link,$@) $(LINK) $(call pkg-config,--libs $(TEST_PACKAGES))

$(FUZZERS): $(BUILD)/%: $(BUILD)/tests/fuzz/%.o $(FUZZED_OBJECTS)
	$(call step,link,$@) $(LINK) -fsanitize=fuzzer

-include $(TEST_OBJECTS:.o=.d)
