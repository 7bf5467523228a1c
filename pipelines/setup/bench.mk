# The benchmarks. Part of the top-level Makefile.

# A folder of real games; see plypipe-benchmarks(7).
DATA ?= ../shared/data
BENCHMARKS ?= $(basename $(notdir $(wildcard pipelines/bench/*.bench)))

.PHONY: bench

bench: $(TOOLS) | packages-bench ## Measure speed beside the peers (DATA=DIR; BENCHMARKS=reader picks one)
	@pipelines/bench/run $(BUILD) '$(DATA)' $(BENCHMARKS)
