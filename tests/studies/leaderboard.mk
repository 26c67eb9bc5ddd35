# Every model, with its defaults, on every rated set.
#
# A set is a folder with words.tsv to learn from and judged.tsv to score. GOLD names its ratings,
# and FEATURES its table where it has one.

BOARD := build/leaderboard
ONSET_SETS := daland scholes polish
WORD_SETS := daland-words albright turkish zimmer
RATED_SETS := $(ONSET_SETS) $(WORD_SETS)
.PHONY: loglinear-variants

$(BOARD)/daland/% $(BOARD)/daland-words/%: GOLD = --gold likert_rating
$(BOARD)/scholes/% $(BOARD)/polish/%: GOLD = --gold col5
$(BOARD)/albright/%: GOLD = --gold 'Phonological Well-Formedness Rating (PhonWF)'
$(BOARD)/turkish/%: GOLD = --gold response --subject ID
$(BOARD)/zimmer/%: GOLD = --gold col2
$(BOARD)/daland/% $(BOARD)/scholes/%: FEATURES = --features $(ENGLISH_FEATURES)
$(BOARD)/polish/%: FEATURES = --features $(POLISH_FEATURES)
$(BOARD)/zimmer/%: FEATURES = --features $(DAI)/turkish/TurkishFeatures.txt

ALLOPHONES := --map c=k,ɟ=g,ɫ=l
ENGLISH_WORDS = pt-read --from cmudict --first-variant --strip stress \
  --only $(DATA)/en-wl/wordlist/alt12dicts/2of4brif.txt $(DATA)/cmusphinx/cmudict/cmudict.dict

$(BOARD)/ready: $(VENV)/ready data
	@mkdir -p $(RATED_SETS:%=$(BOARD)/%)
	pt-read -q $(ENGLISH_ONSETS) > $(BOARD)/daland/words.tsv
	pt-tier -q onset --form phono_cmu $(DAI)/english/EnglishJudgment.csv \
	  | pt-read -q --form tier:onset > $(BOARD)/daland/judged.tsv
	(echo form,count; cat $(PM)/scholes/onset_training_data.csv) | pt-read -q > $(BOARD)/scholes/words.tsv
	grep Scholes $(PM)/scholes/EnglishTableau.txt | pt-read -q > $(BOARD)/scholes/judged.tsv
	pt-read -q $(POLISH_ONSETS) > $(BOARD)/polish/words.tsv
	pt-read -q $(DAI)/polish/PolishTestingData.txt > $(BOARD)/polish/judged.tsv
	$(ENGLISH_WORDS) -q | tee $(BOARD)/albright/words.tsv > $(BOARD)/daland-words/words.tsv
	pt-read -q --form phono_cmu --strip stress --map DCoda=D,FCoda=F,GCoda=G,PCoda=P \
	  $(DAI)/english/EnglishJudgment.csv > $(BOARD)/daland-words/judged.tsv
	@# The file has `flet` as F LEH.
	pt-read -q --form Verb_apra --map 'LEH=L EH T' $(PM)/albright/albright_hayes_2003.csv \
	  > $(BOARD)/albright/judged.tsv
	@# The stimuli write the palatal allophones of k g l, and the lexicon mostly does not.
	pt-read -q $(ALLOPHONES) $(PM)/turkish/turkish_training_data.csv > $(BOARD)/turkish/words.tsv
	pt-read -q $(ALLOPHONES) --form word $(PM)/turkish/turkish_responses_phonotactics_paper_scored.csv \
	  > $(BOARD)/turkish/judged.tsv
	pt-read -q $(TELL) > $(BOARD)/zimmer/words.tsv
	pt-read -q $(DAI)/turkish/TurkishTestingData.txt > $(BOARD)/zimmer/judged.tsv
	@touch $@

# $(call learn,MODELS,FOLDER) learns FOLDER/MODEL.tsv from FOLDER/words.tsv; `gain` is a maxent.
learn = for model in $1; do \
  pt-learn -q --model $${model/gain/maxent --search gain} $(FEATURES) $2/words.tsv > $2/$$model.tsv; \
  done
WEIGHTED := ngram maxent gain loglinear

# The syllable models need nuclei, which a list of onsets lacks.
models = gaps filter attested bufia $(if $(filter $1,$(WORD_SETS)),gross swg) \
  positional neighbours $(WEIGHTED)
$(BOARD)/%/learnt: $(BOARD)/ready
	$(call learn,$(call models,$*),$(@D))
	@touch $@
$(BOARD)/albright/learnt: $(BOARD)/daland-words/learnt
	cp $(patsubst %,$(<D)/%.tsv,$(call models,albright)) $(@D)
	@touch $@

$(BOARD)/%/results.tsv: $(BOARD)/%/learnt
	pt-score -q $(patsubst %,$(@D)/%.tsv,$(call models,$*)) < $(@D)/judged.tsv > $(@D)/scored.tsv
	pt-eval -q $(GOLD) --by form $(@D)/scored.tsv > $@

# With no judgements: learn from nine tenths of the English words, and predict every tenth.
$(BOARD)/held-out/results.tsv: $(BOARD)/ready
	@mkdir -p $(@D)
	awk 'NR == 1 || (NR - 1) % 10' $(BOARD)/albright/words.tsv > $(@D)/words.tsv
	$(call learn,$(WEIGHTED),$(@D))
	awk '(NR - 1) % 10 == 0' $(BOARD)/albright/words.tsv \
	  | pt-score -q --logp $(WEIGHTED:%=$(@D)/%.tsv) | pt-eval -q > $@

leaderboard: $(RATED_SETS:%=$(BOARD)/%/results.tsv) $(BOARD)/held-out/results.tsv
	@python tests/studies/leaderboard.py $(filter %.tsv,$^)

# How loglinear's defaults were chosen. It takes about seven minutes, so `make studies` leaves it out.
$(BOARD)/%/variants.tsv: $(BOARD)/ready
	python tests/studies/loglinear_variants.py $(@D) $(GOLD) $(FEATURES) > $@

loglinear-variants: $(RATED_SETS:%=$(BOARD)/%/variants.tsv)
	python tests/studies/held_out.py $^
