# The benchmarks behind `make bench`. Each can be run alone, and fails if it misses a target.

BENCHMARKS := bench-love bench-templates bench-drawing bench-reload bench-heap bench-rewind bench-models \
  bench-export bench-growth bench-sync bench-web
# Without -noreset the server restarts after each client, and may turn the next away.
ON_A_DISPLAY := xvfb-run -a -s '-screen 0 1920x1080x24 -noreset'

.PHONY: $(BENCHMARKS)
$(BENCHMARKS): export LUSTER_BUILD := $(BUILD)

bench-love: all
	$(ON_A_DISPLAY) $(PYTHON) bench/compare $(BUILD)/luster

bench-templates: all
	$(ON_A_DISPLAY) $(PYTHON) bench/templates.py

bench-drawing: all $(BUILD)/plain_cubes
	$(ON_A_DISPLAY) $(PYTHON) bench/drawing.py

bench-reload bench-heap bench-rewind bench-models bench-export bench-growth bench-sync: bench-%: all
	$(PYTHON) bench/$*.py

bench-web: all web-player
	PYTHONPATH=tests/support $(PYTHON) bench/web.py

$(BUILD)/plain_cubes: $(BUILD)/bench/plain_cubes.o $(GENERATED)/gl.o
	$(call step,link,$@) $(LINK)
