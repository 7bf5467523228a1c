# A few seconds of a small value network, and its match against an opponent that grabs material.

RESULTS += $(OUT)/value/value.safetensors $(OUT)/value/match.txt

VALUE_MATCH ?= --games 20 --nodes 2000 --max-plies 300

$(OUT)/value/value.safetensors: $(DEMO_GAMES)
	@mkdir -p $(@D)
	gamefilter --quiet --limit 5000 $< | pos2tensor --label progress | \
		valuefit --hidden 32 --batch 256 --epochs 2 --weight-decay 1 --test-share 0 --log $(@D)/loss.tsv -o $@

$(OUT)/value/match.txt: $(OUT)/value/value.safetensors $(call settings,value-match,VALUE_MATCH)
	selfplay --model $< --name network --opponent greedy $(VALUE_MATCH) -o $(@D)/match.jsonl
	matchstats --player network $(@D)/match.jsonl -o $@
	@cat $@
