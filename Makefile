BUILD ?= build
CFLAGS ?= -O2 -g
FONTS ?= /usr/share/fonts/truetype/dejavu

PACKAGES := glfw3 egl stb cglm libxxhash libexif libwebp
SOURCES := $(wildcard runtime/*/*.c bindings/*.c)
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/generated/gl.o $(BUILD)/generated/embedded.o
SHADERS := $(shell find shaders -type f -not -path 'shaders/examples/*')
EMBEDDED := $(foreach file,$(SHADERS),$(file)=$(file)) fonts/sans=$(FONTS)/DejaVuSans.ttf \
  fonts/mono=$(FONTS)/DejaVuSansMono.ttf

INCLUDES := -D_GNU_SOURCE -Iruntime -isystem $(BUILD)/generated/include \
  $(patsubst -I%,-isystem %,$(shell pkg-config --cflags lua5.4 $(PACKAGES)))
COMPILE := $(CC) -std=c11 -Wall -Wextra $(INCLUDES) $(CPPFLAGS) $(CFLAGS) -MMD -MP
# A call from Lua into C is a quarter cheaper with Lua linked statically.
LIBRARIES := -Wl,--as-needed -Wl,-Bstatic $(shell pkg-config --libs lua5.4) -Wl,-Bdynamic \
  $(shell pkg-config --libs $(PACKAGES)) -lm -ldl

$(BUILD)/luster: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

$(BUILD)/%.o: %.c | $(BUILD)/generated/src/gl.c
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

$(BUILD)/generated/src/gl.c:
	glad --quiet --reproducible --api gl:core=4.3 --extensions '' --out-path $(BUILD)/generated c

$(BUILD)/generated/gl.o: $(BUILD)/generated/src/gl.c
	$(COMPILE) -c -o $@ $<

$(BUILD)/generated/embedded.o: tools/embed.lua $(SHADERS) | $(BUILD)/generated/src/gl.c
	lua5.4 tools/embed.lua $(EMBEDDED) > $(@:.o=.c)
	$(COMPILE) -c -o $@ $(@:.o=.c)

-include $(OBJECTS:.o=.d)
