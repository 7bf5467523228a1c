# Trains the value network, and matches one network a label; see plypipe-engine(7).
#
#     make -f pipelines/value.mk [network] [labels] [GAMES=FILES] [OUT=DIR]

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

OUTPUTS := selfplay-*.jsonl.zst match-*.jsonl.zst *.tensors.zst value.safetensors label-*.safetensors \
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

$(if $(GAMES),$(call need_files,GAMES))
$(if $(TEST_GAMES),$(call need_files,TEST_GAMES))
$(if $(UNSCORED_GAMES),$(call need_files,UNSCORED_GAMES))

ifeq ($(GENERATIONS),next)
override GENERATIONS := $(words x $(filter-out $(OUT)/round-0/%,$(wildcard $(OUT)/round-*/best.safetensors)))
endif
NUMBERS := $(shell seq $(call quote,$(GENERATIONS)) 2> /dev/null)
$(if $(or $(NUMBERS),$(filter 0,$(GENERATIONS))),,$(error GENERATIONS: '$(GENERATIONS)' is not a number, or next))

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
need_evals = (($$(pos2tensor --quiet --label eval $(DROP) $(call patterns,$1) | head -c 129 | wc -c) > 128)) || \
	{ echo '$1: no position to learn from has an eval; gamescore adds them.' >&2; exit 1; }

# Each part has its own seed, so that more PARTS add games without playing the others again.
$(OUT)/selfplay-%.jsonl.zst: $(call settings,selfplay,ENGINE PART_GAMES PLAY)
	selfplay --engine $(call quote,$(ENGINE)) --games $(PART_GAMES) --seed $* $(PLAY) -o $@

$(OUT)/selfplay.tensors.zst: $(patsubst %,$(OUT)/selfplay-%.jsonl.zst,$(shell seq 1 $(PARTS))) \
		$(call settings,selfplay-tensors,PARTS EVAL_SCALE DROP)
	pos2tensor --label eval --eval-scale $(EVAL_SCALE) $(DROP) -o $@ $(filter %.zst,$^)

$(OUT)/games.tensors.zst: $(GAMES) $(call settings,games-tensors,GAMES DROP)
	@$(call need_evals,GAMES)
	pos2tensor --label eval $(DROP) -o $@ $(call patterns,GAMES)

$(OUT)/real.jsonl.zst: $(UNSCORED_GAMES) $(call settings,real,UNSCORED_GAMES)
	gamefilter --quiet --dedupe --plies 20: $(call patterns,UNSCORED_GAMES) | \
		gamecat --drop evals --drop clocks --drop tags -o $@

# Only the positions that will be learned from are searched. Openings repeat, so they are left out.
SCORE := gamescore --option Hash=1 --drop-early 10 $(filter-out --dedupe,$(DROP))

$(OUT)/scored.jsonl.zst: $(OUT)/real.jsonl.zst $(call settings,scored,ENGINE ENGINE_SHARE DROP)
	gamefilter --sample $(ENGINE_SHARE) $< | $(SCORE) --engine $(call quote,$(ENGINE)) --depth 1 -o $@

$(OUT)/scored.tensors.zst: $(OUT)/scored.jsonl.zst $(call settings,scored-tensors,EVAL_SCALE)
	pos2tensor --quiet --label eval --eval-scale $(EVAL_SCALE) $(DROP) -o $@ $<

# With no data at all, the first network learns what it takes for a greedy player to beat a random one.
FIRST := $(if $(NUMBERS),$(OUT)/round-0/best.safetensors,$(OUT)/value.safetensors)
$(FIRST): $(TENSORS) $(call settings,fit,TENSORS FIT)
	@mkdir -p $(@D)
	$(if $(TENSORS),,selfplay --engine greedy --opponent random --games 2000 | pos2tensor | \
		)valuefit $(FIT) --log $(OUT)/loss.tsv -o $@ $(TENSORS)

