# The benchmarks. Part of the top-level Makefile.

# A folder of real games; see plypipe-benchmarks(7).
DATA ?=
DATA_FOLDER = $(or $(DATA),$(error DATA is not set: add DATA=DIR, a folder of real games))
REAL_GAMES = $(call shell_word,$(DATA_FOLDER))
BENCHMARKS ?= $(basename $(notdir $(wildcard pipelines/bench/*.bench)))
PEER_GAMES = $(or $(GAMES),$(REAL_GAMES)/lichess-train.pgn.zst)

.PHONY: bench bench-gpt bench-movevec bench-tensors

bench: $(TOOLS) | packages-bench ## Measure speed beside the peers (DATA=DIR; BENCHMARKS=reader picks one)
	@pipelines/bench/run $(BUILD) $(REAL_GAMES) $(BENCHMARKS)

bench-gpt: $(TOOLS) python-peers ## Time the training and the play of a GPT-2 beside PyTorch, on GAMES=FILE
	@PATH=$(abspath $(BUILD))/bin:$$PATH pipelines/bench/gpt-against-pytorch $(PYTHON) $(PEER_GAMES)

bench-movevec: $(TOOLS) python-peers ## Time movevec beside gensim, on GAMES=FILE of 15,000 games or more
	@PATH=$(abspath $(BUILD))/bin:$$PATH pipelines/bench/movevec-against-gensim $(PYTHON) $(PEER_GAMES)

bench-tensors: $(TOOLS) python-peers | packages-bench ## Time pos2tensor, gamemoves and batches beside python-chess (DATA=DIR)
	@$(WITH_PYTHON) pipelines/bench/run $(BUILD) $(REAL_GAMES) tensors moves outside
