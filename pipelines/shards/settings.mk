# Where the shards of a pipeline run; see plypipe-datasets(7). Included after common.mk.

SHARDS ?= 8
HOSTS ?=
SSH ?= ssh -o BatchMode=yes -o ServerAliveInterval=30
SLURM ?= no
SLURM_OPTIONS ?=
RETRIES ?= 2

$(call need_number,SHARDS,1,1000000)
$(call need_number,RETRIES,0,1000000)
$(call need_choice,SLURM,yes no)
$(if $(and $(HOSTS),$(filter yes,$(SLURM))),$(error HOSTS and SLURM=yes exclude each other))

export OUT BIN SHARDS HOSTS SSH SLURM SLURM_OPTIONS RETRIES
