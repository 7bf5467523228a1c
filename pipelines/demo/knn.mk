# The rating model, unless the games lack the ratings for it.

RESULTS += $(OUT)/knn/scores.tsv

first_rated_game = gamefilter --elo 1: --split $1 --test-share 0.2 --seed 1 --limit 1 $(DEMO_GAMES)

$(OUT)/knn/scores.tsv: $(DEMO_GAMES) always
	+@train=$$($(call first_rated_game,train)); test=$$($(call first_rated_game,test)); \
	if [[ $$train && $$test ]]; then \
		$(call pipeline,knn,$(@D)) GAMES=$< SPLIT_BY=game TEST_SHARE=0.2 SEED=1; \
	else \
		echo 'Too few of these games have ratings, so the rating model is left out.'; rm -f $@; \
	fi
