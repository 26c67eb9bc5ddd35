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

# The test that Payne proposes next: learn from Polish words, and score Jarosz & Rysling's onsets.
# Their file is in Polish spelling, which the map puts into WikiPron's IPA.
POLISH_WORDS := $(DATA)/CUNY-CL/wikipron/data/scrape/tsv/pol_latn_broad.tsv
POLISH_TO_IPA := cz=t͡ʂ,drz=d͡ʐ,dz=d͡z,dzi=d͡ʑ,g=ɡ,ni=ɲ,rz=ʐ,si=ɕ,sz=ʂ,zi=ʑ

STUDIES += polish-swg
.PHONY: polish-swg
polish-swg: $(VENV)/ready data
	@mkdir -p build/polish-swg
	pt-read --from wikipron --first-variant --unique $(POLISH_WORDS) | pt-syllabify > build/polish-swg/lexicon.tsv
	pt-learn --model swg build/polish-swg/lexicon.tsv > build/polish-swg/swg.tsv
	pt-learn --model swg --segmental build/polish-swg/lexicon.tsv > build/polish-swg/segmental.tsv
	pt-learn --model gross build/polish-swg/lexicon.tsv > build/polish-swg/attestation.tsv
	pt-read --map $(POLISH_TO_IPA) $(DAI)/polish/PolishTestingData.txt \
	  | pt-score build/polish-swg/{swg,segmental,attestation}.tsv > build/polish-swg/scored.tsv
	pt-eval --gold col5 --by form build/polish-swg/scored.tsv | $(COMPARE) polish-swg
