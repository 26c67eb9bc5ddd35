# MaxEnt by gain on English: learn from nine tenths of the words, and predict every tenth.

STUDIES += gain
.PHONY: gain

gain: $(VENV)/ready data
	@mkdir -p build/gain
	pt-read --from cmudict --first-variant --strip stress --only $(DATA)/en-wl/wordlist/alt12dicts/2of4brif.txt \
	  $(DATA)/cmusphinx/cmudict/cmudict.dict > build/gain/words.tsv
	awk 'NR == 1 || NR % 10 != 1' build/gain/words.tsv > build/gain/train.tsv
	awk 'NR % 10 == 1' build/gain/words.tsv > build/gain/test.tsv
	for n in 100 200 300; do \
	  pt-learn --model maxent --search gain -k 3 --max-constraints $$n build/gain/train.tsv > build/gain/$$n.tsv; \
	done
	pt-learn --model maxent --search gain -k 3 build/gain/train.tsv > build/gain/uncapped.tsv
	grep -c '^all' build/gain/{100,200,300,uncapped}.tsv
	pt-score --logp build/gain/{100,200,300,uncapped}.tsv -i build/gain/test.tsv | pt-eval | $(COMPARE) gain
