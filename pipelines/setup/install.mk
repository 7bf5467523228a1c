# Installing, and the Debian package; see plypipe-install(7). Part of the top-level Makefile.

PREFIX ?= /usr/local
DESTDIR ?=

COMPLETION := $(BUILD)/completion.bash
PIPELINE_FILES = $(shell find pipelines \( -path pipelines/setup -o -path pipelines/bench -o -path pipelines/runs \
	-o -path pipelines/python/build -o -name '*.egg-info' -o -name __pycache__ -o -name '.*' -o -name '*~' \) -prune -o -type f -print)
INSTALLED = $(TOOLS) $(PAGES) $(COMPLETION) $(PIPELINE_FILES)

# As one word of the shell. Not every shell expands the tilde in PREFIX=~/.local.
folder_word = $(if $(filter ~ ~/%,$(firstword $1)),"$$HOME"$(call shell_word,$(1:~%=%)),$(call shell_word,$1))
DESTINATION = $(call folder_word,$(DESTDIR))$(call folder_word,$(PREFIX))

.PHONY: install uninstall deb wheel

all: $(COMPLETION)

# A staged copy will run on another machine, so this one needs no packages for it.
install: $(TOOLS) $(PAGES) $(COMPLETION) ## Install in PREFIX=DIR (/usr/local), below DESTDIR=DIR if given
	@pipelines/setup/install add $(DESTINATION) $(INSTALLED)
	@echo 'Installed. The pipelines are in' $(DESTINATION)/share/plypipe/pipelines
	@$(if $(DESTDIR)$(ENVIRONMENT),,pipelines/setup/packages run || echo 'Some pipelines will not run without those packages.' >&2)

uninstall: ## Remove what install put in PREFIX
	@pipelines/setup/install remove $(DESTINATION) $(INSTALLED)

deb: $(TOOLS) $(PAGES) $(COMPLETION) | packages-deb ## Build a Debian package in build/
	@pipelines/setup/deb $(BUILD) $(INSTALLED)

AUDITWHEEL ?= $(or $(shell command -v auditwheel),$(BUILD)/conda/wheel/bin/auditwheel)

# It calls patchelf, which stands beside it.
wheel: $(TOOLS) $(PAGES) $(COMPLETION) $(filter $(BUILD)/%,$(AUDITWHEEL)) ## Build a wheel that carries its libraries in build/
	+@PATH=$$PATH:$(abspath $(dir $(AUDITWHEEL))) python3 -B pipelines/setup/wheels.py $(AUDITWHEEL) $(BUILD)

$(BUILD)/conda/wheel/bin/auditwheel:
	@pipelines/setup/conda $(BUILD)/conda/wheel AUDITWHEEL auditwheel patchelf

# The folder is a prerequisite because it changes when a tool comes or goes.
$(COMPLETION): pipelines/setup/completion.bash tools
	@mkdir -p $(@D)
	@{ cat $<; echo 'complete -o default -F _plypipe $(notdir $(TOOLS))'; } > $@
