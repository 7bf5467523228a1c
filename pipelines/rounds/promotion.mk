# Rounds in which a new model replaces the best only if their match shows a gain beyond chance. The pipeline sets NUMBERS,
# and makes round-0/best, and each round's new and match.jsonl.zst, in which the player "new" is that.

# What follows a model's name in the file of its weights. If that begins with a slash, the model is a folder.
STORED ?= .safetensors
model_in = $(if $(filter /%,$(STORED)),$(patsubst %/,%,$(dir $1)),$1)
copy_model = $(if $(filter /%,$(STORED)),for file in $$(dirname $1)/*.json; do cat $$file > $(@D)/$${file##*/}; done; \
	cat $$(dirname $1)$(STORED),cat $1) $(into_target)

RESULTS := matchstats --quiet --player new
best_before = $(OUT)/round-$(word $1,0 $(NUMBERS))/best$(STORED)

.SECONDARY:
.SECONDEXPANSION:

# The targets are named, as make uses no pattern rule twice in one chain.
$(NUMBERS:%=$(OUT)/round-%/best$(STORED)): $(OUT)/round-%/best$(STORED): $(OUT)/round-%/match.jsonl.zst
	best=$(<D)/new$(STORED); $(RESULTS) --gate $< > /dev/null || { (($$? == 4)); best=$(call best_before,$*); }; \
		$(call copy_model,$$best)

$(OUT)/rounds.tsv: $(NUMBERS:%=$(OUT)/round-%/match.jsonl.zst)
	$(RESULTS) --format rounds $^ -o $@

$(OUT)/rounds.svg: $(OUT)/rounds.tsv $(PIPELINES)/rounds/curve.gnuplot
	gnuplot -c $(word 2,$^) $< $(into_target)
