# make test-drivers: the drawing tests on zink, on OpenGL 3.3, and in a window on Wayland. See tests/support/drivers.py.
# OTHER_GLFW names more builds of libglfw.so.3 to try on Wayland.

DRIVER_FOLDER := $(BUILD)/drivers
# Before 3.4 a GLFW speaks either X11 or Wayland, and Debian's two packages conflict, so one is only unpacked.
UNPACKED_GLFW := $(DRIVER_FOLDER)/libglfw.so.3
WAYLAND_GLFW = $(if $(shell pkg-config --atleast-version=3.4 glfw3 && echo yes), \
  $(shell pkg-config --variable=libdir glfw3)/libglfw.so.3,$(UNPACKED_GLFW))
DRIVER_PYTEST = LUSTER_BUILD=$(BUILD) $(PYTHON) -m pytest -n auto $(PYTEST_ARGS)
DRIVER_RUNS := test-zink test-opengl-3.3 test-wayland

.PHONY: test-drivers $(DRIVER_RUNS)
test-drivers:
	@sh tools/setup.sh build run test drivers
	@$(MAKE) all
	@$(MAKE) --jobs=1 --keep-going $(DRIVER_RUNS)

test-zink test-opengl-3.3: test-%:
	$(DRIVER_PYTEST) --driver=$* --share=$(SHARE)

test-wayland: $(WAYLAND_GLFW)
	status=0; for glfw in $^ $(OTHER_GLFW); do $(DRIVER_PYTEST) --driver=wayland --glfw=$$glfw || status=1; done; \
	  exit $$status

$(UNPACKED_GLFW):
	rm -rf $@.package && mkdir -p $@.package
	cd $@.package && apt-get download -qq libglfw3-wayland && dpkg-deb --extract *.deb .
	cp $@.package/usr/lib/*/libglfw.so.3 $@
	rm -rf $@.package
