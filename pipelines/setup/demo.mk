# `make demo`. Part of the top-level Makefile, which hands GAMES and OUT on.

.PHONY: demo

demo: $(TOOLS) | packages-demo ## Make datasets and models from Stockfish's games, or from GAMES=FILE
	@$(MAKE) -f pipelines/demo.mk BIN=$(BUILD)/bin
