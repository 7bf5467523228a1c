# Trains the value network, and matches one network a label; see plypipe-engine(7).

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

OUTPUTS := selfplay-*.jsonl.zst *-against-eval.jsonl.zst *.tensors.zst value.safetensors label-*.safetensors \
	loss.tsv errors.tsv labels.tsv real.jsonl.zst scored.jsonl.zst round-*/* rounds.*

DATA ?=
in_data = $(if $(DATA),$(wildcard $(addprefix $(DATA)/,$1)))
GAMES ?= $(call in_data,lichess-train.pgn.zst lichess-more.jsonl.zst)
TEST_GAMES ?= $(call in_data,lichess-valid.pgn.zst)
UNSCORED_GAMES ?= $(call in_data,masters.pgn.zst lichess-more.jsonl.zst one-player.pgn.zst kaggle-games.csv.zst)

ENGINE ?= stockfish
ENGINE_SHARE ?= 0.4
PARTS ?= $(if $(UNSCORED_GAMES),0,$(if $(GAMES),5,30))
PART_GAMES ?= 2500
PLAY ?= --depth 3 --option Hash=1 --resign-score 1000 --draw-score 10 --draw-after 40 --max-plies 240
# Brings Stockfish 15.1's shallow scores to the scale of the evals in Lichess games of 2022.
EVAL_SCALE ?= 1.8

DROP ?= --drop-checks --drop-captures --drop-hanging --dedupe
FIT ?= --batch 4096 --blend 0.1 --epochs 10 --weight-decay 0.3 --test-share 0.01 --threads 1$(if $(UNSCORED_GAMES), --hidden 384)

GENERATIONS ?= $(if $(UNSCORED_GAMES),4,0)
WINDOW ?= 4
NODES ?= 200
GENERATION_GAMES ?= $(if $(UNSCORED_GAMES),3000,10000)
GENERATION_FIT ?= --architecture 2 --blend 0.1 --epochs 3 --batch 8192 --learning-rate 0.002 --weight-decay 0.2 \
	--test-share 0.002 --threads 2 --memory 3072
GENERATION_MATCH ?= --games 400 --nodes 1000

LABEL_FIT ?= --batch 4096 --hidden 64 --epochs 2 --threads 1
MATCH ?= --games 200 --nodes 1000 --random-plies 4 --max-plies 300

$(call optional_files,GAMES TEST_GAMES UNSCORED_GAMES)
$(call need_number,PARTS,0,10000)
$(call need_number,WINDOW,1,10000)

ifeq ($(GENERATIONS),next)
override GENERATIONS := $(words x $(filter-out $(OUT)/round-0/%,$(wildcard $(OUT)/round-*/best.safetensors)))
endif
$(call need_number,GENERATIONS,0,10000)
NUMBERS := $(shell seq $(GENERATIONS))
LATEST_FIRST := $(shell seq $(GENERATIONS) -1 1)

TENSORS := $(if $(GAMES),$(OUT)/games.tensors.zst) $(if $(filter-out 0,$(PARTS)),$(OUT)/selfplay.tensors.zst) \
	$(if $(and $(UNSCORED_GAMES),$(filter-out 0,$(ENGINE_SHARE))),$(OUT)/scored.tensors.zst)
TENSORS := $(strip $(TENSORS))
$(if $(TENSORS)$(NUMBERS),,$(error there is nothing to learn from: set GAMES, PARTS or GENERATIONS))

.PHONY: network labels
all: network $(if $(TENSORS),labels)
network: $(OUT)/value.safetensors $(if $(TENSORS)$(TEST_GAMES),$(OUT)/errors.tsv) $(if $(NUMBERS),$(OUT)/rounds.svg)
labels: $(OUT)/labels.tsv

include $(PIPELINES)/rounds/promotion.mk

# A stream without positions has 128 bytes.
has_positions = (($$($1 | head -c 129 | wc -c) > 128))
need_evals = $(call has_positions,pos2tensor --quiet --label eval $(DROP) $(call patterns,$1)) || \
	{ echo '$1: no position to learn from has an eval; gamescore adds them.' >&2; exit 1; }

# Each part has its own seed, so that more PARTS add games without playing the others again.
$(OUT)/selfplay-%.jsonl.zst:
	selfplay --engine $(call quote,$(ENGINE)) --games $(PART_GAMES) --seed $* $(PLAY) --resume-if-same -o $@

$(OUT)/selfplay.tensors.zst: $(patsubst %,$(OUT)/selfplay-%.jsonl.zst,$(shell seq 1 $(PARTS)))
	pos2tensor --label eval --eval-scale $(EVAL_SCALE) $(DROP) -o $@ $^

$(OUT)/games.tensors.zst: $(GAMES)
	@$(call need_evals,GAMES)
	pos2tensor --label eval $(DROP) -o $@ $(call patterns,GAMES)

$(OUT)/real.jsonl.zst: $(UNSCORED_GAMES)
	gamefilter --quiet --dedupe --plies 20: $(call patterns,UNSCORED_GAMES) | \
		gamecat --drop evals --drop clocks --drop tags -o $@

