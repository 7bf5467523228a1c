# The games as tokens and as tensors.

RESULTS += $(OUT)/tokens.txt $(OUT)/tensors.bin.zst

$(OUT)/tokens.txt: $(DEMO_GAMES)
	pgn2tokens --quiet $< -o $@

$(OUT)/tensors.bin.zst: $(DEMO_GAMES)
	pos2tensor --quiet $< -o $@
