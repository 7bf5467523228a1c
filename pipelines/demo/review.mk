# A review of the latest games of PLAYER, or else of some that the shipped GPT-2 plays now.

RESULTS += $(OUT)/review/review.tsv

REVIEWED ?= $(if $(GAMES),20,10)

$(OUT)/review/played.jsonl.zst:
	selfplay --quiet --model gpt --name 'the shipped GPT-2' --option UCI_Elo=1500 --option Temperature=0.5 --games $(REVIEWED) \
		--opponent-model human --opponent-option UCI_Elo=1300 --opponent-name 'human model' --random-plies 0 --max-plies 120 -o $@

$(OUT)/review/review.tsv: $(if $(GAMES),$(DEMO_GAMES),$(OUT)/review/played.jsonl.zst) always
	+$(call briefly,coach,$(@D),GAMES=$< PLAYER=$(call quote,$(or $(PLAYER),the shipped GPT-2)) LAST=$(REVIEWED) $@)
