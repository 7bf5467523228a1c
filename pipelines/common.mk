# What every pipeline shares; see plypipe-pipelines(7). A pipeline begins with
#
#     include $(dir $(lastword $(MAKEFILE_LIST)))common.mk
#
# and names its default target `all`. It gets OUT, PIPELINES (this folder), the tools on its PATH, and:
#
#     OUTPUTS := *.tsv model/*        what it writes in OUT; set it first, and inputs among them are refused
#     $(call need_files,GAMES)        stops unless the variable names files that exist; expands patterns
#     $(call patterns,GAMES)          those files for a recipe, which could not hold thousands of names
#     $(call check_path,BOOK)         stops if the variable holds a path that make cannot handle
#     $(call settings,fit,K SIDE)     a prerequisite that is renewed when one of these variables changes,
#                                     or an input file that it names
#     COMMAND $(into_target)          writes the command's output so that the target is whole or absent
#     $(call quote,$(TEXT))           the text as one word of the shell
#     $(call unless_given,--seed,1)   the option and its value, unless FIT_OPTIONS has that option
#     $(call model_path,value)        the file or folder that a model's name means
#     $(call pipeline,knn,DIR) K=3    a recipe line that runs another pipeline; put + before it

# By its path, as there may be no PATH.
SHELL := $(firstword $(wildcard /bin/bash /usr/bin/bash /usr/local/bin/bash) bash)
.SHELLFLAGS := -euo pipefail -c
.DELETE_ON_ERROR:
.SUFFIXES:
.DEFAULT_GOAL := all
MAKEFLAGS += --no-builtin-rules --no-print-directory
.PHONY: all always

# In users' text a dollar sign is not make's. This comes first, as from make 4.4 each $(shell) expands what it exports.
$(foreach name,PLAYER TITLE,$(if $(value $(name)),$(eval override $(name) := $$(value $(name)))))

PIPELINES := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
OUT ?= runs/$(basename $(notdir $(firstword $(MAKEFILE_LIST))))

# A checkout has pipelines/ beside build/bin; an installation has share/plypipe/pipelines beside bin.
ifeq ($(origin BIN),undefined)
BIN := $(PIPELINES)/$(if $(wildcard $(PIPELINES)/../tools),../build/bin,../../../bin)
endif
# Engines are kept in folders that cron's PATH lacks. They stand in the order of a login shell's.
ENGINE_FOLDERS := /usr/local/bin:/usr/local/games:/usr/games
export PATH := $(if $(filter /%,$(firstword $(BIN))),,$(CURDIR)/)$(BIN):$(or $(PATH),/usr/bin:/bin):$(ENGINE_FOLDERS)

quote = '$(subst ','\'',$1)'
unless_given = $(if $(filter $1 $1=%,$(FIT_OPTIONS)),,$1 $2)
model_path = $(firstword $(if $(wildcard $1/config.json),$1) $(if $(wildcard $1/.),,$(wildcard $1)) \
	$(wildcard $(PIPELINES)/models/$1.safetensors $(PIPELINES)/models/$1) $1)
into_target = > $@.part && mv $@.part $@ || { rm -f $@.part; false; }

# Make or the shell would read these as syntax.
awkward_characters := : ; = % \ | & < > ( ) ' " ` $$ \#
awkward_in = $(strip $(foreach character,$(awkward_characters),$(findstring $(character),$1)))
refuse_awkward = $(if $(call awkward_in,$2),$(error $1: make cannot handle a path with \
	$(call awkward_in,$2) in it: '$2'. Rename it, or use a symbolic link))
refuse_spaces = $(if $(word 2,x$2x),$(error $1: make cannot handle a path with spaces: '$2'. \
	Rename it, or use a symbolic link))
check_path = $(call refuse_spaces,$1,$($1))$(call refuse_awkward,$1,$($1))$(call note_inputs,$1,$(wildcard $($1)))

# The real paths are compared, so no spelling or link hides a clash.
INPUTS :=
refuse_outputs = $(if $(strip $2),$(error $1: this pipeline would overwrite its input '$(firstword $2)'. \
	Move that file, or choose another OUT))
