# The runs behind `make test-versions`, with programs and libraries that differ from Debian 12's. micromamba fetches
# them from conda-forge. Each run can be made alone.

VERSIONS := $(BUILD)/versions
# The first has no -vsync, the second no libx264, and the third no -fps_mode.
CONDA_ffmpeg-9 := 'ffmpeg=9.0.2=gpl*'
CONDA_ffmpeg-7 := 'ffmpeg=7.1.1=lgpl*'
CONDA_ffmpeg-4 := ffmpeg=4.4.2
# This Lua is shared only, and is called plain `lua`.
CONDA_libraries := assimp=6.0.5 lua=5.4.8

FFMPEG_RUNS := test-ffmpeg-9 test-ffmpeg-7 test-ffmpeg-4
VERSION_RUNS := $(FFMPEG_RUNS) test-libraries
.PHONY: $(VERSION_RUNS)
.PRECIOUS: $(VERSIONS)/%/chosen

# Only what is linked into `chosen` comes before the system's own.
$(VERSIONS)/%/chosen: mk/versions.mk
	@command -v micromamba >/dev/null || { echo 'Install micromamba, which fetches other versions.' >&2; exit 1; }
	@rm -rf '$(@D)'
	$(call step,fetch,$*) micromamba create --quiet -y -p '$(abspath $(@D))' -c conda-forge $(CONDA_$*)
	@mkdir '$@'
	@cd '$@' && for file in ../bin/ffmpeg ../bin/ffprobe ../lib/pkgconfig/assimp.pc ../lib/pkgconfig/lua.pc; do \
	  [ ! -e $$file ] || ln -s $$file .; done

$(FFMPEG_RUNS): test-%: all $(VERSIONS)/%/chosen
	PATH='$(abspath $(VERSIONS)/$*/chosen)':"$$PATH" LUSTER_BUILD=$(BUILD) $(PYTHON) -m pytest -n auto \
	  tests/commands/test_export.py tests/commands/test_ffmpeg_builds.py tests/window/test_live_recording.py \
	  tests/media/test_sound.py tests/media/test_video.py

test-libraries: $(VERSIONS)/libraries/chosen
	@PKG_CONFIG_PATH='$<' $(MAKE) all BUILD=$(VERSIONS)/build LUA_PACKAGE=lua \
	  LUA='$(<D)/bin/lua' LDFLAGS='-Wl,-rpath,$(abspath $(<D))/lib'
	LUSTER_BUILD=$(VERSIONS)/build $(PYTHON) -m pytest -n auto \
	  tests/assets/test_models.py tests/sketches/test_sketches.py tests/reload/test_reload_cases.py
