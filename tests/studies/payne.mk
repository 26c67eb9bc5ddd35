# Payne (2024): licit, marginal and illicit onsets, against Scholes's and Daland's judgements.

SCHOLES := $(PM)/scholes/EnglishTableau.txt
DALAND := $(DAI)/english/EnglishJudgment.csv
PAYNE_GRAMMARS := build/scholes/{swg,segmental,attestation,maxent}.tsv

scholes:
	@mkdir -p build/scholes
	pt-read --from cmudict --first-variant --only $(DATA)/en-wl/wordlist/alt12dicts/2of4brif.txt \
	  $(DATA)/cmusphinx/cmudict/cmudict.dict | pt-syllabify > build/scholes/lexicon.tsv
	pt-learn --model swg build/scholes/lexicon.tsv > build/scholes/swg.tsv
	pt-learn --model swg --segmental build/scholes/lexicon.tsv > build/scholes/segmental.tsv
	pt-learn --model gross build/scholes/lexicon.tsv > build/scholes/attestation.tsv
	pt-tier onset build/scholes/lexicon.tsv \
	  | pt-learn --model maxent -k 3 --features $(DAI)/english/EnglishFeatures.txt > build/scholes/maxent.tsv
	pt-show build/scholes/swg.tsv | grep -E '^onsets? | marginal +[0-9]'
	grep Scholes $(SCHOLES) | pt-score $(PAYNE_GRAMMARS) > build/scholes/scored.tsv
	pt-eval --gold 5 build/scholes/scored.tsv | $(COMPARE) scholes
	pt-eval --gold 5 build/scholes/scored.tsv --wide --to text
	pt-tier onset --form phono_cmu $(DALAND) \
	  | pt-score --on tier:onset $(PAYNE_GRAMMARS) > build/scholes/daland.tsv
	pt-eval --gold likert_rating --by tier:onset build/scholes/daland.tsv --wide --to text
	python tests/studies/trajectory.py build/scholes/{lexicon,scored,curve}.tsv
