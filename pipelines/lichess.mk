# Streams a month of Lichess games through a filter and stops at LIMIT games; see plypipe-datasets(7).

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

MONTH ?=
LIMIT ?= 100000
FILTER ?=
MIRROR ?= https://database.lichess.org/standard

$(if $(shell [[ $(call quote,$(MONTH)) =~ ^[0-9]{4}-(0[1-9]|1[0-2])$$ ]] && echo valid),,\
	$(error MONTH is '$(MONTH)': give a year and a month, as in MONTH=2024-01))
$(if $(filter all,$(LIMIT)),,$(call need_number,LIMIT,1,999999999999))

KEPT := $(OUT)/games.jsonl.zst
all: $(KEPT)

# There is no --retry: it would start the stream again in the middle of the pipe. A filter that has enough closes
# the pipe, and curl then fails. Only the count tells that from a real fault.
$(KEPT): $(if $(wildcard $(KEPT)),$(if $(call tool,gamefilter --quiet --limit 1 $(KEPT)),,always))
	trap 'rm -f $@.part.zst $@.curl' EXIT; set +e; \
	curl --fail --silent --show-error --location --connect-timeout 60 --speed-limit 1 --speed-time 300 \
		--url $(call quote,$(MIRROR)/lichess_db_standard_rated_$(MONTH).pgn.zst) 2> $@.curl | \
		gamefilter $(FILTER) $(addprefix --limit ,$(LIMIT:all=)) -o $@.part.zst; \
	status=("$${PIPESTATUS[@]}"); games=$$( ((status[1] == 0)) && zstd -dc $@.part.zst | wc -l) || games=0; \
	if [[ $$games == 0 || ($${status[0]} != 0 && $$games != $(LIMIT)) ]]; then \
		cat $@.curl >&2; echo 'The download failed, or held no such game, so nothing was kept.' >&2; exit 1; \
	fi; \
	[[ $(LIMIT) == all || $$games == $(LIMIT) ]] || echo "The whole download holds only $$games such games." >&2; \
	mv $@.part.zst $@