# Only the positions that will be learned from are searched. Openings repeat, so they are left out.
SCORE := gamescore --option Hash=1 --drop-early 10 $(filter-out --dedupe,$(DROP))

$(OUT)/scored.jsonl.zst: $(OUT)/real.jsonl.zst
	gamefilter --sample $(ENGINE_SHARE) $< | $(SCORE) --engine $(call quote,$(ENGINE)) --depth 1 -o $@

$(OUT)/scored.tensors.zst: $(OUT)/scored.jsonl.zst
	pos2tensor --quiet --label eval --eval-scale $(EVAL_SCALE) $(DROP) -o $@ $<

# With no data at all, the first network learns what it takes for a greedy player to beat a random one.
FIRST := $(if $(NUMBERS),$(OUT)/round-0/best.safetensors,$(OUT)/value.safetensors)
$(FIRST): $(TENSORS)
	$(if $(TENSORS),,selfplay --engine greedy --opponent random --games 2000 | pos2tensor | \
		)valuefit $(FIT) --resume-if-same --log $(OUT)/loss.tsv -o $@ $(TENSORS)

# A generation's data: games that the best network plays, and its scores for a part of the real games. The parts
# take turns, so that the window always holds each real game once.
OWN_PLAY := --option Hash=1 --resign-score 1500 --draw-score 10 --max-plies 240
$(OUT)/round-%/games.jsonl.zst: $$(call best_before,$$*) $(if $(UNSCORED_GAMES),$(OUT)/real.jsonl.zst)
	{ selfplay --model $< $(OWN_PLAY) --nodes $$((2 * $(NODES))) --games $(GENERATION_GAMES) --seed $$((1000 + $*)); \
		$(if $(UNSCORED_GAMES),gamefilter --shard $$((($* - 1) % $(WINDOW) + 1))/$(WINDOW) $(word 2,$^) | \
		$(SCORE) --model $< --nodes $(NODES);) } | gamecat -o $@

# Another engine's scores teach what the network's own cannot, so they count twice.
window = $(patsubst %,$(OUT)/round-%/games.jsonl.zst,$(wordlist 1,$(WINDOW),$(filter $(wordlist 1,$1,$(NUMBERS)),$(LATEST_FIRST))))
$(OUT)/round-%/new.safetensors: $$(call best_before,$$*) $$(call window,$$*) $(TENSORS)
	pos2tensor --quiet --label eval $(DROP) $(call window,$*) | \
		valuefit --init $< --seed $* $(GENERATION_FIT) --resume-if-same --log $(@D)/loss.tsv -o $@ $(TENSORS) $(TENSORS) -

$(OUT)/round-%/match.jsonl.zst: $(OUT)/round-%/new.safetensors
	selfplay --model $< --name new --opponent-model $(call best_before,$*) --opponent-name old $(OWN_PLAY) \
		--opponent-option Hash=1 --random-plies 4 --seed $* $(GENERATION_MATCH) --resume-if-same -o $@

ifneq ($(NUMBERS),)
$(OUT)/value.safetensors: $(OUT)/round-$(GENERATIONS)/best.safetensors
	cat $< $(into_target)
endif

# Without TEST_GAMES the test is on self-play from seed 0, which no part has.
$(OUT)/test.tensors.zst: $(if $(TEST_GAMES),$(TEST_GAMES) $(GAMES) $(UNSCORED_GAMES),$(OUT)/selfplay-0.jsonl.zst)
	$(if $(TEST_GAMES),$(call need_evals,TEST_GAMES))
	$(if $(TEST_GAMES),$(call unseen,$(call patterns,TEST_GAMES),$(call patterns,GAMES) $(call patterns,UNSCORED_GAMES)) | \
		)pos2tensor --label eval $(DROP) -o $@ $(if $(TEST_GAMES),,--eval-scale $(EVAL_SCALE) $<)

$(OUT)/errors.tsv: $(OUT)/value.safetensors $(OUT)/test.tensors.zst
	if $(call has_positions,zstd -dc $(word 2,$^)); then valuepredict --model $< --clip 1000 $(word 2,$^) | predstats -o $@; \
	else echo 'There is no errors.tsv, as the network has learned from every test game.' >&2; rm -f $@; fi

# One network a label, from the same positions; each of the others then plays the one that learned evals.
RIVALS := progress result mate blend
label_options = $(if $(filter blend,$1),--label eval --blend 0.25,--label $1)

$(OUT)/label-%.safetensors: $(TENSORS)
	valuefit $(call label_options,$*) $(LABEL_FIT) --resume-if-same -o $@ $(TENSORS)

$(OUT)/%-against-eval.jsonl.zst: $(OUT)/label-%.safetensors $(OUT)/label-eval.safetensors
	selfplay --model $< --name $* --option Hash=1 \
		--opponent-model $(word 2,$^) --opponent-name eval --opponent-option Hash=1 $(MATCH) --resume-if-same -o $@

$(OUT)/labels.tsv: $(RIVALS:%=$(OUT)/%-against-eval.jsonl.zst)
	matchstats --format tsv $^ -o $@
