# Word2vec beside gensim. Part of the top-level Makefile.

.PHONY: bench-movevec

bench-movevec: $(TOOLS) python-peers ## Time movevec beside gensim, on GAMES=FILE of 15,000 games or more
	@PATH=$(abspath $(BUILD))/bin:$$PATH pipelines/bench/movevec-against-gensim $(PYTHON) \
		$(or $(GAMES),$(or $(DATA),../shared/data)/lichess-train.pgn.zst)
