# Fits the network that rates puzzles; see puzzlefit(1).

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

OUTPUTS := puzzles.safetensors train.tsv

FIT_OPTIONS ?=

$(call need_files,PUZZLES)

all: $(OUT)/puzzles.safetensors

$(OUT)/puzzles.safetensors: $(PUZZLES)
	puzzlefit $(FIT_OPTIONS) --resume-if-same --log $(OUT)/train.tsv $(call patterns,PUZZLES) -o $@
