# Dai (2025): English onsets, Polish onsets and Turkish vowels.

english:
	@mkdir -p build/english
	pt-learn --theta-max 0.1 $(DAI)/english/EnglishLearningData.txt > build/english/filter.tsv
	pt-learn --model attested --no-edges $(DAI)/english/EnglishLearningData.txt > build/english/attested.tsv
	pt-tier onset --form phono_cmu $(DAI)/english/EnglishJudgment.csv \
	  | pt-score --on tier:onset build/english/{filter,attested}.tsv > build/english/scored.tsv
	pt-eval --gold likert_rating --by tier:onset build/english/scored.tsv | $(COMPARE) english
