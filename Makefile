# Builds, tests and demonstrates plypipe. `make help` lists the targets.

BUILD ?= build
OPTIMIZE ?= -O3
INSTALL_PACKAGES ?= yes
export INSTALL_PACKAGES

SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DELETE_ON_ERROR:
.SECONDARY:
.DEFAULT_GOAL := all
MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell getconf _NPROCESSORS_ONLN)
endif

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual \
	-Wno-missing-field-initializers $(if $(WERROR),-Werror)
# Clang blames us for a deprecated function that GCC 12's own stable_sort calls.
WARNINGS += $(if $(findstring clang,$(CXX)),-Wno-deprecated-declarations)
LANGUAGE := -std=c++20 -Ilib -DFMT_SHARED -DDOCTEST_CONFIG_SUPER_FAST_ASSERTS
COMPILE = $(CXX) $(LANGUAGE) $(WARNINGS) $(OPTIMIZE) $(SANITIZE) $(CPPFLAGS) $(CXXFLAGS)
# With --as-needed a program loads only the libraries that it calls; oneDNN alone is 40 MB.
LIBRARIES := -Wl,--as-needed -lboost_program_options -lsimdjson -lfmt -lxxhash -lzstd -lz -lbz2 \
	-lhwy -ldnnl -lgomp -pthread
LINK = $(CXX) $(SANITIZE) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

TEST_SOURCES := $(wildcard lib/*/*_test.cpp)
FUZZ_SOURCES := $(wildcard lib/*/*_fuzz.cpp)
LIB_SOURCES := $(filter-out $(TEST_SOURCES) $(FUZZ_SOURCES),$(wildcard lib/*/*.cpp))
TOOL_SOURCES := $(wildcard tools/*.cpp)
# Stand-ins that the command-line tests run, such as a misbehaving engine.
FIXTURE_SOURCES := $(wildcard tools/tests/fixtures/*.cpp)
SOURCES := $(LIB_SOURCES) $(TOOL_SOURCES) $(TEST_SOURCES) $(FUZZ_SOURCES) $(FIXTURE_SOURCES) \
	tools/tests/unit_main.cpp

objects = $(1:%.cpp=$(BUILD)/obj/%.o)
ARCHIVE := $(BUILD)/libplypipe.a
TOOLS := $(TOOL_SOURCES:tools/%.cpp=$(BUILD)/bin/%)
FIXTURES := $(FIXTURE_SOURCES:tools/tests/fixtures/%.cpp=$(BUILD)/fixtures/%)
UNIT_TESTS := $(patsubst lib/%/,$(BUILD)/tests/%,$(sort $(dir $(TEST_SOURCES))))
PAGES := $(patsubst man/%.md,$(BUILD)/man/%,$(wildcard man/*.md))

.PHONY: all test man clean help

all: $(TOOLS) ## Build the tools into build/bin

test: $(TOOLS) $(UNIT_TESTS) $(FIXTURES) $(PAGES) | packages-test ## Run all tests
	@tools/tests/run $(BUILD) $(UNIT_TESTS) $(wildcard tools/tests/*.bats)

man: $(PAGES) ## Turn man/*.md into man pages in build/man

clean: ## Remove the build folder
	rm -rf $(BUILD)

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.* ## \(.*\)/\1\t\2/p' $(filter-out %.d,$(MAKEFILE_LIST)) | expand -t 16
	@echo 'Missing Debian packages are installed first, unless INSTALL_PACKAGES=no.'

packages-%:
	@pipelines/setup/packages $*

$(BUILD)/obj/%.o: %.cpp | packages-build
	@mkdir -p $(@D)
	@echo "  CXX  $<"
	@$(COMPILE) -MMD -MP -c $< -o $@

# Tests spend their time in the library; optimising their own code only slows the build.
$(call objects,$(TEST_SOURCES) tools/tests/unit_main.cpp): OPTIMIZE := -O0
$(call objects,$(TEST_SOURCES) tools/tests/unit_main.cpp): | packages-test

$(ARCHIVE): $(call objects,$(LIB_SOURCES))
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/bin/%: $(BUILD)/obj/tools/%.o $(ARCHIVE)
	@mkdir -p $(@D)
	@$(LINK)

$(BUILD)/fixtures/%: $(BUILD)/obj/tools/tests/fixtures/%.o $(ARCHIVE)
	@mkdir -p $(@D)
	@$(LINK)

folder_tests = $(call objects,$(wildcard lib/$1/*_test.cpp) tools/tests/unit_main.cpp)
.SECONDEXPANSION:
$(UNIT_TESTS): $(BUILD)/tests/%: $$(call folder_tests,$$*) $(ARCHIVE)
	@mkdir -p $(@D)
	@$(LINK) -lrapidcheck

# Without --out-no-smarty, lowdown turns the two hyphens of a flag into a dash.
$(BUILD)/man/%: man/%.md pipelines/setup/tidy-roff.awk | packages-man
	@mkdir -p $(@D)
	@lowdown -s -Tman --out-no-smarty -M title=$(basename $*) -M section=$(subst .,,$(suffix $*)) \
		-M source=plypipe $< | awk -f $(word 2,$^) > $@

include $(sort $(wildcard pipelines/setup/*.mk))
-include $(SOURCES:%.cpp=$(BUILD)/obj/%.d)
