# GPT-2 beside PyTorch and transformers. Part of the top-level Makefile.

.PHONY: bench-gpt test-gpt-peers gpt-reference

GPT_BENCH_GAMES = $(or $(GAMES),$(or $(DATA),../shared/data)/lichess-train.pgn.zst)

bench-gpt: $(TOOLS) python-peers ## Time gptfit beside PyTorch, on GAMES=FILE
	@PATH=$(abspath $(BUILD))/bin:$$PATH pipelines/bench/gpt-against-pytorch $(PYTHON) $(GPT_BENCH_GAMES)

test-gpt-peers: $(TOOLS) python-peers | packages-test ## Pass GPT-2 folders to transformers and back
	@PYTHON=$$(realpath --no-symlinks "$$(command -v $(PYTHON))") tools/tests/run $(BUILD) tools/tests/peers/gpt.bats

gpt-reference: python-peers ## Make the PyTorch reference in testdata/gpt again
	@$(PYTHON) testdata/gpt/make_reference.py testdata/gpt
