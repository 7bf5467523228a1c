# The demo's own games: the shipped model of human play at many ratings and time controls, and Stockfish.

DEMO_SIZE ?= 600
RESULTS += $(if $(STOCKFISH),$(OUT)/stockfish.jsonl.zst)
DATASETS := Model-played=$(DEMO_GAMES) $(if $(STOCKFISH),Stockfish=$(OUT)/stockfish.jsonl.zst)

# Players meet those near their own rating, and most are in the middle. A pool is RATING:CLOCK.
POOLS := $(foreach rating,1000 1350 1550 1700 2000,$(addprefix $(rating):,60+0 180+2 300+0 600+0 900+10))

$(DEMO_GAMES):
	part=0; for pool in $(POOLS); do \
		IFS=: read -r rating clock <<< "$$pool"; \
		selfplay --quiet --model human --name 'human model' --elo-range $$((rating - 200)):$$((rating + 200)) \
			--tc "$$clock" --random-plies 0 --games $(DEMO_SIZE) --shard $$((++part))/$(words $(POOLS)); \
	done | gamefilter --shuffle -o $@

# Stockfish takes over from the openings of the model at its strongest.
$(OUT)/stockfish.jsonl.zst:
	games=$$((($(DEMO_SIZE) + 3) / 4)); selfplay --quiet --games $$games --nodes 200 --resign-score 800 --draw-score 10 --resume-if-same -o $@ \
		--book <(selfplay --quiet --model human --nodes 1 --random-plies 0 --max-plies 8 --games $$games)
