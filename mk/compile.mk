# Compiling, for this machine or for another. New sources and shaders are found by wildcard.
# Whoever includes this sets PORT and INCLUDE_FLAGS, and says how to link.

step = $(if $(V),,@printf '  %-6s %s\n' $1 $2;)
# Make does not pass the variables of its command line to $(shell) before version 4.4.
find = $(shell LUA='$(LUA)' LUA_PACKAGE='$(LUA_PACKAGE)' FONTS='$(FONTS)' CC='$(HOST_CC)' CPPFLAGS='$(CPPFLAGS)' \
  sh tools/find.sh $1)
HOST_CC ?= $(CC)

# A folder with a port's name is for that port alone. A file in it replaces one of the same name just outside it.
PORTS := linux windows web
ALL_SOURCES := $(sort $(shell find runtime bindings -name '*.c' -o -name '*.cpp'))
in_port = $(foreach file,$(ALL_SOURCES),$(if $(filter $(1:%=\%/%/),$(dir $(file))),$(file)))
PORT_SOURCES := $(call in_port,$(PORT))
BUILT_SOURCES := $(sort $(PORT_SOURCES) \
  $(filter-out $(call in_port,$(PORTS)) $(subst /$(PORT)/,/,$(PORT_SOURCES)) $(LEFT_OUT),$(ALL_SOURCES)))
objects_of = $(patsubst %,$(BUILD)/%.o,$(basename $1))

# The folders are listed too, so that removing a shader is noticed.
SHADER_TREE := $(shell find shaders -path shaders/examples -prune -o -print 2>/dev/null)
SHADERS := $(sort $(shell find shaders -type f -not -path 'shaders/examples/*' 2>/dev/null))
# What `luster new` writes.
STARTERS ?= $(sort $(filter-out %~,$(wildcard templates/*/*.* share/*.*)))
EMBEDDED = $(foreach file,$(SHADERS) $(STARTERS),$(file)=$(file)) 'fonts/sans=$(call find,DejaVuSans.ttf)' \
  'fonts/mono=$(call find,DejaVuSansMono.ttf)'
# Where no package has Dear ImGui, IMGUI names a folder of its source.
IMGUI_PARTS := imgui imgui_demo imgui_draw imgui_tables imgui_widgets backends/imgui_impl_opengl3 \
  misc/freetype/imgui_freetype

GENERATED := $(BUILD)/generated
GLAD := $(GENERATED)/src/gl.c
SOURCE_OBJECTS := $(call objects_of,$(filter-out runtime/import/% runtime/devices/%,$(BUILT_SOURCES)))
STB_OBJECTS := $(GENERATED)/stb_image.o $(GENERATED)/stb_image_write.o
IMGUI_OBJECTS := $(if $(IMGUI),$(IMGUI_PARTS:%=$(GENERATED)/imgui/%.o))
OBJECTS := $(SOURCE_OBJECTS) $(EXTRA_SOURCES:%.c=$(BUILD)/%.o) $(GENERATED)/gl.o $(GENERATED)/embedded.o \
  $(STB_OBJECTS) $(IMGUI_OBJECTS)
# The two helper programs take these parts of the runtime.
helper_objects = $(call objects_of,$(filter runtime/$1/% $(2:%=runtime/%.c),$(BUILT_SOURCES)))
IMPORTER_OBJECTS := $(call helper_objects,import,base/color base/error base/hash base/map base/matrix base/memory \
  base/path base/text base/triangulate base/words os/descriptor os/$(PORT)/system formats/model/obj_mesh \
  formats/model/rig)
DEVICES_OBJECTS := $(call helper_objects,devices,base/memory os/descriptor os/$(PORT)/system)

OWN_INCLUDE_FLAGS := -D_GNU_SOURCE -Iruntime -Ibindings -isystem $(GENERATED)/include \
  $(if $(IMGUI),-isystem $(IMGUI) -isystem $(IMGUI)/misc/freetype)
SOURCE_FLAGS = -std=c11 $(OWN_INCLUDE_FLAGS) $(INCLUDE_FLAGS)
CXX_SOURCE_FLAGS = -std=c++17 -fno-exceptions -fno-rtti $(OWN_INCLUDE_FLAGS) $(INCLUDE_FLAGS)
# Nothing reads errno after a maths function, and without it a square root is one instruction.
COMPILE_FLAGS = -fno-math-errno -Wall -Wextra $(CPPFLAGS) $(CFLAGS) -MMD -MP -c
COMPILE = $(CC) $(SOURCE_FLAGS) $(COMPILE_FLAGS)
# Other people's code is not Luster's to warn about or to sanitize.
FOREIGN_FLAGS := -w -fno-sanitize=all

# RtMidi throws where a system has no MIDI.
$(BUILD)/runtime/devices/midi.o tidy/runtime/devices/midi.cpp: private CXX_SOURCE_FLAGS += -fexceptions -frtti

$(BUILD)/%.o: %.c mk/compile.mk | $(GLAD)
	@mkdir -p $(@D)
	$(call step,cc,$<) $(COMPILE) -o $@ $<

# GCC and Clang both go by the extension, so one compiler and one set of sanitizer flags serve both languages.
$(BUILD)/%.o: %.cpp mk/compile.mk | $(GLAD)
	@mkdir -p $(@D)
	$(call step,c++,$<) $(CC) $(CXX_SOURCE_FLAGS) $(COMPILE_FLAGS) -o $@ $<

# Everything else waits for the loader, and so for whatever that waits for.
$(GLAD):
	$(call step,glad,$@) glad --quiet --reproducible --api gl:core=4.3 --extensions '' --out-path $(GENERATED) c

$(GENERATED)/embedded.c: tools/embed.lua $(SHADER_TREE) $(STARTERS) mk/compile.mk | $(GLAD)
	$(call step,embed,$@) $(call find,lua) tools/embed.lua $(EMBEDDED) > $@

$(GENERATED)/gl.o: $(GLAD)
$(GENERATED)/embedded.o: $(GENERATED)/embedded.c
$(GENERATED)/gl.o $(GENERATED)/embedded.o:
	$(call step,cc,$<) $(COMPILE) -o $@ $<

# Most systems have stb only as headers, each of which holds its own code.
$(GENERATED)/stb_image.o: private STB_PART := STB_IMAGE
$(GENERATED)/stb_image_write.o: private STB_PART := STB_IMAGE_WRITE
$(STB_OBJECTS): $(GENERATED)/%.o: mk/compile.mk | $(GLAD)
	$(call step,cc,$*.h) $(COMPILE) $(FOREIGN_FLAGS) -D$(STB_PART)_IMPLEMENTATION -o $@ -x c $(call find,stb)/$*.h

$(IMGUI_OBJECTS): $(GENERATED)/imgui/%.o: $(IMGUI)/%.cpp | $(GLAD)
	@mkdir -p $(@D)
	$(call step,c++,$<) $(CC) $(CXX_SOURCE_FLAGS) $(COMPILE_FLAGS) $(FOREIGN_FLAGS) -o $@ $<

-include $(OBJECTS:.o=.d) $(IMPORTER_OBJECTS:.o=.d) $(DEVICES_OBJECTS:.o=.d)
