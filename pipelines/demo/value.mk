# A few seconds of a small value network, and its match against an opponent that grabs material.

RESULTS += $(OUT)/value/match.txt

VALUE_MATCH ?= --games 20 --nodes 2000 --max-plies 300

$(OUT)/value/value.safetensors: $(DEMO_GAMES)
	gamefilter --quiet --limit 5000 $< | pos2tensor --quiet --label progress | valuefit --quiet --hidden 32 --batch 256 \
		--epochs 2 --weight-decay 1 --test-share 0 --resume-if-same --log $(@D)/loss.tsv -o $@

$(OUT)/value/match.txt: $(OUT)/value/value.safetensors
	selfplay --quiet --model $< --name 'The network' --opponent greedy $(VALUE_MATCH) --resume-if-same -o $(@D)/match.jsonl
	matchstats --quiet --player 'The network' $(@D)/match.jsonl -o $@
