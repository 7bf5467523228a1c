# Rounds in which a new model replaces the best only if their match shows a gain beyond chance. The pipeline sets NUMBERS,
# and makes round-0/best.safetensors, and each round's new.safetensors and match.jsonl.zst, in which the player "new" is that.

RESULTS := matchstats --quiet --player new
best_before = $(OUT)/round-$(word $1,0 $(NUMBERS))/best.safetensors

.SECONDARY:
.SECONDEXPANSION:

# The targets are named, as make uses no pattern rule twice in one chain.
$(NUMBERS:%=$(OUT)/round-%/best.safetensors): $(OUT)/round-%/best.safetensors: $(OUT)/round-%/match.jsonl.zst
	best=$(@D)/new.safetensors; $(RESULTS) --gate $< > /dev/null || { (($$? == 4)); best=$(call best_before,$*); }; \
		cat $$best $(into_target)

$(OUT)/rounds.tsv: $(NUMBERS:%=$(OUT)/round-%/match.jsonl.zst)
	$(RESULTS) --format rounds $^ -o $@

$(OUT)/rounds.svg: $(OUT)/rounds.tsv $(PIPELINES)/rounds/curve.gnuplot
	gnuplot -c $(word 2,$^) $< $(into_target)
