# The rating model, unless the games lack the ratings for it.

RESULTS += $(OUT)/knn/scores.tsv

$(OUT)/knn/scores.tsv: $(DEMO_GAMES) always
	+if $(call has_games,10,--elo 1: --split train $<) && $(call has_games,1,--elo 1: --split test $<); then \
		$(call briefly,knn,$(@D),GAMES=$< SPLIT_BY=game TEST_SHARE=0.2 SEED=1); \
	else echo 'Too few of these games have ratings, so the rating model is left out.'; rm -f $@; fi
