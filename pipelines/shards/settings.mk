# Where the shards of a pipeline run; see plypipe-datasets(7). Included after common.mk.

HOSTS ?=
SSH ?= ssh -o BatchMode=yes -o ServerAliveInterval=30
SLURM ?= no
SLURM_OPTIONS ?=
RETRIES ?= 2

$(if $(filter-out yes no,$(SLURM)),$(error SLURM must be yes or no))
$(if $(and $(HOSTS),$(filter yes,$(SLURM))),$(error HOSTS and SLURM=yes exclude each other))

export OUT BIN HOSTS SSH SLURM SLURM_OPTIONS RETRIES
