# Model-played games show what real ones seldom do: play to the last move, and the punishment of bad moves. The pipeline
# sets MODEL_GAMES and SEED, makes played/book.jsonl.zst, and gets the files in PLAYED. Each player is known by its
# rating, and a pairing may be listed for a second share.

PLAYER_100 = --$(or $(1:-=),engine) random
PLAYER_500 = --$1model value --$1option Hash=1 --$1depth 1 --$1multipv 8 --$1temperature 35
PLAYER_3000 = --$1model value --$1option Hash=1 --$1nodes 300
PAIRINGS := 1-3000-3000 2-3000-500 3-3000-500 4-500-500 5-3000-100 6-500-100
PLAYED := $(if $(filter-out 0,$(MODEL_GAMES)),$(PAIRINGS:%=$(OUT)/played/%.jsonl.zst))
pairing = $(word $1,$(subst -, ,$*))

$(PLAYED): $(OUT)/played/%.jsonl.zst: $(OUT)/played/book.jsonl.zst
	selfplay --games $$((($(MODEL_GAMES) + 5) / 6)) --seed $$(($(SEED) * 10 + $(call pairing,1))) --unpaired \
		--book $< --book-plies $$((2 * $(call pairing,1) + 1)) --random-plies 1 --max-plies 250 \
		$(call PLAYER_$(call pairing,2),) --rating $(call pairing,2) \
		$(call PLAYER_$(call pairing,3),opponent-) --opponent-rating $(call pairing,3) --resume-if-same -o $@
