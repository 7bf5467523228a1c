# Splits games, fits the rating model, predicts the held-out games and scores them; see plypipe-pipelines(7).

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

OUTPUTS := train.jsonl.zst test.jsonl.zst knn.safetensors predictions.tsv scores.tsv

FILTER ?=
SPLIT_BY ?= game
TEST_SHARE ?= 0.2
SEED ?= 1
SIDE ?= white
K ?=
ESTIMATOR ?=
TUNE ?= yes

$(call need_files,GAMES)
$(call need_choice,TUNE,yes no)

all: $(OUT)/scores.tsv

$(OUT)/train.jsonl.zst $(OUT)/test.jsonl.zst: $(OUT)/%.jsonl.zst: $(GAMES)
	gamefilter $(FILTER) --split $* --split-by $(SPLIT_BY) --test-share $(TEST_SHARE) --seed $(SEED) $(call patterns,GAMES) -o $@

$(OUT)/knn.safetensors: $(OUT)/train.jsonl.zst
	knnfit --side $(SIDE) $(K:%=--k %) $(ESTIMATOR:%=--estimator %) $(if $(filter yes,$(TUNE)),--tune --seed $(SEED)) $< -o $@

$(OUT)/predictions.tsv: $(OUT)/knn.safetensors $(OUT)/test.jsonl.zst
	knnpredict --model $^ -o $@

$(OUT)/scores.tsv: $(OUT)/predictions.tsv
	predstats $< -o $@
