# A few seconds of a tiny GPT-2, unless too few games begin at the standard start.

RESULTS += $(OUT)/gpt/matches.tsv $(OUT)/gpt/loss.svg $(OUT)/gpt/scores.tsv

GPT_FILTER := --limit 2000
first_gpt_game = gamefilter --quiet --set-up exclude --chess960 exclude --plies 1: $(GPT_FILTER) $(DEMO_GAMES) | \
	gamefilter --quiet --split $1 --test-share 0.05 --seed 1 --limit 1

$(OUT)/gpt/matches.tsv: $(DEMO_GAMES) always
	+@train=$$($(call first_gpt_game,train)); test=$$($(call first_gpt_game,test)); \
	if [[ $$train && $$test ]]; then \
		$(call pipeline,gpt,$(@D)) GAMES=$< FILTER='--plies 1: $(GPT_FILTER)' TEST_SHARE=0.05 SEED=1 \
			SELFPLAY_GAMES=0 STEPS=400 FIT_OPTIONS='--layers 2 --width 64 --batch 8 --learning-rate 0.004' \
			OPPONENTS='random unmasked-random' MATCH_GAMES=10; \
	else \
		echo 'Too few of these games begin at the standard start, so the GPT-2 is left out.'; rm -rf $(@D); \
	fi

$(OUT)/gpt/loss.svg $(OUT)/gpt/scores.tsv: $(OUT)/gpt/matches.tsv ;
