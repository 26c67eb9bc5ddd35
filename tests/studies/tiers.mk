# Gouskova & Gallagher (2020): Quechua stops and Shona vowels, on a given tier and on those found.

QUECHUA := $(GG)/quechua/words
SHONA := $(GG)/shona/verbs

quechua:
	@mkdir -p build/quechua
	pt-tier auto --rank -o build/quechua/ranking.tsv $(QUECHUA)/LearningData.txt
	head -n 6 build/quechua/ranking.tsv | cut -f 1-6
	pt-tier auto $(QUECHUA)/LearningData.txt | pt-learn --theta-max 0.01 > build/quechua/found.tsv
	pt-tier '[-son,-cont]' --features $(QUECHUA)/Features.txt $(QUECHUA)/LearningData.txt \
	  | pt-learn --theta-max 0.01 > build/quechua/given.tsv
	pt-learn --theta-max 0.01 $(QUECHUA)/LearningData.txt > build/quechua/local.tsv
	pt-score build/quechua/{found,given,local}.tsv < $(QUECHUA)/TestingData.txt > build/quechua/scored.tsv
	pt-eval --gold 2 --positive legal --threshold 1 build/quechua/scored.tsv | $(COMPARE) quechua

# shona-pairs.tsv has the verdicts of an independent program, not of speakers.
shona:
	@mkdir -p build/shona
	pt-tier auto --rank --features $(SHONA)/Features.txt -o build/shona/ranking.tsv $(SHONA)/LearningData.txt
	head -n 6 build/shona/ranking.tsv | cut -f 1-6
	pt-tier auto --features $(SHONA)/Features.txt $(SHONA)/LearningData.txt | pt-learn --model filter > build/shona/found.tsv
	pt-tier vowels --features $(SHONA)/Features.txt $(SHONA)/LearningData.txt | pt-learn --model filter > build/shona/given.tsv
	pt-show build/shona/given.tsv
	pt-score build/shona/{found,given}.tsv < tests/studies/shona-pairs.tsv > build/shona/scored.tsv
	pt-eval --gold reference --positive licit --threshold 1 build/shona/scored.tsv | $(COMPARE) shona

# How often the search is right: on parts of lexicons, on planted tiers, and where there is none.
.PHONY: tiers
tiers: $(VENV)/ready data
	$(VENV)/bin/python tests/studies/tier_trials.py $(DATA)
