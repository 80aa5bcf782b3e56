# make            builds build/luster, and the two helper programs that it needs beside it
# make run        opens the particle demo, or renders it to a PNG where there is no display
# make install    installs under PREFIX (/usr/local), inside DESTDIR if that is set; make uninstall undoes it
# make deb        builds a Debian package in build/, with the web player
# make web        builds the player that `luster render -o page.html` needs, and a gallery of the examples
# make test-web   runs exported pages in Chromium; make lint-web checks the page's code and the web port
# make test       runs every test; PYTEST_ARGS='-k blend' picks some
# make test-quick runs the tests that are marked quick, in about a minute
# make test-drivers   runs the drawing tests on zink, on OpenGL 3.3 and under Wayland
# make test-versions  runs the tests of video, models and scripts with other versions of ffmpeg, Assimp and Lua
# make windows    cross-builds build/windows/luster.exe, and a zip that needs no installer
# make test-windows   runs that zip under Wine
# make lint-windows   runs clang-tidy on the Windows port, and compiles it with warnings as errors
# make check-macos    compiles the portable code for macOS with Zig, which ZIG may name
# make sanitize   runs every test under AddressSanitizer and UBSan
# make bench      runs the benchmarks, one at a time
# make lint       runs clang-format, clang-tidy, Luacheck and Flake8
# make typecheck  compiles with warnings as errors, and runs lua-language-server
# make fuzz       runs each fuzzer for FUZZ_SECONDS (10), and leaves what it finds in build/fuzz
# make api        writes the files that are generated from bindings/api
# make format     formats the C files
# make clean      removes build/
#
# Apart from plain make, api and format, each first installs the packages that it needs from tools/packages.txt.
# V=1 shows whole commands. docs/install.md has the variables that say where Lua, Dear ImGui and the fonts are.

BUILD ?= build
export PREFIX ?= /usr/local
export DESTDIR
CFLAGS ?= -O2 -g
# Many tests wait for a window or a child, so a spare worker keeps the processors busy.
WORKERS ?= $(shell expr $$(nproc) + 1)
# As K/N, the part of the tests to repeat under the sanitizers, on zink and on OpenGL 3.3.
SHARE ?= 1/1
LUALS ?= lua-language-server
# The system's packages are for the system's Python, whichever comes first on the path.
export PYTHON := /usr/bin/python3

TASKS := run install uninstall deb test test-quick test-drivers test-versions bench sanitize lint typecheck fuzz api format clean
TASKS += web web-player test-web lint-web windows test-windows lint-windows check-macos
.PHONY: all $(TASKS)
.DELETE_ON_ERROR:
.SUFFIXES:

MAKEFLAGS += --no-print-directory --no-builtin-rules
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc)
endif
# Tasks named together take turns. Each does its work in a second make, which is still parallel, and which
# asks pkg-config only after the packages are installed.
ifneq ($(filter $(TASKS),$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

all: $(BUILD)/luster $(BUILD)/luster-import $(BUILD)/luster-devices $(BUILD)/luster-examples

# `luster examples` follows this link from the program's own folder.
$(BUILD)/luster-examples: | $(BUILD)/luster
	@ln -sfnr scripts $@

include mk/build.mk $(filter-out mk/build.mk mk/compile.mk,$(wildcard mk/*.mk))

DEMO := scripts/particles.lua

run:
	@sh tools/setup.sh build run
	@$(MAKE) all
ifneq ($(DISPLAY)$(WAYLAND_DISPLAY),)
	$(BUILD)/luster $(DEMO)
else
	$(BUILD)/luster render $(DEMO) --frame 30 -o $(BUILD)/particles.png
	@echo 'There is no display, so the demo was rendered to $(BUILD)/particles.png'
endif

# A staged installation is for another machine, so it leaves this one's packages alone.
install:
	$(if $(DESTDIR),,@sh tools/setup.sh build run)
	@$(MAKE) all
	@sh packaging/install.sh install $(BUILD) $(WEB_PLAYER)

uninstall:
	@sh packaging/install.sh uninstall

deb:
	@sh tools/setup.sh build deb
	@$(MAKE) all
	$(if $(filter file,$(origin WEB_PLAYER)),@$(MAKE) web-player)
	@sh packaging/deb.sh $(BUILD) $(WEB_PLAYER)

test:
	@sh tools/setup.sh build run test
	@$(MAKE) all unit-tests
	LUSTER_BUILD=$(BUILD) $(PYTHON) -m pytest -n $(WORKERS) $(PYTEST_SHARE) $(PYTEST_ARGS)

test-quick:
	@sh tools/setup.sh build run test
	@$(MAKE) all unit-tests
	LUSTER_BUILD=$(BUILD) $(PYTHON) -m pytest -n auto -m quick $(PYTEST_ARGS)

test-versions:
	@sh tools/setup.sh build run test
	@$(MAKE) all
	@status=0; for run in $(VERSION_RUNS); do $(MAKE) $$run || status=1; done; exit $$status

SANITIZE_FLAGS := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined,float-cast-overflow \
  -fno-sanitize-recover=all

# A finding gets a status of its own, since tests expect status 1 from a faulty sketch.
sanitize: export ASAN_OPTIONS := exitcode=99:detect_leaks=1:allocator_may_return_null=1:intercept_tls_get_addr=0
sanitize: export UBSAN_OPTIONS := exitcode=99:print_stacktrace=1
sanitize: export LSAN_OPTIONS := print_suppressions=0:suppressions="$(CURDIR)/tools/sanitize/leaks.supp"
sanitize:
	@$(MAKE) test WORKERS=auto BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZE_FLAGS)' \
	  EXTRA_SOURCES=tools/sanitize/keep_libraries.c PYTEST_SHARE=--share=$(SHARE)

bench:
	@sh tools/setup.sh build run test bench
	@$(MAKE) all
	@$(MAKE) --jobs=1 --keep-going $(BENCHMARKS)

lint:
	@sh tools/setup.sh build test lint
	@$(MAKE) --keep-going --output-sync linters

typecheck:
	@sh tools/setup.sh build
	@$(MAKE) --keep-going typecheck-c typecheck-lua

fuzz:
	@sh tools/setup.sh build fuzz
	@$(MAKE) --keep-going --output-sync fuzz-runs BUILD=$(BUILD)/fuzz CC=clang \
	  CFLAGS='$(SANITIZE_FLAGS) -fsanitize=fuzzer-no-link'

api:
	$(call find,lua) tools/api/generate.lua

format:
	@clang-format -i $(C_FILES)

clean:
	rm -rf $(BUILD)
