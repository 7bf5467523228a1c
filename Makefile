# Builds, tests and demonstrates plypipe. `make help` lists the targets.

BUILD ?= build
OPTIMIZE ?= -O3
# An active environment made from pipelines/setup/environment.yml takes the place of the system's packages.
ENVIRONMENT := $(if $(wildcard $(CONDA_PREFIX)/include/hwy/highway.h),$(CONDA_PREFIX))
export PLYPIPE_ENVIRONMENT := $(ENVIRONMENT)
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
# Clang blames us for a deprecated function that GCC 12's own stable_sort calls. GCC takes the sources of a unit
# for headers, in which a type of an anonymous namespace would be a mistake.
WARNINGS += $(if $(findstring clang,$(CXX)),-Wno-deprecated-declarations,-Wno-subobject-linkage)
LANGUAGE := -std=c++20 -Ilib -isystem $(or $(ENVIRONMENT),/usr)/include/eigen3 -DFMT_SHARED -DDOCTEST_CONFIG_SUPER_FAST_ASSERTS
COMPILE = $(CXX) $(LANGUAGE) $(WARNINGS) $(OPTIMIZE) $(SANITIZE) $(CPPFLAGS) $(CXXFLAGS)
# With --as-needed a program loads only the libraries that it calls; oneDNN alone is 40 MB.
LIBRARIES := -Wl,--as-needed -Wl,--gc-sections -lboost_program_options -lsimdjson -lfmt -lxxhash -lzstd -lz -lbz2 -llzma -larchive -lnettle \
	-lhwy -ldnnl -lgomp $(if $(ENVIRONMENT),-liconv) -pthread
LINK = $(CXX) $(SANITIZE) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

