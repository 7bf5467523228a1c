# One page of plots about sets of games, and about the results that OUT holds; see plypipe-pipelines(7).
#
#     make -f pipelines/report.mk GAMES='online.pgn masters=a.pgn masters=b.pgn' OUT=DIR

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

OUTPUTS := report.html sets/*/* plots/*

TITLE ?= Chess games
SAMPLE ?= 25000
KNN ?= yes
MAPS ?= yes
OPENINGS ?= $(wildcard /usr/share/pgn-extract/eco.pgn)

$(if $(GAMES),,$(call need_files,GAMES))
$(foreach name,KNN MAPS,$(if $(filter yes no,$($(name))),,$(error $(name) is '$($(name))', not yes or no)))
$(if $(shell [[ $(call quote,$(SAMPLE)) =~ ^[1-9][0-9]{0,11}$$ ]] && echo fine),,\
	$(error SAMPLE is '$(SAMPLE)', not a number of games))

# Each word of GAMES is FILES or NAME=FILES. ENTRIES has a word NAME=FILE for each file.
name_in = $(if $(findstring =,$1),$(firstword $(subst =, ,$1)))
files_in = $(patsubst $(call name_in,$1)=%,%,$1)
PATTERNS := $(foreach entry,$(GAMES),$(call files_in,$(entry)))
$(foreach path,$(PATTERNS) $(wildcard $(PATTERNS)),$(call need_file,GAMES,$(path)))
$(call refuse_awkward,GAMES,$(wildcard $(PATTERNS)) $(foreach entry,$(GAMES),$(call name_in,$(entry))))
$(call note_inputs,GAMES,$(wildcard $(PATTERNS) $(OPENINGS)))

# A file is named without its folder and its endings, unless another would then have the same name.
short_name = $(or $(basename $(patsubst %.zst,%,$(patsubst %.gz,%,$(patsubst %.bz2,%,$(notdir $1))))),games)
SHORT_NAMES := $(foreach file,$(sort $(wildcard $(filter $(PATTERNS),$(GAMES)))),$(call short_name,$(file)))
file_name = $(if $(word 2,$(filter $(call short_name,$1),$(SHORT_NAMES))),$1,$(call short_name,$1))
# So many files could be neither plotted apart nor listed in a recipe, so their patterns stay whole.
ifeq ($(word 100,$(wildcard $(PATTERNS))),)
ENTRIES := $(foreach entry,$(GAMES),$(foreach file,$(wildcard $(call files_in,$(entry))),\
	$(or $(call name_in,$(entry)),$(call file_name,$(file)))=$(file)))
files_of = $(foreach file,$(FILES_$1),$(call quote,$(file)))
else
ENTRIES := $(foreach entry,$(GAMES),$(or $(call name_in,$(entry)),games)=$(call files_in,$(entry)))
files_of = $(call patterns,FILES_$1)
endif

unique = $(if $(word 2,$(sort $1)),$(if $(filter $(words $1),$(words $(sort $1))),$1,\
	$(firstword $1) $(call unique,$(filter-out $(firstword $1),$1))),$(sort $1))
NAMES := $(call unique,$(foreach entry,$(ENTRIES),$(call name_in,$(entry))))
# A dataset's folder: its name, without what make, the shell or the file system would read as syntax.
unsafe := / . * ? [ ] { } ~ ! ,
without = $(if $1,$(call without,$(wordlist 2,99,$1),$(subst $(firstword $1),_,$2)),$2)
folder_of = $(OUT)/sets/$(call without,$(unsafe),$1)
FOLDERS := $(foreach name,$(NAMES),$(call folder_of,$(name)))
$(if $(filter-out $(words $(FOLDERS)),$(words $(sort $(FOLDERS)))),\
	$(error GAMES: two of these names differ only in punctuation: $(NAMES). Name the files with NAME=FILE))

STATS := totals,ratings,colors,gaps,speeds,lengths,first-moves,openings,endings,years,players,time-controls
TABLES := stats $(if $(filter yes,$(KNN)),knn) $(if $(filter yes,$(MAPS)),moves games)

all: $(OUT)/report.html

# The folder's variable holds the dataset's files, and its stamp notices when they are others.
define dataset
FILES_$(notdir $2) := $$(call unique,$$(patsubst $$($1)=%,%,$$(filter $$($1)=%,$$(ENTRIES))))
FILES_$(notdir $2).patterns := $$(FILES_$(notdir $2))
FILES_$(notdir $2) := $$(wildcard $$(FILES_$(notdir $2)))
$2/stats.tsv: $$(FILES_$(notdir $2)) $$(OPENINGS) $$(call settings,report-$(notdir $2),FILES_$(notdir $2) OPENINGS STATS)
endef
$(foreach name,$(NAMES),$(eval $(call dataset,name,$(call folder_of,$(name)))))

$(FOLDERS:%=%/stats.tsv): $(OUT)/sets/%/stats.tsv:
	@mkdir -p $(@D)
	gamestats --table $(STATS) $(if $(OPENINGS),--openings $(call quote,$(OPENINGS))) -o $@ -- $(call files_of,$*)

# The models see a sample, so that they take the same time for any number of games.
$(FOLDERS:%=%/sample.jsonl.zst): $(OUT)/sets/%/sample.jsonl.zst: $(OUT)/sets/%/stats.tsv \
		$(call settings,report-sample.size,SAMPLE)
	gamefilter --quiet --seed 2 -o $@ --sample $(SAMPLE_SHARE) -- $(call files_of,$*)

SAMPLE_SHARE = $$(LC_ALL=C awk '$$1 == "totals" && $$3 == "games" { print ($$4 > $(SAMPLE) ? $(SAMPLE) / $$4 : 1) }' $<)

# A step that the games cannot feed leaves a header alone, and the page says what is lacking.
rated = gamefilter --elo 1: --split $1 $<

$(FOLDERS:%=%/knn.tsv): %/knn.tsv: %/sample.jsonl.zst
	if (($$($(call rated,train) --limit 10 | wc -l) == 10)) && [[ $$($(call rated,test) --limit 1) ]]; then \
		$(call rated,train) | knnfit --quiet --tune | knnpredict --model - <($(call rated,test)) | predstats -o $@; \
	else printf 'by\tgroup\tmetric\tpredictor\tvalue\tlow\thigh\tn\n' $(into_target); fi

$(FOLDERS:%=%/tokens.txt): %/tokens.txt: %/sample.jsonl.zst
	gamefilter --set-up exclude --chess960 exclude --plies 2: $< | pgn2tokens --quiet --notation san -o $@

# A move needs five uses to get a vector, and a hundred games hold a first move that often.
$(FOLDERS:%=%/moves.vec): %/moves.vec: %/tokens.txt
	if (($$(wc -l < $<) >= 100)); then movevec --quiet --dimensions 32 --threads 1 $< -o $@; else : $(into_target); fi

$(FOLDERS:%=%/moves.tsv): %/moves.tsv: %/moves.vec
	if [[ -s $< ]]; then movevec --model $< --project moves -o $@; else printf 'move\tx\ty\n' $(into_target); fi

$(FOLDERS:%=%/games.tsv): %/games.tsv: %/moves.vec %/tokens.txt
	if [[ -s $< ]]; then movevec --model $^ --project games --plies 12 -o $@; \
	else printf 'game\tx\ty\tplies\topening\n' $(into_target); fi

# Changes when a file that may hold results does.
RESULTS_STATE := $(shell { cd -- $(OUT) && find . \( -path ./sets -o -path ./plots \) -prune -o \
	\( -name '*.tsv' -o -name '*.txt' \) -printf '%p %s %T@\n'; } 2> /dev/null | LC_ALL=C sort | cksum)

$(OUT)/report.html: $(foreach folder,$(FOLDERS),$(TABLES:%=$(folder)/%.tsv)) \
		$(call settings,report,NAMES TABLES TITLE RESULTS_STATE)
	gamereport --title $(call quote,$(TITLE)) --results $(OUT) --plots $(OUT)/plots -o $@ -- $(foreach name,$(NAMES),\
		$(foreach table,$(TABLES),$(call quote,$(name)=$(call folder_of,$(name))/$(table).tsv)))
