# The shipped GPT-2 predicts the moves of a few games, and plays one against Stockfish at its weakest.

RESULTS += $(OUT)/shipped-gpt/scores.tsv $(OUT)/shipped-gpt/game.tsv

FEW_GAMES = gamefilter --set-up exclude --chess960 exclude --plies 1: $(DEMO_GAMES) --limit

$(OUT)/shipped-gpt/scores.tsv: $(DEMO_GAMES)
	@mkdir -p $(@D)
	if [[ $$($(FEW_GAMES) 1) ]]; then $(FEW_GAMES) 30 | movepredict --model gpt | predstats -o $@; else rm -f $@; fi

$(OUT)/shipped-gpt/game.tsv: | $(OUT)
	@mkdir -p $(@D)
	selfplay --model gpt --name 'The shipped GPT-2' --option 'Conditions=<white:3000> <black:3000>' --games 1 --random-plies 0 \
		--opponent stockfish --opponent-name 'Stockfish at level 0' --opponent-option 'Skill Level=0' --opponent-depth 1 | \
		gamemoves --columns fen,san,player,opponent,result -o $@
