# Sets whole games of the model beside those of people of the same rating. One judge scores both.

LIKENESS_RATINGS ?= 1200 1500 2000
LIKENESS_GAMES ?= 300
JUDGE ?= --model value --option Hash=1 --nodes 1000

JUDGED := gamescore --quiet $(JUDGE)
LIKENESS := $(foreach rating,$(LIKENESS_RATINGS),$(OUT)/likeness/people-$(rating) $(OUT)/likeness/model-$(rating))

$(OUT)/likeness/people-%.jsonl.zst: $(TESTED) $(call settings,people,TESTED LIKENESS_GAMES JUDGE)
	@mkdir -p $(@D)
	gamefilter --quiet --elo $$(($* - 100)):$$(($* + 100)) --set-up exclude --plies 4: --shuffle --limit $(LIKENESS_GAMES) \
		$(call patterns,TESTED) | gamecat --drop evals,id | $(JUDGED) -o $@

# The model plays only at the ratings that have people to compare it with.
$(OUT)/likeness/model-%.jsonl.zst: $(OUT)/policy.safetensors $(OUT)/likeness/people-%.jsonl.zst
	if [[ $$(gamefilter --quiet --limit 1 $(word 2,$^)) ]]; then \
		selfplay --quiet --model $< --option UCI_Elo=$* --random-plies 0 --games $(LIKENESS_GAMES) --seed $(SEED); \
	fi | gamecat --drop evals,id | $(JUDGED) -o $@

$(OUT)/likeness.tsv: $(LIKENESS:%=%.jsonl.zst) $(PIPELINES)/human/likeness.awk
	for games in $(LIKENESS); do \
		echo "$${games##*/}" | tr - '\t'; \
		gamemoves --columns ply,uci,cp_loss,judgment "$$games.jsonl.zst"; \
		gamestats --table endings "$$games.jsonl.zst"; \
	done | awk -f $(lastword $^) $(into_target)
