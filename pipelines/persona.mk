# From one player's games to an engine that plays like them; see plypipe-persona(7).
#
#     make -f pipelines/persona.mk GAMES=games.pgn PLAYER=NAME

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

PLAYER ?=
BASE ?= human
FILTER ?=
FIT_OPTIONS ?=
SEED ?= 1

$(call need_files,GAMES)
$(call check_path,BASE)
$(if $(or $(value PLAYER),$(FILTER)),,$(error PLAYER is not set: add PLAYER=NAME to the command, \
	or FILTER=OPTIONS to learn a style))

TRAINING := --init $(BASE) $(if $(value PLAYER),--player $(call quote,$(value PLAYER))) --seed $(SEED) $(FIT_OPTIONS)

all: $(OUT)/engine $(OUT)/config.yml
	@cat $(OUT)/gain.txt
	@printf 'Engine command: %s\nFor lichess-bot: %s\n' $(call quote,$(abspath $(OUT)))/{engine,config.yml}

$(OUT)/games.jsonl.zst: $(GAMES) $(call settings,games,GAMES FILTER)
	gamefilter --dedupe $(FILTER) $(GAMES) -o $@

$(OUT)/model.safetensors: $(OUT)/games.jsonl.zst $(wildcard $(BASE)) $(call settings,fit,TRAINING)
	policyfit $(TRAINING) --log $(OUT)/loss.tsv $< -o $@ 2> $(OUT)/gain.txt || { cat $(OUT)/gain.txt >&2; exit 1; }

# GUIs and lichess-bot want a program that takes no arguments.
$(OUT)/engine: $(OUT)/model.safetensors
	printf '#!/usr/bin/env bash\nexec %q --model "$$(dirname "$$(realpath "$$0")")/model.safetensors"\n' \
		"$$(realpath "$$(command -v modeluci)")" > $@
	chmod +x $@

# It is written once, as its owner adds a token. A JSON string is a YAML one too.
$(OUT)/config.yml: | $(OUT)/engine
	folder=$$(jq --null-input --arg path $(call quote,$(abspath $(OUT))) '$$path'); \
		template=$$(< $(PIPELINES)/lichess-bot.yml); printf '%s\n' "$${template/FOLDER/"$$folder"}" > $@
