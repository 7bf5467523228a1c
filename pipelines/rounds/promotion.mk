# Rounds in which a new model replaces the best only if it wins their match. The pipeline sets NUMBERS, and makes
# round-0/best.safetensors, and each round's new.safetensors and match.jsonl.zst, in which the player "new" is that.

RESULTS := matchstats --quiet --format tsv --player new
best_before = $(OUT)/round-$(word $1,0 $(NUMBERS))/best.safetensors

.SECONDARY:
.SECONDEXPANSION:

$(OUT)/round-%/best.safetensors: $(OUT)/round-%/match.jsonl.zst
	read -r _ _ wins _ losses _ < <($(RESULTS) $< | tail -n 1); \
		if ((wins > losses)); then cat $(@D)/new.safetensors; else cat $(call best_before,$*); fi $(into_target)

$(OUT)/rounds.tsv: $(NUMBERS:%=$(OUT)/round-%/match.jsonl.zst) $(call settings,numbers,NUMBERS)
	$(RESULTS) $(filter %.zst,$^) | \
		awk -v OFS='\t' 'NR == 1 { $$1 = "round"; NF = 9; print $$0, "promoted", "total_elo"; next } \
			{ $$1 = NR - 1; NF = 9; won = $$3 > $$5; print $$0, (won ? "yes" : "no"), (total += won ? $$7 : 0) }' \
			FS='\t' $(into_target)

$(OUT)/rounds.svg: $(OUT)/rounds.tsv $(PIPELINES)/rounds/curve.gnuplot
	gnuplot -c $(word 2,$^) $< $(into_target)
