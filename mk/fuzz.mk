# The short runs behind `make fuzz`. Each starts from its seeds and from what earlier runs in this build folder found.

FUZZ_SECONDS ?= 10
FUZZ_RUNS := $(FUZZ_SOURCES:tests/fuzz/%.c=fuzz/%)

SEEDS_glsl := $(wildcard shaders/examples/*.frag shaders/builtin/* tests/fuzz/seeds/*.frag)
SEEDS_glslviewer := $(wildcard shaders/examples/*.frag shaders/examples/*/*.frag)
SEEDS_isf := tests/fuzz/seeds/isf.json
SEEDS_literal := $(wildcard templates/*/*.* shaders/effects/*.fs)
SEEDS_lua_edit := $(wildcard templates/*/*.lua tests/reload/cases/*/after.lua)
SEEDS_obj := $(wildcard scripts/assets/lighthouse.*)
SEEDS_osc := tests/fuzz/seeds/bundle.osc
SEEDS_path_data := tests/fuzz/seeds/path_data.txt
SEEDS_shadertoy := tests/fuzz/seeds/shadertoy.json $(wildcard shaders/examples/*.glsl shaders/examples/*/*.glsl)
SEEDS_take := $(wildcard tests/commands/takes/*.take) tests/fuzz/seeds/unchecked.take
SEEDS_text := tests/fuzz/seeds/directions.txt

.PHONY: fuzz-runs $(FUZZ_RUNS)
fuzz-runs: $(FUZZ_RUNS)

$(FUZZ_RUNS): fuzz/%: $(BUILD)/%
	@mkdir -p $(BUILD)/corpus/$*
	@cp --parents $(or $(SEEDS_$*),$(error Name the seeds of tests/fuzz/$*.c in mk/fuzz.mk)) $(BUILD)/corpus/$*
	$(call step,fuzz,$*) $< -max_total_time=$(FUZZ_SECONDS) -timeout=20 -max_len=8192 -close_fd_mask=2 \
	  -artifact_prefix=$<- $(BUILD)/corpus/$* 2>$<.log || { tail -n 60 $<.log >&2; exit 1; }
