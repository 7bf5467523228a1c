# The linters, sanitizers and fuzzers. Part of the top-level Makefile.

CLANG ?= clang++-19
CLANG_FORMAT ?= clang-format-19
CLANG_TIDY ?= clang-tidy-19
FUZZ_SECONDS ?= 20

HEADERS := $(wildcard lib/*/*.hpp tools/tests/fixtures/*.hpp)
SHELL_SCRIPTS = $(shell grep -rlE '^(\#!.*(bash|bats|/sh)|\# shellcheck shell=)' .ci tools pipelines)
FUZZERS := $(FUZZ_SOURCES:lib/%_fuzz.cpp=%)

.PHONY: format lint lint-format lint-shell lint-layers lint-tidy sanitize fuzz run-fuzzers

format: | packages-lint ## Format the C++ in place
	@$(CLANG_FORMAT) -i $(SOURCES) $(HEADERS)

lint: lint-format lint-shell lint-layers lint-tidy ## Run the linters

lint-format: | packages-lint
	@$(CLANG_FORMAT) --dry-run --Werror $(SOURCES) $(HEADERS)

lint-shell: | packages-lint
	@shellcheck --external-sources --source-path=SCRIPTDIR $(SHELL_SCRIPTS)

lint-layers:
	@.ci/check-layers

lint-tidy: $(SOURCES:%.cpp=$(BUILD)/tidy/%.ok)

# The object stands for the source and every header that it includes.
$(BUILD)/tidy/%.ok: $(BUILD)/obj/%.o .clang-tidy | packages-lint
	@mkdir -p $(@D)
	@echo "  TIDY $*.cpp"
	@$(CLANG_TIDY) --quiet $*.cpp -- $(LANGUAGE) 2> >(grep -v ' generated\.$$' >&2)
	@touch $@

sanitize: ## Run all tests under ASan and UBSan
	@$(MAKE) test BUILD=$(BUILD)/sanitize OPTIMIZE='-O1 -g1' \
		SANITIZE='-fsanitize=address,undefined -fno-sanitize-recover=all'

fuzz: | packages-fuzz ## Fuzz each parser for FUZZ_SECONDS (FUZZERS=games/reader picks one)
	@$(MAKE) run-fuzzers BUILD=$(BUILD)/fuzz CXX='$(CLANG)' OPTIMIZE='-O1 -g1' WARNINGS=-w \
		SANITIZE='-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all'

run-fuzzers: $(FUZZERS:%=$(BUILD)/fuzzers/%)
	@status=0; for fuzzer in $^; do \
		echo "  FUZZ $$fuzzer"; mkdir -p $$fuzzer.corpus; \
		$$fuzzer -max_total_time=$(FUZZ_SECONDS) -max_len=4096 -artifact_prefix=$$fuzzer. \
			$$fuzzer.corpus testdata 2> $$fuzzer.log || { tail -n 40 $$fuzzer.log; status=1; }; \
		tail -n 1 $$fuzzer.log; \
	done; exit $$status

$(BUILD)/fuzzers/%: $(BUILD)/obj/lib/%_fuzz.o $(ARCHIVE)
	@mkdir -p $(@D)
	@$(LINK) -fsanitize=fuzzer
