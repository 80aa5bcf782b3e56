# The tasks of the web player. mk/cross/web.mk is its build.

WEB := $(BUILD)/web
MAKE_WEB = $(MAKE) -f mk/cross/web.mk BUILD=$(WEB)
# A packager may name a player that is built already.
WEB_PLAYER := $(WEB)/luster-web

# `luster render` follows the link from the program's own folder.
web-player:
	@sh tools/setup.sh build web
	+@$(MAKE_WEB)
	@ln -sfn web/luster-web $(BUILD)/luster-web

web: web-player
	@sh tools/setup.sh run gallery
	@$(MAKE) all
	@$(MAKE) $(WEB)/gallery/index.html
	@echo 'The player is built, and the gallery is $(WEB)/gallery/index.html'

$(WEB)/gallery/index.html: tools/gallery.lua web/gallery.html $(BUILD)/luster $(WEB)/luster-web/editor.html \
  $(shell find scripts shaders/examples -type f 2>/dev/null)
	@rm -rf $(@D) && mkdir -p $(@D)
	$(call step,pages,$(@D)) $(call find,lua) tools/gallery.lua $(BUILD)/luster $(@D) >$@

test-web: web
	@sh tools/setup.sh test pages
	LUSTER_BUILD=$(BUILD) $(PYTHON) -m pytest -n auto --port=web $(PYTEST_ARGS)

lint-web:
	@sh tools/setup.sh build web lint
	+@$(MAKE_WEB) --keep-going --output-sync lint