note_inputs = $(if $(filter-out OUT,$1),$(eval INPUTS += $2)$(call refuse_outputs,$1,\
	$(filter $(realpath $(wildcard $(OUTPUTS:%=$(OUT)/%))),$(realpath $2 $(2:%=%/model.safetensors)))))

# A list is split at spaces, so a path with spaces shows as pieces that do not exist.
need_file = $(if $(wildcard $2),,$(error $1: there is no file '$2'$(if $(word 2,$($1)), (make cannot \
	handle a path with spaces: rename it, or use a symbolic link))))
need_files = $(strip \
	$(if $($1),,$(error $1 is not set: add $1=FILE to the command)) \
	$(foreach path,$($1),$(call need_file,$1,$(path))) \
	$(call refuse_awkward,$1,$(wildcard $($1))) \
	$(eval $1.patterns := $$($1))$(eval override $1 := $$(wildcard $$($1)))$(if $(word 100,$($1)),$(eval unexport $1)) \
	$(foreach path,$($1),$(call need_file,$1,$(path))) \
	$(call note_inputs,$1,$($1)))
patterns = $(if $(word 100,$($1)),$(or $($1.patterns),$($1)),$($1))

$(if $(strip $(OUT)),,$(error OUT is empty: name a folder for the results))
$(call check_path,OUT)
# The shell does not expand the tilde in OUT=~/runs when it is dash, as under cron.
override OUT := $(patsubst ~/%,$(HOME)/%,$(OUT))

# The stamp holds the values. It is compared now but written by a rule, so `make -n` changes nothing. Writing
# it also makes the folder OUT. An input may be replaced by an older file, so beside the stamp lies a checksum
# of the inputs, which is taken again whenever their sizes or times have changed.
settings = $(eval $(call settings_rule,$(OUT)/.settings/$1,$2,$(strip $(call inputs_in,$2))))$(OUT)/.settings/$1
settings_text = $(strip $(foreach name,$1,$(name)=$(call patterns,$(name))))
inputs_in = $(foreach name,$1,$(if $(word 100,$($(name))),$($(name).patterns),\
	$(filter $(INPUTS),$(subst ', ,$($(name))))))
list_files = find -L $(subst {,\{,$1) -maxdepth 1 -type f -printf '$2\n' | LC_ALL=C sort
files_state = $(call list_files,$1,%p %s %T@) | cksum
differ = $(subst x$1,,x$2)$(subst x$2,,x$1)
define settings_rule
ifndef has_rule_$1
has_rule_$1 := yes
$1: $(if $(call differ,$(strip $(file < $1)),$(call settings_text,$2)),always) $(if $3,$1.inputs)
	@mkdir -p $$(@D)
	@printf '%s\n' $$(call quote,$$(call settings_text,$2)) > $$@
$1.inputs: $(if $3,$(if $(call differ,$(strip $(file < $1.state)),$(shell $(call files_state,$3))),always))
	@mkdir -p $$(@D)
	@state=$$$$($(call files_state,$3)); sum=$$$$($(call list_files,$3,%p) | xargs -d '\n' cat | cksum); \
		if [[ ! -e $$@ ]]; then echo "$$$$sum" > $$@.part && touch -d 1980-01-01 $$@.part && mv $$@.part $$@; \
		elif [[ $$$$(< $$@) != "$$$$sum" ]]; then echo "$$$$sum" $$(into_target); fi; \
		echo "$$$$state" > $1.state
endif
endef

# Make accepts any variable, so a misspelt one would be passed over in silence.
GIVEN := $(foreach name,$(.VARIABLES),$(if $(filter command,$(origin $(name))),$(name)))
$(foreach slip,$(if $(and $(strip $(GIVEN)),$(wildcard $(PIPELINES)/near-names.awk)),\
	$(shell awk -v given=$(call quote,$(GIVEN)) -f $(PIPELINES)/near-names.awk \
	$(firstword $(MAKEFILE_LIST)) $(wildcard $(PIPELINES)/*.mk $(PIPELINES)/*/*.mk))),\
	$(warning $(subst :, is not one of our variables; did you mean ,$(slip))?))

pipeline = $(MAKE) -f $(PIPELINES)/$1.mk OUT=$2

$(OUT):
	@mkdir -p $@
