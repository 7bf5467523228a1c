# A few seconds of a tiny GPT-2, unless too few games begin at the standard start.

RESULTS += $(OUT)/gpt/matches.tsv

has_gpt_games = gamefilter --set-up exclude --chess960 exclude --plies 1: --limit 2000 $< | $(call has_games,1,--split $1 --test-share 0.05)
$(OUT)/gpt/matches.tsv: $(DEMO_GAMES) always
	+if $(call has_gpt_games,train) && $(call has_gpt_games,test); then \
		$(call briefly,gpt,$(@D),GAMES=$< FILTER='--plies 1: --limit 2000' TEST_SHARE=0.05 SEED=1 SELFPLAY_GAMES=0 STEPS=400 \
			FIT_OPTIONS='--layers 2 --width 64 --batch 8 --learning-rate 0.004' OPPONENTS='random greedy' MATCH_GAMES=20); \
	else echo 'Too few of these games begin at the standard start, so the GPT-2 is left out.'; rm -rf $(@D); fi
