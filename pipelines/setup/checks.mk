# The linters, sanitizers and fuzzers, and the tests that need more than Debian. Part of the top-level Makefile.

CLANG ?= clang++-19
CLANG_FORMAT ?= clang-format-19
CLANG_TIDY ?= clang-tidy-19
FUZZ_SECONDS ?= 20
FUZZ_OPTIONS ?= -max_total_time=$(FUZZ_SECONDS)
# Debian 12 has neither ruff nor transformers, so they come from conda-forge unless these name your own.
RUFF ?= $(or $(shell command -v ruff),$(BUILD)/conda/ruff/bin/ruff)
PYTHON ?= $(BUILD)/conda/peers/bin/python
WITH_PYTHON = PYTHON=$$(realpath --no-symlinks "$$(command -v $(PYTHON))")

CPP_FILES := $(LIB_FILES) $(shell find tools -name '*.[ch]pp')
SHELL_SCRIPTS = $(shell grep -rlE '^(\#!.*(bash|bats|/sh)|\# shellcheck shell=)' .ci tools pipelines)
PYTHON_SOURCES = $(shell find pipelines testdata tools -path pipelines/python/build -prune -o -name '*.py' -print)
FUZZERS := $(FUZZ_SOURCES:lib/%_fuzz.cpp=%)

.PHONY: format lint lint-format lint-shell lint-python lint-script lint-layers lint-headers lint-tidy test-page sanitize races run-races \
	fuzz run-fuzzers python-peers test-python-peers test-gpt-peers gpt-reference test-cluster test-debian test-arm64 run-emulated

format: | packages-lint ## Format the C++ in place
	@$(CLANG_FORMAT) -i $(CPP_FILES)

lint: lint-shell lint-format lint-python lint-script lint-layers lint-headers lint-tidy ## Run the linters

lint-format: | packages-lint
	@$(CLANG_FORMAT) --dry-run --Werror $(CPP_FILES)

lint-shell: | packages-lint
	@shellcheck --external-sources --source-path=SCRIPTDIR $(SHELL_SCRIPTS)

lint-python: $(filter $(BUILD)/%,$(RUFF)) | packages-lint
	@$(RUFF) check --quiet --no-cache --line-length 110 --select E,F,W,I,B,UP,ANN,SIM \
		--config 'src = ["pipelines/python"]' --per-file-ignores '*_test.py:ANN' $(PYTHON_SOURCES)
	@$(RUFF) format --quiet --no-cache --line-length 110 --diff $(PYTHON_SOURCES)
	@mypy --strict --ignore-missing-imports --no-site-packages --no-error-summary \
		--cache-dir $(BUILD)/mypy $(filter-out %_test.py,$(PYTHON_SOURCES))

NPM := $(BUILD)/npm
$(NPM)/package.json:
	@command -v npm > /dev/null || pipelines/setup/packages script
	@npm install --silent --no-audit --prefix $(NPM) eslint@9 @eslint/js@9 typescript@5 playwright-core@1

