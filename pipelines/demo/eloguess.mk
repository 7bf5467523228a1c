# The shipped model guesses ratings from the moves, unless the games have none to compare with.

RESULTS += $(OUT)/eloguess/scores.tsv

$(OUT)/eloguess/scores.tsv: $(DEMO_GAMES)
	if $(call has_games,1,--elo 1: $<); then gamefilter --elo 1: --limit 150 $< | eloguess --quiet | predstats --quiet -o $@; \
	else echo 'These games have no ratings, so the rating guesser is left out.'; rm -f $@; fi
