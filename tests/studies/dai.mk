# Dai (2025): English onsets, Polish onsets and Turkish vowels.

ENGLISH_ONSETS := $(DAI)/english/EnglishLearningData.txt
POLISH_ONSETS := $(DAI)/polish/PolsihLearningData.txt
ENGLISH_FEATURES := $(DAI)/english/EnglishFeatures.txt
POLISH_FEATURES := $(DAI)/polish/PolishFeatures.txt
TELL := $(DAI)/turkish/TurkishLearningData.txt

# MaxEnt at Dai's settings. `filtered` is the same after the exception filter (his §8.3).
ENGLISH_MAXENT := pt-learn --model maxent -k 3 --theta-max 0.3 --features $(ENGLISH_FEATURES)
POLISH_MAXENT := pt-learn --model maxent -k 2 --theta-max 0.7 --features $(POLISH_FEATURES)
TURKISH_MAXENT := pt-learn --model maxent -k 3 --theta-max 0.7 --max-constraints 300 \
  --features build/turkish/high-back-round.txt
FILTERING_HELPS := --score maxent --score filtered --baseline maxent --bootstrap 10000 --to text

english:
	@mkdir -p build/english
	pt-learn --theta-max 0.1 $(ENGLISH_ONSETS) > build/english/filter.tsv
	pt-learn --model attested --no-edges $(ENGLISH_ONSETS) > build/english/attested.tsv
	$(ENGLISH_MAXENT) $(ENGLISH_ONSETS) > build/english/maxent.tsv
	$(ENGLISH_MAXENT) --filter-theta 0.1 $(ENGLISH_ONSETS) > build/english/filtered.tsv
	pt-tier onset --form phono_cmu $(DAI)/english/EnglishJudgment.csv \
	  | pt-score --on tier:onset build/english/{filter,attested,maxent,filtered}.tsv > build/english/scored.tsv
	@python tests/studies/onsets.py $(ENGLISH_ONSETS) tier:onset likert_rating < build/english/scored.tsv
	pt-eval --gold likert_rating --by tier:onset build/english/scored.tsv | $(COMPARE) english
	pt-eval --gold likert_rating --by tier:onset $(FILTERING_HELPS) build/english/scored.tsv

polish:
	@mkdir -p build/polish
	pt-learn --theta-max 0.1 $(POLISH_ONSETS) > build/polish/filter.tsv
	pt-learn --model attested --no-edges $(POLISH_ONSETS) > build/polish/attested.tsv
	$(POLISH_MAXENT) $(POLISH_ONSETS) > build/polish/maxent.tsv
	$(POLISH_MAXENT) --filter-theta 0.1 $(POLISH_ONSETS) > build/polish/filtered.tsv
	pt-learn --model maxent --features $(POLISH_FEATURES) $(POLISH_ONSETS) > build/polish/maxent-default.tsv
	pt-score build/polish/{filter,attested,maxent,filtered,maxent-default}.tsv \
	  < $(DAI)/polish/PolishTestingData.txt > build/polish/scored.tsv
	@python tests/studies/onsets.py $(POLISH_ONSETS) form col5 < build/polish/scored.tsv
	pt-eval --gold 5 --by form build/polish/scored.tsv | $(COMPARE) polish
	pt-eval --gold 5 --by form $(FILTERING_HELPS) build/polish/scored.tsv

# `paper` has the settings behind Dai's table; phonotools-results(7) says why they are no default.
TURKISH_GRAMMARS := build/turkish/{paper,short,default,initial,merged,attested,maxent,filtered}.tsv
# Dai fits MaxEnt's threshold to the test items, and keeps Zimmer's 36 rows for 22 forms.
TURKISH_LABELS := --gold 2 --positive grammatical --threshold in-sample
turkish:
	@mkdir -p build/turkish
	pt-tier '[+syll,-long]' $(TELL) | pt-learn --theta-max 0.5 --ban-weight 3 > build/turkish/paper.tsv
	pt-tier '[+syll,-long]' $(TELL) | pt-learn --theta-max 0.5 > build/turkish/short.tsv
	pt-tier vowels $(TELL) | pt-learn --theta-max 0.5 > build/turkish/default.tsv
	pt-tier vowels $(TELL) | pt-learn --theta-max 0.5 --expect initial > build/turkish/initial.tsv
	pt-read --strip length $(TELL) | pt-tier vowels | pt-learn --theta-max 0.5 > build/turkish/merged.tsv
	pt-tier vowels $(TELL) | pt-learn --model attested --no-edges > build/turkish/attested.tsv
	cut -f 1,13-15 $(DAI)/turkish/TurkishFeatures.txt > build/turkish/high-back-round.txt
	pt-tier vowels $(TELL) | $(TURKISH_MAXENT) > build/turkish/maxent.tsv
	pt-tier vowels $(TELL) | $(TURKISH_MAXENT) --filter-theta 0.5 > build/turkish/filtered.tsv
	pt-show build/turkish/paper.tsv
	pt-read --map W=ɯ,E=ø $(DAI)/turkish/TurkishTestingData-first-test.txt \
	  | pt-score $(TURKISH_GRAMMARS) > build/turkish/labelled.tsv
	pt-eval $(TURKISH_LABELS) build/turkish/labelled.tsv | $(COMPARE) turkish-labels
	pt-eval $(TURKISH_LABELS) --wide --to text build/turkish/labelled.tsv
	pt-score $(TURKISH_GRAMMARS) < $(DAI)/turkish/TurkishTestingData.txt > build/turkish/zimmer.tsv
	pt-eval --gold 2 --by row --regression --temperature 1 build/turkish/zimmer.tsv \
	  | $(COMPARE) turkish-zimmer
	pt-eval --gold 2 --by row $(FILTERING_HELPS) build/turkish/zimmer.tsv
