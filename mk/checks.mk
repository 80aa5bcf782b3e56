# The linters and type checks behind `make lint` and `make typecheck`. Each can be run alone.

OTHER_C_FILES := $(wildcard tests/*/*.[ch] tools/*/*.[ch] bench/*.c)
C_FILES := $(ALL_SOURCES) $(shell find runtime bindings -name '*.h') $(OTHER_C_FILES)
# Each other port's files need its own headers, so its makefile checks them.
TIDY_CHECKS := $(addprefix tidy/,$(BUILT_SOURCES) $(filter %.c,$(OTHER_C_FILES)))

.PHONY: linters lint-format lint-c lint-lua lint-python typecheck-c typecheck-lua $(TIDY_CHECKS)
linters: lint-format lint-lua lint-python lint-c
lint-c: $(TIDY_CHECKS)

lint-format:
	$(call step,format,C) clang-format --dry-run --Werror $(C_FILES)

# Without carets the compiler does not print its count of the warnings hidden in system headers.
# The analyser gets a third of its usual steps for each function, which keeps CI within its hour.
$(TIDY_CHECKS): tidy/%: | $(GLAD)
	$(call step,tidy,$*) clang-tidy --quiet $* -- \
	  $(if $(filter %.cpp,$*),$(CXX_SOURCE_FLAGS),$(SOURCE_FLAGS)) -Wall -Wextra -fno-caret-diagnostics \
	  -Xclang -analyzer-config -Xclang max-nodes=75000

lint-lua:
	$(call step,lint,Lua) luacheck --quiet --no-color .

lint-python:
	$(call step,lint,Python) $(PYTHON) -m flake8 . bench/compare

typecheck-c:
	@$(MAKE) --keep-going objects BUILD=$(BUILD)/typecheck CFLAGS='-O2 -Werror'

typecheck-lua:
	@command -v $(LUALS) >/dev/null || \
	  { echo 'Install lua-language-server (Debian has no package of it), or set LUALS to its path.' >&2; exit 1; }
	$(call step,types,Lua) $(LUALS) --check=. --checklevel=Warning \
	  --logpath=$(BUILD)/luals/log --metapath=$(BUILD)/luals/meta
