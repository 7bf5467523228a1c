# What every pipeline shares. A pipeline includes this first, and names its default target `all`. It gets OUT,
# PIPELINES (this folder), the tools on its PATH, and the functions that plypipe-pipelines(7) lists.

# By its path, as there may be no PATH.
BASH := $(firstword $(wildcard /bin/bash /usr/bin/bash /usr/local/bin/bash) bash)
SHELL := $(BASH)
.SHELLFLAGS := -euo pipefail -c
.DELETE_ON_ERROR:
.SUFFIXES:
.DEFAULT_GOAL := all
make_flag := $(firstword -$(MAKEFLAGS))
MAKEFLAGS += --no-builtin-rules --no-print-directory
.PHONY: all always

# In users' text a dollar sign is not make's. This comes first, as from make 4.4 each $(shell) expands what it exports.
$(foreach name,PLAYER TITLE,$(if $(value $(name)),$(eval override $(name) := $$(value $(name)))))

PIPELINES := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
OUT ?= runs/$(basename $(notdir $(firstword $(MAKEFILE_LIST))))
# A checkout has pipelines/ beside build/bin; an installation has share/plypipe/pipelines beside bin.
BIN ?= $(PIPELINES)/$(if $(wildcard $(PIPELINES)/../tools),../build/bin,../../../bin)
# Engines are kept in folders that cron's PATH lacks. They stand in the order of a login shell's.
export PATH := $(if $(filter /%,$(firstword $(BIN))),,$(CURDIR)/)$(BIN):$(or $(PATH),/usr/bin:/bin):/usr/local/bin:/usr/local/games:/usr/games

quote = '$(subst ','\'',$1)'
quote_each = $(foreach word,$1,$(call quote,$(word)))
unless_given = $(if $(filter $1 $1=%,$(FIT_OPTIONS)),,$1 $2)
fit_options = $(foreach option,$1,$(call unless_given,$(firstword $(subst =, ,$(option))),$(lastword $(subst =, ,$(option))))) $(FIT_OPTIONS)
into_target = > $@.part && mv $@.part $@ || { rm -f $@.part; false; }
pipeline = $(MAKE) -f $(PIPELINES)/$1.mk OUT=$2
settings = $(eval $(OUT)/.settings/$1: names += $2)$(eval $(OUT)/.settings/$1: $$(filter $$(INPUTS),$(2:%=$$(%))))$(OUT)/.settings/$1

