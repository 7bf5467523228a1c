# What every pipeline shares; see plypipe-pipelines(7). A pipeline begins with
#
#     include $(dir $(lastword $(MAKEFILE_LIST)))common.mk
#
# and names its default target `all`. It gets OUT, PIPELINES (this folder), the tools on its PATH, and:
#
#     $(call need_files,GAMES)        stops unless the variable names files that exist; expands patterns
#     $(call check_path,BOOK)         stops if the variable holds a path that make cannot handle
#     $(call settings,fit,K SIDE)     a prerequisite that is renewed when one of these variables changes
#     $(call quote,$(TEXT))           the text as one word of the shell
#     $(call unless_given,--seed,1)   the option and its value, unless FIT_OPTIONS has that option
#     $(call pipeline,knn,DIR) K=3    a recipe line that runs another pipeline; put + before it

SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DELETE_ON_ERROR:
.SUFFIXES:
.DEFAULT_GOAL := all
MAKEFLAGS += --no-builtin-rules --no-print-directory
.PHONY: all always

PIPELINES := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
OUT ?= runs/$(basename $(notdir $(firstword $(MAKEFILE_LIST))))

# A checkout has pipelines/ beside build/bin; an installation has share/plypipe/pipelines beside bin.
ifeq ($(origin BIN),undefined)
BIN := $(PIPELINES)/$(if $(wildcard $(PIPELINES)/../tools),../build/bin,../../../bin)
endif
# Debian keeps engines in /usr/games, which cron's PATH lacks.
export PATH := $(if $(filter /%,$(firstword $(BIN))),,$(CURDIR)/)$(BIN):$(or $(PATH),/usr/bin:/bin):/usr/games

quote = '$(subst ','\'',$1)'
unless_given = $(if $(filter $1 $1=%,$(FIT_OPTIONS)),,$1 $2)

# Make or the shell would read these as syntax.
awkward_characters := : ; = % \ | & < > ( ) ' " ` $$ \#
awkward_in = $(strip $(foreach character,$(awkward_characters),$(findstring $(character),$1)))
refuse_awkward = $(if $(call awkward_in,$2),$(error $1: make cannot handle a path with \
	$(call awkward_in,$2) in it: '$2'. Rename it, or use a symbolic link))
refuse_spaces = $(if $(word 2,x$2x),$(error $1: make cannot handle a path with spaces: '$2'. \
	Rename it, or use a symbolic link))
check_path = $(call refuse_spaces,$1,$($1))$(call refuse_awkward,$1,$($1))

# A list is split at spaces, so a path with spaces shows as pieces that do not exist.
need_file = $(if $(wildcard $2),,$(error $1: there is no file '$2'$(if $(word 2,$($1)), (make cannot \
	handle a path with spaces: rename it, or use a symbolic link))))
need_files = $(strip \
	$(if $($1),,$(error $1 is not set: add $1=FILE to the command)) \
	$(foreach path,$($1),$(call need_file,$1,$(path))) \
	$(call refuse_awkward,$1,$(wildcard $($1))) \
	$(eval override $1 := $$(wildcard $$($1))) \
	$(foreach path,$($1),$(call need_file,$1,$(path))))

$(if $(strip $(OUT)),,$(error OUT is empty: name a folder for the results))
$(call check_path,OUT)
# The shell does not expand the tilde in OUT=~/runs when it is dash, as under cron.
override OUT := $(patsubst ~/%,$(HOME)/%,$(OUT))

# The stamp holds the values. It is compared now but written by a rule, so `make -n` changes nothing.
# Writing it also makes the folder OUT.
settings = $(eval $(call settings_rule,$(OUT)/.settings/$1,$2))$(OUT)/.settings/$1
settings_text = $(strip $(foreach name,$1,$(name)=$($(name))))
differ = $(subst x$1,,x$2)$(subst x$2,,x$1)
define settings_rule
ifndef has_rule_$1
has_rule_$1 := yes
$1: $(if $(call differ,$(strip $(file < $1)),$(call settings_text,$2)),always)
	@mkdir -p $$(@D)
	@printf '%s\n' $$(call quote,$$(call settings_text,$2)) > $$@
endif
endef

pipeline = $(MAKE) -f $(PIPELINES)/$1.mk OUT=$2

$(OUT):
	@mkdir -p $@