lint-script: $(NPM)/package.json
	@cp pipelines/setup/eslint.config.mjs $(NPM)
	@$(NPM)/node_modules/.bin/eslint --config $(NPM)/eslint.config.mjs lib tools pipelines/setup
	@$(NPM)/node_modules/.bin/tsc --noEmit --allowJs --checkJs --strict --skipLibCheck --target es2022 $(wildcard lib/*/*.js)

lint-layers:
	@.ci/check-layers

# All headers together, which fails if two of them define one name.
lint-headers: | packages-test
	@printf '#include "%s"\n' $(patsubst lib/%,%,$(filter-out %_inl.hpp,$(filter %.hpp,$(LIB_FILES)))) | \
		$(COMPILE) -fsyntax-only -x c++ -

# clang-tidy spends most of its time in the system's headers, so it gets the tests as one unit, and the programs as
# another. The longest come first.
TIDY_APART := $(LIB_UNITS) $(LONE_SOURCES) $(FIXTURE_SOURCES) tools/tests/unit_main.cpp
lint-tidy: $(BUILD)/tidy/tests.ok $(BUILD)/tidy/programs.ok \
	$(patsubst $(BUILD)/obj/%.o,$(BUILD)/tidy/%.ok,$(call objects,$(TIDY_APART)))

define tidy
@echo "  TIDY $1"
@$(CLANG_TIDY) --quiet --config-file=.clang-tidy $1 -- $(LANGUAGE) -I. -DHWY_COMPILE_ONLY_STATIC \
	2> >(grep -v ' generated\.$$' >&2)
@touch $@
endef

# An object stands for its source and every header that it includes.
$(BUILD)/tidy/%.ok: $(BUILD)/obj/%.o .clang-tidy | packages-lint
	@mkdir -p $(@D)
	$(call tidy,$(or $(wildcard $*.cpp),$(BUILD)/$*.cpp))

$(BUILD)/tidy/tests.ok: $(call objects,$(TEST_UNITS)) .clang-tidy | packages-lint
	@mkdir -p $(@D) && cat $(TEST_UNITS) > $(@:.ok=.cpp)
	$(call tidy,$(@:.ok=.cpp))

$(BUILD)/tidy/programs.ok: $(TOOLS) $(FUZZ_SOURCES) .clang-tidy | packages-lint
	@mkdir -p $(@D) && pipelines/setup/one-unit $(TOOL_SOURCES) $(FUZZ_SOURCES) > $(@:.ok=.cpp)
	$(call tidy,$(@:.ok=.cpp))

# These test make and the shell, with tools that the other tests run.
SCRIPT_TESTS := %pipeline.bats %pipelines.bats $(patsubst %,tools/tests/%.bats,checks convert demo examples install \
	lichess manual packages strength unattended)
WITH_CLANG = CXX='$(CLANG)' WARNINGS=-w
ASAN := -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all

# One build serves both, without the tracing of comparisons that only a long run of a fuzzer repays.
sanitize: | packages-sanitize ## Run the tests of the C++ under ASan and UBSan, and each fuzzer briefly
	@$(MAKE) test run-fuzzers BUILD=$(BUILD)/sanitize $(WITH_CLANG) OPTIMIZE='-O1 -g1' COLD=-O0 LEAVE_OUT='$(SCRIPT_TESTS)' \
		SANITIZE='$(ASAN) -fno-sanitize-coverage=trace-cmp,stack-depth' FUZZ_OPTIONS='-seed=1 -runs=2000'

races: | packages-sanitize ## Run the threaded code under TSan
	@$(MAKE) run-races BUILD=$(BUILD)/races $(WITH_CLANG) OPTIMIZE='-O0 -g1' SANITIZE=-fsanitize=thread

run-races: $(TOOLS) $(BUILD)/tests/base $(BUILD)/tests/uci | packages-test
	@tools/tests/run $(BUILD) tools/tests/threads.bats $(filter $(BUILD)/tests/%,$^)

fuzz: | packages-sanitize ## Fuzz each parser for FUZZ_SECONDS (FUZZERS=formats/reader picks one)
	@$(MAKE) run-fuzzers BUILD=$(BUILD)/fuzz $(WITH_CLANG) OPTIMIZE='-O1 -g1' SANITIZE='$(ASAN)'

run-fuzzers: $(FUZZERS:%=$(BUILD)/fuzzers/%.passed)
	@echo '$(words $^) passed, 0 failed'

$(BUILD)/fuzzers/%.passed: $(BUILD)/fuzzers/% always
	@mkdir -p $<.corpus
	@$< $(FUZZ_OPTIONS) -max_len=4096 -artifact_prefix=$<. $<.corpus testdata 2> $<.log || { tail -n 40 $<.log; false; }
	@echo "  FUZZ $*: $$(tail -n 1 $<.log)"

$(FUZZERS:%=$(BUILD)/fuzzers/%): $(BUILD)/fuzzers/%: $(BUILD)/obj/lib/%_fuzz.o $(ARCHIVE)
	@mkdir -p $(@D)
	@$(LINK) -fsanitize=fuzzer

test-page: $(TOOLS) $(NPM)/package.json | packages-test packages-page ## Try a report's boards in headless Chromium
	@NPM_PACKAGES=$(abspath $(NPM)) tools/tests/run $(BUILD) tools/tests/page/page.bats

test-cluster: $(TOOLS) $(FIXTURES) | packages-cluster ## Test sharding with a real sshd and Slurm on loopback
	@pipelines/setup/daemon-packages
	@tools/tests/cluster/with-daemons tools/tests/run $(BUILD) $(wildcard tools/tests/cluster/*.bats)

SUITE ?= trixie
test-debian: | packages-debian ## Run the README's commands in a fresh Debian 13, or in SUITE=NAME
	@pipelines/setup/fresh-debian $(SUITE) $(BUILD)/$(SUITE)

ARM64 = $(abspath $(BUILD))/arm64/root
ARM64_LIBRARIES = $(ARM64)/usr/lib/aarch64-linux-gnu:$(ARM64)/lib/aarch64-linux-gnu
test-arm64: $(BUILD)/arm64/root/unpacked | packages-arm64 ## Cross-compile, and test the kernels and the engine under qemu
	@$(MAKE) run-emulated BUILD=$(BUILD)/arm64 CXX=aarch64-linux-gnu-g++ AR=aarch64-linux-gnu-ar OPTIMIZE=-O2 \
		CPPFLAGS='-idirafter $(ARM64)/usr/include -idirafter $(ARM64)/usr/include/aarch64-linux-gnu' \
		LDFLAGS='--sysroot=$(ARM64) -L$(subst :, -L,$(ARM64_LIBRARIES)) -Wl,-rpath-link,$(ARM64_LIBRARIES)' \
		EMULATOR='qemu-aarch64 -L $(ARM64) -E LD_LIBRARY_PATH=$(ARM64_LIBRARIES)'

$(BUILD)/arm64/root/unpacked: pipelines/setup/packages.txt
	@pipelines/setup/arm64-libraries $(@D) && touch $@

run-emulated: $(addprefix $(BUILD)/tests/,chess formats knn movevec nn policy search train value) $(BUILD)/bin/modeluci
	@EMULATOR='$(EMULATOR)' tools/tests/run $(BUILD) $(filter $(BUILD)/tests/%,$^)
	@$(EMULATOR) $(BUILD)/bin/modeluci bench 8 | grep -wFf testdata/bench-signature.txt

test-python-peers: $(TOOLS) python-peers | packages-test ## Check against python-chess, pandas, DuckDB and PyTorch
	@$(WITH_PYTHON) tools/tests/run $(BUILD) tools/tests/peers/python.bats tools/tests/peers/notes.bats

test-gpt-peers: $(TOOLS) python-peers | packages-test ## Pass GPT-2 folders to transformers and back
	@$(WITH_PYTHON) tools/tests/run $(BUILD) tools/tests/peers/gpt.bats

gpt-reference: python-peers ## Make the PyTorch reference in testdata/gpt again
	@$(PYTHON) testdata/gpt/make_reference.py testdata/gpt

# A prerequisite for every target that runs $(PYTHON).
python-peers: $(filter $(BUILD)/%,$(PYTHON))

$(BUILD)/conda/ruff/bin/ruff:
	@pipelines/setup/conda $(BUILD)/conda/ruff RUFF ruff

$(BUILD)/conda/peers/bin/python:
	@pipelines/setup/conda $(BUILD)/conda/peers PYTHON pytorch-cpu transformers chess gensim pandas python-duckdb pip
