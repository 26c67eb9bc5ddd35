# Dai (2025): English onsets, Polish onsets and Turkish vowels.

ENGLISH_ONSETS := $(DAI)/english/EnglishLearningData.txt
POLISH_ONSETS := $(DAI)/polish/PolsihLearningData.txt
TELL := $(DAI)/turkish/TurkishLearningData.txt

english:
	@mkdir -p build/english
	pt-learn --theta-max 0.1 $(ENGLISH_ONSETS) > build/english/filter.tsv
	pt-learn --model attested --no-edges $(ENGLISH_ONSETS) > build/english/attested.tsv
	pt-tier onset --form phono_cmu $(DAI)/english/EnglishJudgment.csv \
	  | pt-score --on tier:onset build/english/{filter,attested}.tsv > build/english/scored.tsv
	@python tests/studies/onsets.py $(ENGLISH_ONSETS) tier:onset likert_rating < build/english/scored.tsv
	pt-eval --gold likert_rating --by tier:onset build/english/scored.tsv | $(COMPARE) english

polish:
	@mkdir -p build/polish
	pt-learn --theta-max 0.1 $(POLISH_ONSETS) > build/polish/filter.tsv
	pt-learn --model attested --no-edges $(POLISH_ONSETS) > build/polish/attested.tsv
	pt-score build/polish/{filter,attested}.tsv < $(DAI)/polish/PolishTestingData.txt > build/polish/scored.tsv
	@python tests/studies/onsets.py $(POLISH_ONSETS) form col5 < build/polish/scored.tsv
	pt-eval --gold 5 --by form build/polish/scored.tsv | $(COMPARE) polish

# `paper` has the settings behind Dai's table; phonotools-results(7) says why they are no default.
TURKISH_GRAMMARS := build/turkish/{paper,short,default,initial,merged,attested}.tsv
turkish:
	@mkdir -p build/turkish
	pt-tier '[+syll,-long]' $(TELL) | pt-learn --theta-max 0.5 --ban-weight 3 > build/turkish/paper.tsv
	pt-tier '[+syll,-long]' $(TELL) | pt-learn --theta-max 0.5 > build/turkish/short.tsv
	pt-tier vowels $(TELL) | pt-learn --theta-max 0.5 > build/turkish/default.tsv
	pt-tier vowels $(TELL) | pt-learn --theta-max 0.5 --expect initial > build/turkish/initial.tsv
	pt-read --strip length $(TELL) | pt-tier vowels | pt-learn --theta-max 0.5 > build/turkish/merged.tsv
	pt-tier vowels $(TELL) | pt-learn --model attested --no-edges > build/turkish/attested.tsv
	pt-show build/turkish/paper.tsv
	pt-read --map W=ɯ,E=ø $(DAI)/turkish/TurkishTestingData-first-test.txt \
	  | pt-score $(TURKISH_GRAMMARS) > build/turkish/labelled.tsv
	pt-eval --gold 2 --positive grammatical build/turkish/labelled.tsv | $(COMPARE) turkish-labels
	pt-score $(TURKISH_GRAMMARS) < $(DAI)/turkish/TurkishTestingData.txt > build/turkish/zimmer.tsv
	pt-eval --gold 2 build/turkish/zimmer.tsv | $(COMPARE) turkish-zimmer
