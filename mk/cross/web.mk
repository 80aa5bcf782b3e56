# The player, which is Luster as WebAssembly, and the two pages that hold it. `make web` runs this.

PORT := web
CC := emcc
AR := emar
# Debian keeps the modules that Emscripten's linker needs where only its own Node.js looks.
export NODE_PATH := /usr/share/nodejs
CFLAGS := -O2 -sSUPPORT_LONGJMP=wasm
STARTERS :=
LEFT_OUT := $(addprefix runtime/window/,gamepads.c keys.c wayland.c) runtime/formats/video/decoder.c
INCLUDE_FLAGS := -DIMGUI_IMPL_OPENGL_ES3 -DIMGUI_DISABLE_DEMO_WINDOWS -DKISSFFT_FILE='"kissfft"' -DLIBLO_FILE='"OSC"'

LIBRARIES := libglu
libglu.files = $(call files_of,libglu,src/libtess/*.c,%/priorityq-heap.c)
libglu.flags = -I$(SOURCE_FOLDER)/libglu/src/include
# Only its calls on files are of use here.
libuv1.files := $(addprefix src/,uv-common.c strscpy.c threadpool.c \
  $(addprefix unix/,async.c core.c fs.c no-proctitle.c posix-hrtime.c signal.c thread.c tty.c))

BORROWED := lo

.DEFAULT_GOAL := pages
include mk/cross/libraries.mk

POLLED := $(patsubst %,$(BUILD)/libraries/lua5.4/src/%.c.o,lvm lstrlib)
$(POLLED): $(BUILD)/libraries/lua5.4/%.o: $(SOURCE_FOLDER)/lua5.4/% mk/cross/lua_poll.sed | $(GLAD)
	@mkdir -p $(@D)
	@sed -f mk/cross/lua_poll.sed $< >$(@:.o=) && grep -q SIGNALS_POLL $(@:.o=)
	$(call step,cc,lua5.4/$*) $(CC) -w $(CFLAGS) $(lua5.4.flags) -isystem $(GENERATED)/include $(INCLUDE_FLAGS) \
	  -include runtime/os/web/poll.h -c -o $@ $(@:.o=)

# The linker must be told of each function that the page supplies.
$(GENERATED)/browser.js: runtime/os/web/browser.h | $(GLAD)
	@sed -En 's/^\w+ (browser_\w+)\(.*/LibraryManager.library.\1 = function() { return Module["host"].\1.apply(null, arguments); };/p' \
	  $< >$@

# Nothing may lie in the first 32 MiB, where bindings/lua/internals_calls.c takes an address for an offset.
LINK_SETTINGS := MODULARIZE EXPORT_ES6 USE_ES6_IMPORT_META=0 ENVIRONMENT=web INVOKE_RUN=0 WASM_BIGINT \
  MIN_WEBGL_VERSION=2 MAX_WEBGL_VERSION=2 ALLOW_MEMORY_GROWTH TOTAL_STACK=8MB GLOBAL_BASE=33554432 INITIAL_MEMORY=96MB \
  EXPORTED_RUNTIME_METHODS=FS,callMain,ccall,UTF8ToString,stringToUTF8
$(BUILD)/runtime.js: $(OBJECTS) $(call archives_of,$(LIBRARIES)) $(GENERATED)/browser.js
	$(call step,link,$(@:.js=.wasm)) $(CC) $(CFLAGS) $(LINK_SETTINGS:%=-s%) $(LDFLAGS) --js-library $(filter %.js,$^) \
	  -o $@ $(filter-out %.js,$^)

web/node_modules/.package-lock.json: web/package-lock.json
	$(call step,npm,web) cd web && npm ci --silent --no-audit --no-fund --ignore-scripts

$(GENERATED)/completions.json: $(wildcard bindings/api/*.lua tools/api/*.lua) | $(GLAD)
	$(call step,api,$@) $(call find,lua) tools/api/completions.lua >$@

$(BUILD)/bundles/%.js: $(shell find web/src -type f) web/node_modules/.package-lock.json $(BUILD)/runtime.js \
  $(GENERATED)/completions.json
	$(call step,bundle,$@) web/node_modules/.bin/esbuild web/src/$*.ts --bundle --minify --format=esm --target=es2022 \
	  --log-level=warning --legal-comments=none --alias:luster-runtime=$(abspath $(BUILD)/runtime.js) \
	  --alias:luster-completions=$(abspath $(GENERATED)/completions.json) --outfile=$@

# Every page hands these libraries on, so it carries their notices.
$(BUILD)/notices.txt: LICENSE NOTICE web/NOTICE web/node_modules/.package-lock.json
	@tail -n +1 $(filter-out %.json,$^) web/node_modules/@codemirror/view/LICENSE web/node_modules/fflate/LICENSE \
	  $(LIBRARIES:%=$(SOURCE_FOLDER)/%/debian/copyright) /usr/share/common-licenses/LGPL-2.1 \
	  /usr/share/common-licenses/LGPL-3 /usr/share/doc/emscripten/copyright | sed 's#^==> .*/sources/#==> #' >$@

$(BUILD)/luster-web/%.html: $(BUILD)/bundles/%.js $(BUILD)/notices.txt web/page.sh $(wildcard web/*.html) runtime/session/options.h
	@mkdir -p $(@D)
	$(call step,page,$@) sh web/page.sh $* $(BUILD) >$@

.PHONY: pages
.PRECIOUS: $(BUILD)/bundles/%.js
pages: $(BUILD)/luster-web/player.html $(BUILD)/luster-web/editor.html

PORT_CHECKS := $(addprefix tidy/,$(PORT_SOURCES))
.PHONY: lint lint-page $(PORT_CHECKS)
lint: lint-page $(PORT_CHECKS)

lint-page: web/node_modules/.package-lock.json
	$(call step,lint,web) cd web && node_modules/.bin/biome ci --error-on-warnings && node_modules/.bin/tsc

$(PORT_CHECKS): tidy/%: | $(GLAD)
	$(call step,tidy,$*) $(CC) $(SOURCE_FLAGS) -Wall -Wextra -Werror -fsyntax-only $* && \
	  clang-tidy --quiet $* -- $$($(CC) --cflags) $(SOURCE_FLAGS) -fno-caret-diagnostics
