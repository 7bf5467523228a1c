# The shipped model guesses ratings from the moves, unless the games have none to compare with.

RESULTS += $(OUT)/eloguess/scores.tsv

$(OUT)/eloguess/scores.tsv: $(DEMO_GAMES)
	@mkdir -p $(@D)
	if [[ $$(gamefilter --elo 1: --limit 1 $<) ]]; then gamefilter --elo 1: --limit 150 $< | eloguess | predstats -o $@; \
	else echo 'These games have no ratings, so the rating guesser is left out.'; rm -f $@; fi