LIB_FILES := $(sort $(shell find lib -name '*.[ch]pp'))
TEST_SOURCES := $(filter %_test.cpp,$(LIB_FILES))
FUZZ_SOURCES := $(filter %_fuzz.cpp,$(LIB_FILES))
LIB_SOURCES := $(filter-out $(TEST_SOURCES) $(FUZZ_SOURCES) %.hpp,$(LIB_FILES))
TOOL_SOURCES := $(wildcard tools/*.cpp)
# Stand-ins that the command-line tests run, such as a misbehaving engine.
FIXTURE_SOURCES := $(wildcard tools/tests/fixtures/*.cpp)

# The sources of a folder of lib/ are compiled as one unit, and so are its tests. Highway's kernels include
# themselves once for each instruction set, and so stay apart. So do two files that would have their neighbours
# bring oneDNN into tools that never call it.
folders_of = $(sort $(foreach file,$1,$(word 2,$(subst /, ,$(file)))))
LONE_SOURCES := $(shell grep -l foreach_target.h $(LIB_SOURCES)) lib/cli/engine_options.cpp lib/nn/parameters.cpp
LIB_UNITS := $(patsubst %,$(BUILD)/units/%.cpp,$(call folders_of,$(LIB_SOURCES)))
TEST_UNITS := $(patsubst %,$(BUILD)/units/%-tests.cpp,$(call folders_of,$(TEST_SOURCES)))
sources_of = $(if $(filter %-tests,$1),$(filter lib/$(1:-tests=)/%,$(TEST_SOURCES)),\
	$(filter lib/$1/%,$(filter-out $(LONE_SOURCES),$(LIB_SOURCES))))
UNITS := $(LIB_UNITS) $(LONE_SOURCES) $(TOOL_SOURCES) $(TEST_UNITS) $(FIXTURE_SOURCES) tools/tests/unit_main.cpp

objects = $(patsubst %.cpp,$(BUILD)/obj/%.o,$(1:$(BUILD)/%=%))
ARCHIVE := $(BUILD)/libplypipe.a
TOOLS := $(TOOL_SOURCES:tools/%.cpp=$(BUILD)/bin/%)
FIXTURES := $(FIXTURE_SOURCES:tools/tests/fixtures/%.cpp=$(BUILD)/fixtures/%)
UNIT_TESTS := $(TEST_UNITS:$(BUILD)/units/%-tests.cpp=$(BUILD)/tests/%)
PAGES := $(patsubst man/%.md,$(BUILD)/man/%,$(wildcard man/*.md))

shell_word = '$(subst ','\'',$1)'

.PHONY: all test demo man lowdown duckdb clean help always

all: $(TOOLS) ## Build the tools into build/bin

test: $(TOOLS) $(UNIT_TESTS) $(FIXTURES) $(PAGES) | packages-test duckdb ## Run all tests
	@tools/tests/run $(BUILD) $(filter-out $(LEAVE_OUT),$(wildcard tools/tests/*.bats)) $(UNIT_TESTS)

demo: $(TOOLS) | packages-demo ## Make datasets, models and a report from model-played games, or from GAMES=FILE
	@$(MAKE) -f pipelines/demo.mk BIN=$(BUILD)/bin

man: $(PAGES) ## Turn man/*.md into man pages in build/man

clean: ## Remove the build folder
	rm -rf $(BUILD)

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.* ## \(.*\)/\1\t\2/p' $(filter-out %.d,$(MAKEFILE_LIST)) | expand -t 16
	@echo 'Missing Debian packages are installed first, unless INSTALL_PACKAGES=no.'

packages-%:
	@$(if $(ENVIRONMENT),:,pipelines/setup/packages $*)

# stamp TEXT: a recipe that touches its target only when the text has changed.
stamp = @mkdir -p $(@D); printf '%s\n' $1 | cmp -s - $@ || printf '%s\n' $1 > $@

$(BUILD)/flags: always
	$(call stamp,$(call shell_word,$(COMPILE)))

$(BUILD)/units/%.cpp: always
	$(call stamp,$(patsubst lib/%,'#include "%"',$(call sources_of,$*)))

# The standard headers take a third of the time, so they are compiled once for each level of optimisation.
# Not for GCC's debug build, in which {fmt}'s pragmas break the vector intrinsics that come after them.
PRECOMPILE ?= $(if $(filter -O0,$(OPTIMIZE)),$(findstring clang,$(CXX)),yes)
precompiled = $(BUILD)/precompiled/at$1.hpp
PRECOMPILED := $(if $(PRECOMPILE),$(patsubst %,$(call precompiled,%).gch,-O0 -O1) $(call precompiled).gch)

$(BUILD)/precompiled/%.gch: lib/base/precompiled.hpp $(BUILD)/flags | packages-build
	@mkdir -p $(@D) && echo '#include "base/precompiled.hpp"' > $(basename $@)
	@$(COMPILE) $(patsubst at%.hpp,%,$*) $(if $(findstring clang,$(CXX)),-fpch-instantiate-templates) \
		-x c++-header $(basename $@) -o $@

define compile
@mkdir -p $(@D)
@echo "  CXX  $<"
@$(COMPILE) $(LESS) $(if $(PRECOMPILE),-include $(call precompiled,$(LESS))) -ffunction-sections -MMD -MP -c $< -o $@
endef

$(BUILD)/obj/%.o: %.cpp $(BUILD)/flags $(PRECOMPILED) | packages-build
	$(compile)

$(BUILD)/obj/%.o: $(BUILD)/%.cpp $(BUILD)/flags $(PRECOMPILED) | packages-build
	$(compile)

# Optimising code in which no time is spent only slows the build.
COLD_UNITS := $(patsubst %,$(BUILD)/units/%.cpp,cli players puzzles report review sets steps)
COLD ?= $(if $(filter -O0,$(OPTIMIZE)),,-O1)
$(call objects,$(COLD_UNITS) $(TOOL_SOURCES) $(FUZZ_SOURCES)): LESS := $(COLD)
$(call objects,$(BUILD)/units/rating.cpp $(BUILD)/units/stats.cpp): LESS := $(if $(filter -O0,$(OPTIMIZE)),,-O1)
$(call objects,$(TEST_UNITS) $(FIXTURE_SOURCES) tools/tests/unit_main.cpp): LESS := -O0
$(call objects,$(TEST_UNITS) tools/tests/unit_main.cpp): | packages-test

# The style and the script of a page, as string literals.
$(BUILD)/obj/units/report.o $(BUILD)/tidy/units/report.ok: private LANGUAGE += -I$(BUILD)/texts
$(call objects,$(BUILD)/units/report.cpp): $(patsubst lib/%,$(BUILD)/texts/%.inc,$(wildcard lib/report/*.css lib/report/*.js))
$(BUILD)/texts/%.inc: lib/%
	@mkdir -p $(@D)
	@{ echo 'R"text('; cat $<; echo ')text"'; } > $@

$(ARCHIVE): $(call objects,$(LIB_UNITS) $(LONE_SOURCES))
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/bin/%: $(BUILD)/obj/tools/%.o $(ARCHIVE)
	@mkdir -p $(@D)
	@$(LINK)

$(BUILD)/fixtures/%: $(BUILD)/obj/tools/tests/fixtures/%.o $(ARCHIVE)
	@mkdir -p $(@D)
	@$(LINK)

$(BUILD)/tests/%: $(BUILD)/obj/units/%-tests.o $(BUILD)/obj/tools/tests/unit_main.o $(ARCHIVE)
	@mkdir -p $(@D)
	@$(LINK) -lrapidcheck

lowdown: | packages-man
	@command -v lowdown > /dev/null || echo 'There is no lowdown, so no man pages are made. The manual is in man/.' >&2

# Debian has none. Without it the tests of Parquet say that they are skipped.
duckdb:
	@PATH=$$PATH:$(BUILD)/conda/duckdb/bin command -v duckdb > /dev/null || \
		pipelines/setup/conda $(BUILD)/conda/duckdb PATH duckdb-cli || true

# Without --out-no-smarty, lowdown turns the two hyphens of a flag into a dash.
$(BUILD)/man/%: man/%.md pipelines/setup/tidy-roff.awk | lowdown
	@mkdir -p $(@D)
	@! command -v lowdown > /dev/null || lowdown -s -Tman --out-no-smarty -M title=$(basename $*) -M section=$(subst .,,$(suffix $*)) \
		-M source=plypipe $< | awk -f $(word 2,$^) > $@

include $(addprefix pipelines/setup/,checks.mk bench.mk models.mk install.mk)
-include $(patsubst %.o,%.d,$(call objects,$(UNITS) $(FUZZ_SOURCES)))
