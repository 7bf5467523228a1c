# The shipped GPT-2 plays one game against Stockfish at its weakest, and predicts the moves of a few of the user's.

RESULTS += $(if $(GAMES),$(OUT)/shipped-gpt/scores.tsv) $(if $(STOCKFISH),$(OUT)/shipped-gpt/game.tsv)

standard = --set-up exclude --chess960 exclude --plies 1: $<
$(OUT)/shipped-gpt/scores.tsv: $(DEMO_GAMES)
	if $(call has_games,1,$(standard)); then \
		gamefilter --limit 30 $(standard) | movepredict --quiet --model gpt | predstats --quiet -o $@; else rm -f $@; fi

$(OUT)/shipped-gpt/game.tsv:
	selfplay --quiet --model gpt --name 'The shipped GPT-2' --games 1 --random-plies 0 --max-plies 160 \
		--opponent stockfish --opponent-name 'Stockfish at level 0' --opponent-option 'Skill Level=0' --opponent-depth 1 | \
		gamemoves --columns fen,san,player,opponent,result -o $@
