# Strata of the Japanese lexicon: words in hiragana (native and Chinese) against loans in katakana.

STUDIES += japanese
.PHONY: japanese

KANA := $(DATA)/CUNY-CL/wikipron/data/scrape/tsv
READ_KANA := pt-read --from wikipron --clean --strip tone,narrow
# pt-count's column number $(1), called $(2), as the figures that compare.py reads.
counts_as_figures = awk -F '\t' -v OFS='\t' 'NR == 1 { print "model", "metric", "value", "n"; next } \
  { print $$2 " " $$3, "$(2)", $$$(1), $$4 }'

japanese: $(VENV)/ready data
	@mkdir -p build/japanese
	{ $(READ_KANA) $(KANA)/jpn_hira_narrow.tsv | awk '{ print $$0 "\t" (NR > 1 ? "hiragana" : "script") }'; \
	  $(READ_KANA) $(KANA)/jpn_kana_narrow.tsv | awk 'NR > 1 { print $$0 "\tkatakana" }'; } > build/japanese/words.tsv
	pt-tier consonants build/japanese/words.tsv | pt-count --group script \
	  --class 'D=voiced obstruents' --class 'T=voiceless obstruents' --class R=sonorants > build/japanese/voicing.tsv
	pt-show build/japanese/voicing.tsv
	pt-show build/japanese/voicing.tsv -o build/japanese/voicing.pdf
	$(call counts_as_figures,6,ratio) build/japanese/voicing.tsv | $(COMPARE) japanese-voicing
	pt-count --group script --part medial build/japanese/words.tsv > build/japanese/medial.tsv
	pt-show build/japanese/medial.tsv | grep -E '^part|^medial +(t t|k k|d d|ɡ ɡ|p|tʲ|dʲ) {2}'
	$(call counts_as_figures,4,observed) build/japanese/medial.tsv | $(COMPARE) japanese-geminates
