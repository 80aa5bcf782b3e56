# The tasks of the Windows port. mk/cross/windows.mk is its build.

WINDOWS := $(BUILD)/windows
MAKE_WINDOWS = $(MAKE) -f mk/cross/windows.mk BUILD=$(WINDOWS)

# The zip holds the web player, which cannot be built on Windows.
windows: web-player
	@sh tools/setup.sh build windows
	+@$(MAKE_WINDOWS)

test-windows: windows
	@sh tools/setup.sh run test wine
	@$(MAKE) -f mk/cross/windows_ffmpeg.mk BUILD=$(WINDOWS)
	LUSTER_BUILD=$(BUILD) $(PYTHON) -m pytest -n $(WORKERS) --port windows $(PYTEST_ARGS)

lint-windows:
	@sh tools/setup.sh build windows lint
	+@$(MAKE_WINDOWS) --keep-going --output-sync lint