# has_games N,ARGUMENTS: a condition, that gamefilter finds so many. unseen FILES,OTHERS: the games that OTHERS lack.
has_games = { found=$$(gamefilter --quiet --limit $1 $2 | wc -l) || exit; ((found == $1)); }
unseen = $(if $(strip $2),gamecat --quiet $2 | gamefilter --not-in - --not-in-by moves,gamecat) $1
# files_in NAME: the files that a variable of options names, as in --model 'exec:python3 mine.py'.
files_in = $(foreach path,$(wildcard $(subst =, ,$(subst :, ,$(subst ', ,$(subst ", ,$($1)))))),$(if $(wildcard $(path)/.),,$(path)))
# What a command prints, with the tools at hand. ask NAME,COMMAND stops if it fails.
tool = $(shell export PATH=$(call quote,$(PATH)); $1)
ask = $(foreach word,$(call tool,$2 || echo :failed),$(if $(filter :failed,$(word)),$(error $1 cannot be used),$(word)))

need_choice = $(if $(and $(filter $2,$($1)),$(filter 1,$(words $($1)))),,$(error $1 must be one of: $2; not '$($1)'))
need_number = $(if $(shell n=$(call quote,$($1)); [[ $$n =~ ^(0|[1-9][0-9]{0,14})$$ ]] && ((n >= $2 && n <= $3)) && echo fits),,\
	$(error $1 must be a whole number from $2 to $3, not '$($1)'))

# Make or the shell would read these as syntax.
awkward_characters := : ; = % \ | & < > ( ) ' " ` $$ \#
awkward_in = $(strip $(foreach character,$(awkward_characters) $2,$(findstring $(character),$1)))
refuse_awkward = $(if $(call awkward_in,$2,$3),$(error $1: make cannot handle a path with \
	$(call awkward_in,$2,$3) in it: '$2'. Rename it, or use a symbolic link))
check_path = $(if $(word 2,x$($1)x),$(error $1: make cannot handle a path with spaces: '$($1)'. Rename it, or use a \
	symbolic link))$(call refuse_awkward,$1,$($1),{ })$(if $(filter-out OUT,$1),$(call note_inputs,$1,$(wildcard $($1))))

# The real paths are compared, so no spelling or link hides a clash.
INPUTS :=
note_inputs = $(eval INPUTS += $2)$(foreach path,$(filter $(realpath $(wildcard $(OUTPUTS:%=$(OUT)/%))),$(realpath $2)),\
	$(error $1: this pipeline would overwrite its input '$(path)'. Move that file, or choose another OUT))

# A list is split at spaces, so a path with spaces shows as pieces that do not exist.
need_each = $(foreach path,$($1),$(if $(wildcard $(path)),,$(error $1: there is no file '$(path)'$(if $(word 2,$($1)), (make \
	cannot handle a path with spaces: rename it, or use a symbolic link)))))
need_files = $(strip $(if $($1),,$(error $1 is not set: add $1=FILE to the command)) \
	$(call need_each,$1) $(call refuse_awkward,$1,$(wildcard $($1))) \
	$(eval $1.patterns := $$($1))$(eval override $1 := $$(wildcard $$($1)))$(if $(word 100,$($1)),$(eval unexport $1)) \
	$(call need_each,$1) $(call note_inputs,$1,$($1)))
optional_files = $(strip $(foreach name,$1,$(if $($(name)),$(call need_files,$(name)))))
patterns = $(subst {,\{,$(patsubst -%,./-%,$(if $(word 100,$($1)),$(or $($1.patterns),$($1)),$($1))))

about_model = modeluci --model $(call quote,$1) $2
model_path = $(or $(call tool,$(call about_model,$1,path) 2> /dev/null),$1)
need_model = $(strip $(if $(filter exec:%,$(firstword $($1))),,$(call check_path,$1)) \
	$(foreach fact,kind files,$(eval $1.$(fact) := $$(call ask,$1,$$(call about_model,$$($1),$(fact))))) \
	$(if $(filter $(or $2,%),$($1.kind)),,$(error $1 is a model of the kind '$($1.kind)', and this pipeline takes: $2)) \
	$(call refuse_awkward,$1,$($1.files)) $(call note_inputs,$1,$($1.files)))

$(if $(strip $(OUT)),,$(error OUT is empty: name a folder for the results))
$(call check_path,OUT)
$(if $(filter -%,$(OUT:./%=%)),$(error OUT: a folder whose name begins with a dash needs its whole path))
# As make spells its targets. The shell does not expand the tilde in OUT=~/runs when it is dash, as under cron.
override OUT := $(patsubst ./%,%,$(patsubst ~/%,$(HOME)/%,$(OUT:%/=%)))

$(OUT)/.settings/%:
	@printf '%s\n' $(call quote,$(foreach name,$(sort $(names)),$(name)=$(call patterns,$(name)))) > $@
$(OUT):
	@mkdir -p $@

# Make would miss a changed command, or an input that is replaced by an older file. So each run begins with a dry
# run of every step, in which pipesteps(1) finds those changes. SHELL is expanded for each command, and so can label it.
ifdef DRY_RUN_FOR_PIPESTEPS
override SHELL = $(if $@,$(info @step $@ $^)$(info @inputs $(filter-out $(OUT)/%,$^) $(filter $(INPUTS),$^))true,$(BASH))
else
dry_run = MAKEFLAGS=$(call quote,-- $(MAKEOVERRIDES)) $(MAKE) -snB -f $(firstword $(MAKEFILE_LIST)) \
	DRY_RUN_FOR_PIPESTEPS=1 $(call quote_each,$(MAKECMDGOALS))
only_looks := $(findstring n,$(make_flag))$(findstring q,$(make_flag))$(if $(filter-out $(READ_ONLY_GOALS),$(or $(MAKECMDGOALS),all)),,yes)
has_lock := $(MAKE_RESTARTS)$(findstring :$(abspath $(OUT)):,$(PLYPIPE_LOCKED))
export PLYPIPE_LOCKED := $(PLYPIPE_LOCKED):$(abspath $(OUT)):
OUTDATED := $(call tool,{ $(dry_run) 2> /dev/null && echo @end || true; } | pipesteps --out $(OUT) --pipelines $(PIPELINES) \
	$(if $(only_looks),--dry-run,$(if $(has_lock),,--lock $$PPID)) $(firstword $(MAKEFILE_LIST)) $(wildcard $(PIPELINES)/*.mk \
	$(PIPELINES)/*/*.mk) $(foreach name,$(.VARIABLES),$(if $(filter command,$(origin $(name))),--given=$(call quote,$(name)))) || echo :$$?)
ifeq ($(OUTDATED),:3)
# If the cause lies in the rest of the makefile, make meets it first.
.SECONDEXPANSION:
$(or $(MAKECMDGOALS),all): $$(error $$(call tool,$$(dry_run) 2>&1 > /dev/null | tail -n 1))
else ifneq ($(filter :%,$(OUTDATED)),)
$(error $(if $(filter :127,$(OUTDATED)),the tools are neither in BIN=$(BIN) nor on PATH,nothing was done))
else
$(OUTDATED): .EXTRA_PREREQS := always
endif

# Each command shares the lock, in case make is killed. A step says its name, or with V=1 its commands.
announce = $(if $(or $(filter 1,$(V)),$(only_looks),$(findstring s,$(make_flag)),$($@.said)),,\
	$(eval $@.said := yes)$(foreach file,$(filter-out $(OUT)/.%,$(filter $(OUT)/%,$@)),$(info making $(file))))
SHELL = $(if $(and $@,$(realpath $(OUT)/.lock)),$(strip $(announce) flock -sF $(OUT)/.lock) )$(BASH)
$(if $(filter 1,$(V)),,.SILENT):
endif
