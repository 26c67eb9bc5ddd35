# Hayes & Wilson's (2008, §8) whole-language analysis: Wargamay's segments and stress together.

STUDIES += wargamay
.PHONY: wargamay wargamay-accuracy

WARGAMAY_FEATURES := --features $(GG)/wargamay/Features.txt

define learn_wargamay
	@mkdir -p build/wargamay
	pt-tier all $(GG)/wargamay/LearningData.txt | pt-tier vowels $(WARGAMAY_FEATURES) \
	  | pt-learn --model maxent --search $1 -k 3 $2 $(WARGAMAY_FEATURES) > build/wargamay/$1.tsv
	python tests/studies/wargamay.py build/wargamay/$1.tsv
endef

wargamay: $(VENV)/ready data
	$(call learn_wargamay,gain)

# The published search, with the published cap.
wargamay-accuracy: $(VENV)/ready data
	$(call learn_wargamay,accuracy,--max-constraints 100)
