# The programs for Windows, built with MinGW-w64, and their zip. The tasks in mk/windows.mk run this.

PORT := windows
TARGET := x86_64-w64-mingw32
override CC := $(TARGET)-gcc-posix
override AR := $(TARGET)-ar
SYSTEM_FLAGS := -D_WIN32_WINNT=0x0A00 -DWIN32_LEAN_AND_MEAN
CFLAGS := -O2
override CFLAGS += -Wa,-mbig-obj $(SYSTEM_FLAGS)
LEFT_OUT := runtime/formats/osc/message.c
INCLUDE_FLAGS := -DKISSFFT_FILE='"KISS FFT"' -DIMGUI_DISABLE_DEMO_WINDOWS -DPRINTF_STYLE=__MINGW_PRINTF_FORMAT \
  -DSDL_MAIN_HANDLED -DDECLSPEC= -DXXH_INLINE_ALL

.DEFAULT_GOAL := zip
include mk/cross/windows_libraries.mk

SOURCE_FLAGS += -include runtime/os/windows/c_library.h
CXX_SOURCE_FLAGS += -include stdio.h
$(BUILD)/runtime/formats/osc/windows/oscpack.o: private CXX_SOURCE_FLAGS += -fexceptions -frtti
# With these, GL/gl.h does without windows.h and its many names, and GLU is not looked for in a DLL.
$(BUILD)/runtime/base/tessellate.o warnings/runtime/base/tessellate.c: private SOURCE_FLAGS += \
  -DAPIENTRY= -DWINGDIAPI= -DBUILD_GLU32

PROGRAMS := $(addprefix $(BUILD)/,luster.exe luster-import.exe luster-devices.exe)
MANIFEST := $(GENERATED)/manifest.o
HELPER_EXTRAS := $(call objects_of,runtime/os/windows/c_library.c runtime/os/windows/streams.c) $(MANIFEST)
# The stack is as deep as Linux's. A program with no date in it is the same each time that it is built.
LINK = $(TARGET)-g++-posix -static -s -Wl,--stack,8388608,--no-insert-timestamp $(LDFLAGS) -o $@ \
  -Wl,--start-group $^ -Wl,--end-group -liphlpapi -lole32 -loleaut32 -lpsapi -luserenv -luuid -lwinmm -lws2_32

.PHONY: zip programs lint
programs: $(PROGRAMS) $(BUILD)/scripts

$(MANIFEST): runtime/os/windows/luster.manifest | $(GLAD)
	$(call step,res,$<) echo '1 24 "$<"' | $(TARGET)-windres --preprocessor=cat -o $@

$(BUILD)/luster.exe: $(OBJECTS) $(MANIFEST) $(call archives_of,$(PROGRAM_LIBRARIES))
	$(call step,link,$@) $(LINK) -Wl,-u,kiss_fftr -ldwrite -lgdi32 -lstrmiids

$(BUILD)/luster-import.exe: $(IMPORTER_OBJECTS) $(HELPER_EXTRAS) $(STB_OBJECTS) \
  $(call archives_of,$(IMPORTER_LIBRARIES) json-c libuv1 zlib)
	$(call step,link,$@) $(LINK)

$(BUILD)/luster-devices.exe: $(DEVICES_OBJECTS) $(HELPER_EXTRAS) $(call archives_of,$(DEVICES_LIBRARIES) libuv1)
	$(call step,link,$@) $(LINK)

# `luster examples` looks beside the program.
$(BUILD)/scripts: | $(GLAD)
	@ln -sfnr scripts $@ && ln -sfnr shaders $(BUILD)/shaders

zip: programs
	$(call step,zip,$(BUILD)/luster-windows.zip) sh packaging/zip.sh $(BUILD) $(SOURCE_FOLDER) imgui $(LIBRARIES)

# Only the port's own files are tidied, since `make lint` has the rest. All are checked for warnings.
TEST_PROGRAMS := $(wildcard tests/windows/programs/*.c)
TIDY_CHECKS := $(addprefix tidy/,$(PORT_SOURCES) runtime/window/headless.c runtime/window/wayland.c $(TEST_PROGRAMS))
WARNING_CHECKS := $(addprefix warnings/,$(BUILT_SOURCES) $(TEST_PROGRAMS))
.PHONY: $(TIDY_CHECKS) $(WARNING_CHECKS)
lint: $(TIDY_CHECKS) $(WARNING_CHECKS)
	$(call step,format,C) clang-format --dry-run --Werror $(TEST_PROGRAMS)

flags_for = $(if $(filter %.cpp,$1),$(CXX_SOURCE_FLAGS) -fexceptions -frtti,$(SOURCE_FLAGS)) \
  $(SYSTEM_FLAGS) -Wall -Wextra
CXX_HEADERS = $(shell $(CC) -print-file-name=include/c++)

$(TIDY_CHECKS): tidy/%: | $(GLAD)
	$(call step,tidy,$*) clang-tidy --quiet $* -- --target=$(TARGET) $(call flags_for,$*) -fno-caret-diagnostics \
	  $(if $(filter %.cpp,$*),-isystem $(CXX_HEADERS) -isystem $(CXX_HEADERS)/$(TARGET))

$(WARNING_CHECKS): warnings/%: | $(GLAD)
	$(call step,check,$*) $(CC) $(call flags_for,$*) -Werror -fsyntax-only $*
