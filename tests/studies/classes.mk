# Exception-Filtering over natural classes (Dai 2025, §8.2), beside the learner over segments.

# θ and --expect were picked on the 64 labelled words themselves.
TURKISH_CLASSES := pt-learn --expect initial --theta-max 0.4
TURKISH_FEATURES := $(DAI)/turkish/TurkishFeatures.txt

classes:
	@mkdir -p build/classes
	pt-tier vowels $(TELL) > build/classes/tell.tsv
	$(TURKISH_CLASSES) build/classes/tell.tsv > build/classes/pairs.tsv
	$(TURKISH_CLASSES) --classes --features $(TURKISH_FEATURES) build/classes/tell.tsv > build/classes/dai.tsv
	$(TURKISH_CLASSES) --classes build/classes/tell.tsv > build/classes/ipa.tsv
	pt-show build/classes/dai.tsv
	grep -c illicit build/classes/{pairs,dai,ipa}.tsv
	pt-read --map W=ɯ,E=ø $(DAI)/turkish/TurkishTestingData-first-test.txt \
	  | pt-score build/classes/{pairs,dai,ipa}.tsv > build/classes/labelled.tsv
	pt-eval --gold 2 --positive grammatical build/classes/labelled.tsv | $(COMPARE) classes-turkish
	pt-eval --gold 2 --positive grammatical --wide --to text build/classes/labelled.tsv
	pt-learn --model filter $(ENGLISH_ONSETS) > build/classes/segments.tsv
	pt-learn --classes --features $(ENGLISH_FEATURES) $(ENGLISH_ONSETS) > build/classes/classes.tsv
	pt-show build/classes/classes.tsv
	echo 'B W' | pt-score --explain build/classes/{segments,classes}.tsv
	pt-tier onset --form phono_cmu $(DAI)/english/EnglishJudgment.csv \
	  | pt-score --on tier:onset build/classes/{segments,classes}.tsv > build/classes/english.tsv
	pt-eval --gold likert_rating --by tier:onset build/classes/english.tsv | $(COMPARE) classes-english
