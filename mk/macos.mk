# make check-macos: compiles every source outside the ports' folders for macOS, with Zig's copy of Apple's headers.
# Nothing is linked or run. The libraries' headers are this machine's.

ZIG ?= zig
MACOS := $(BUILD)/macos
MACOS_CHECKS := $(addprefix macos/,$(filter-out $(call in_port,$(PORTS)),$(ALL_SOURCES)))
# /usr/include as a whole would make up for whatever macOS lacks.
MACOS_BORROWED := GL KHR GLFW assimp cglm draco libexif lo meshoptimizer.h tiny_gltf.h unilbrk.h unistring unitypes.h \
  utf8proc.h uv uv.h webp xxhash.h zconf.h zlib.h
MACOS_FLAGS = -target aarch64-macos -isystem $(MACOS)/include -Wall -Wextra -Werror -O0 -g0 -fno-sanitize=all \
  -DSDL_DISABLE_IMMINTRIN_H

.PHONY: macos-checks $(MACOS_CHECKS)
check-macos:
	@command -v $(ZIG) >/dev/null || \
	  { echo 'Install Zig (Debian 12 has no package of it), or set ZIG to its path.' >&2; exit 1; }
	@sh tools/setup.sh build
	@$(MAKE) --keep-going --output-sync macos-checks

macos-checks: $(MACOS_CHECKS)

$(MACOS)/include: mk/macos.mk
	@rm -rf $@ && mkdir -p $@ && ln -s $(MACOS_BORROWED:%=/usr/include/%) $@
	@ln -s $(addprefix /usr/include/$(shell $(CC) -print-multiarch)/,SDL2 lua5.4-deb-multiarch.h) $@

$(MACOS_CHECKS): export ZIG_GLOBAL_CACHE_DIR := $(abspath $(MACOS)/cache)
$(MACOS_CHECKS): export ZIG_LOCAL_CACHE_DIR := $(abspath $(MACOS)/cache)
$(MACOS_CHECKS): macos/%: $(MACOS)/include | $(GLAD)
	$(call step,macos,$*) $(ZIG) $(if $(filter %.cpp,$*),c++ $(CXX_SOURCE_FLAGS) -fexceptions -frtti,cc $(SOURCE_FLAGS)) \
	  $(MACOS_FLAGS) -c -o $(MACOS)/$(subst /,-,$*).o $*
