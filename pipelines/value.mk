# Trains the value network, and matches one network a label; see plypipe-value(7).
#
#     make -f pipelines/value.mk [network] [labels] [GAMES=FILES] [OUT=DIR]

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

OUTPUTS := selfplay-*.jsonl.zst match-*.jsonl.zst *.tensors.zst value.safetensors label-*.safetensors \
	loss.tsv errors.tsv labels.tsv

DATA ?=
GAMES ?= $(if $(DATA),$(wildcard $(DATA)/lichess-train.pgn.zst))
TEST_GAMES ?= $(if $(DATA),$(wildcard $(DATA)/lichess-valid.pgn.zst))

ENGINE ?= stockfish
PARTS ?= $(if $(GAMES),5,30)
PART_GAMES ?= 2500
PLAY ?= --depth 3 --option Hash=1 --resign-score 1000 --draw-score 10 --draw-after 40 --max-plies 240
# Brings Stockfish 15.1's shallow scores to the scale of the evals in Lichess games of 2022.
EVAL_SCALE ?= 1.8

DROP ?= --drop-checks --drop-captures --drop-hanging --dedupe
FIT ?= --batch 4096 --blend 0.1 --epochs 10 --weight-decay 0.3 --test-share 0.01 --threads 1

LABEL_FIT ?= --batch 4096 --hidden 64 --epochs 2 --threads 1
MATCH ?= --games 200 --nodes 1000 --random-plies 4 --max-plies 300

$(if $(GAMES),$(call need_files,GAMES))
$(if $(TEST_GAMES),$(call need_files,TEST_GAMES))

TENSORS := $(if $(GAMES),$(OUT)/games.tensors.zst) $(if $(filter-out 0,$(PARTS)),$(OUT)/selfplay.tensors.zst)
$(if $(strip $(TENSORS)),,$(error there is nothing to learn from: set GAMES or PARTS))

.PHONY: network labels
.SECONDARY:
all: network labels
network: $(OUT)/value.safetensors $(OUT)/errors.tsv
labels: $(OUT)/labels.tsv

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

$(OUT)/value.safetensors: $(TENSORS) $(call settings,fit,TENSORS FIT)
	valuefit $(FIT) --log $(OUT)/loss.tsv -o $@ $(TENSORS)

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
