# A pseudoword for each of 1,000 English words, spread evenly over the lexicon.

STUDIES += pseudowords
.PHONY: pseudowords
pseudowords: $(VENV)/ready data
	@mkdir -p build/pseudowords
	pt-read --from cmudict --first-variant --only $(DATA)/en-wl/wordlist/alt12dicts/2of4brif.txt \
	  $(DATA)/cmusphinx/cmudict/cmudict.dict > build/pseudowords/lexicon.tsv
	awk 'NR == 1 || NR % 42 == 0 && n++ < 1000' build/pseudowords/lexicon.tsv > build/pseudowords/words.tsv
	pt-learn --model loglinear build/pseudowords/lexicon.tsv > build/pseudowords/loglinear.tsv
	pt-gen build/pseudowords/loglinear.tsv --like build/pseudowords/words.tsv \
	  --exclude build/pseudowords/lexicon.tsv > build/pseudowords/matches.tsv
	$(VENV)/bin/python tests/studies/pseudowords.py build/pseudowords/{lexicon,matches}.tsv | $(COMPARE) pseudowords