# A generation's data: games that the best network plays, and its scores for a part of the real games. The parts
# take turns, so that the window always holds each real game once.
OWN_PLAY := --option Hash=1 --resign-score 1500 --draw-score 10 --max-plies 240
$(OUT)/round-%/games.jsonl.zst: $$(call best_before,$$*) $(if $(UNSCORED_GAMES),$(OUT)/real.jsonl.zst) \
		$(call settings,generation,NODES GENERATION_GAMES WINDOW DROP)
	@mkdir -p $(@D)
	{ selfplay --model $< $(OWN_PLAY) --nodes $$((2 * $(NODES))) --games $(GENERATION_GAMES) --seed $$((1000 + $*)); \
		$(if $(UNSCORED_GAMES),gamefilter --shard $$((($* - 1) % $(WINDOW) + 1))/$(WINDOW) $(word 2,$^) | \
		$(SCORE) --model $< --nodes $(NODES);) } | gamecat -o $@

# Another engine's scores teach what the network's own cannot, so they count twice.
$(OUT)/round-%/new.safetensors: $$(call best_before,$$*) $(OUT)/round-%/games.jsonl.zst \
		$(call settings,generation-fit,GENERATION_FIT)
	pos2tensor --quiet --label eval $(DROP) \
		$$(seq $* -1 1 | sed -n '1,$(WINDOW)s|.*|$(OUT)/round-&/games.jsonl.zst|p') | \
		valuefit --init $< --seed $* $(GENERATION_FIT) --resume-if-same --log $(@D)/loss.tsv -o $@ $(TENSORS) $(TENSORS) -

$(OUT)/round-%/match.jsonl.zst: $(OUT)/round-%/new.safetensors $(call settings,generation-match,GENERATION_MATCH)
	selfplay --model $< --name new --opponent-model $(call best_before,$*) --opponent-name old $(OWN_PLAY) \
		--opponent-option Hash=1 --random-plies 4 --seed $* $(GENERATION_MATCH) -o $@

ifneq ($(NUMBERS),)
$(OUT)/value.safetensors: $(OUT)/round-$(GENERATIONS)/best.safetensors $(call settings,numbers,NUMBERS)
	cat $< $(into_target)
endif

# Without TEST_GAMES the test is on self-play from seed 0, which no part has.
$(OUT)/test.tensors.zst: $(or $(TEST_GAMES),$(OUT)/selfplay-0.jsonl.zst) \
		$(call settings,test-tensors,TEST_GAMES EVAL_SCALE DROP)
	@$(if $(TEST_GAMES),$(call need_evals,TEST_GAMES))
	pos2tensor --label eval $(DROP) -o $@ $(or $(call patterns,TEST_GAMES),--eval-scale $(EVAL_SCALE) $<)

$(OUT)/errors.tsv: $(OUT)/value.safetensors $(OUT)/test.tensors.zst
	valuepredict --model $< --clip 1000 $(OUT)/test.tensors.zst | predstats -o $@

# One network a label, from the same positions; each of the others then plays the one that learned evals.
RIVALS := progress result mate blend
label_options = $(if $(filter blend,$1),--label eval --blend 0.25,--label $1)

$(OUT)/label-%.safetensors: $(TENSORS) $(call settings,label-fit,TENSORS LABEL_FIT)
	valuefit $(call label_options,$*) $(LABEL_FIT) -o $@ $(TENSORS)

$(OUT)/match-%.jsonl.zst: $(OUT)/label-%.safetensors $(OUT)/label-eval.safetensors $(call settings,match,MATCH)
	selfplay --model $< --name $* --option Hash=1 \
		--opponent-model $(word 2,$^) --opponent-name eval --opponent-option Hash=1 $(MATCH) -o $@

$(OUT)/labels.tsv: $(RIVALS:%=$(OUT)/match-%.jsonl.zst)
	matchstats --format tsv $^ | cut -f 1,3-9 | sed '1s/match/label/; 1s/elo_//g; s/^match-//' $(into_target)
