# The studies that score test items, as tables with intervals (.tsv, .md, .tex) and figures (.pdf).
# build/paper/all.tex gathers them, and is compiled if there is a pdflatex.

PAPER := build/paper
PAPER_PARTS := $(addprefix paper-,english polish turkish scholes polish-swg quechua shona leaderboard)
.PHONY: $(PAPER_PARTS)

# $(call results,NAME,ARGUMENTS OF pt-eval)
define results
@mkdir -p $(PAPER)
pt-eval --bootstrap 10000 $2 -o $(PAPER)/$1.tsv
pt-show $(PAPER)/$1.tsv --view wide -o $(PAPER)/$1.md
pt-show $(PAPER)/$1.tsv --view wide -o $(PAPER)/$1.tex
pt-show $(PAPER)/$1.tsv -o $(PAPER)/$1.pdf
endef

paper: $(PAPER_PARTS)
	python tests/studies/gather.py $(PAPER) > $(PAPER)/all.tex
	if command -v pdflatex; then cd $(PAPER) && pdflatex -halt-on-error -interaction batchmode all.tex; fi

ENGLISH_ITEMS := --gold likert_rating --by tier:onset build/english/scored.tsv
paper-english: english
	$(call results,english,--baseline attested $(ENGLISH_ITEMS))
	pt-show $(ENGLISH_ITEMS) -o $(PAPER)/english-ratings.pdf
	pt-show build/english/filter.tsv -o $(PAPER)/english-grammar.pdf
	pt-show build/english/filter.tsv --view ratio -o $(PAPER)/english-ratios.pdf

paper-polish: polish
	$(call results,polish,--gold 5 --by form --baseline attested build/polish/scored.tsv)
	$(call results,polish-subjects,--gold 5 --subject 4 --baseline attested build/polish/scored.tsv)
	pt-show --gold rating=5 --by form build/polish/scored.tsv -o $(PAPER)/polish-ratings.pdf
	pt-show build/polish/filter.tsv --features $(POLISH_FEATURES) -o $(PAPER)/polish-grammar.pdf
	rm -rf build/polish/filter
	pt-learn --theta-max 1 --sweep build/polish/filter $(POLISH_ONSETS)
	pt-score build/polish/filter/*.tsv < $(DAI)/polish/PolishTestingData.txt > build/polish/swept.tsv
	$(call results,polish-sweep,--gold 5 --by form --metric spearman --select spearman \
	  --baseline filter-theta-0.1 build/polish/swept.tsv)

paper-turkish: turkish
	$(call results,turkish-labels,$(TURKISH_LABELS) --baseline paper build/turkish/labelled.tsv)
	$(call results,turkish-zimmer,--gold 2 --by row --baseline paper build/turkish/zimmer.tsv)
	$(call results,turkish-regression,--gold 2 --by row --score paper --score maxent \
	  --metric pearson --regression --temperature 1 build/turkish/zimmer.tsv)
	$(call results,turkish-choices,--gold 2 --pair 4 --pairing halves --baseline paper build/turkish/zimmer.tsv)
	pt-show --gold 'share of yes=2' --by row --score paper --score maxent --group 3 --labels --temperature 1 \
	  build/turkish/zimmer.tsv -o $(PAPER)/turkish-ratings.pdf
	pt-show build/turkish/paper.tsv -o $(PAPER)/turkish-grammar.pdf
	pt-show build/turkish/paper.tsv --view ratio -o $(PAPER)/turkish-ratios.pdf

paper-scholes: scholes
	$(call results,scholes,--gold 5 --baseline attestation build/scholes/scored.tsv)
	$(call results,scholes-daland,--gold likert_rating --by tier:onset --baseline attestation \
	  build/scholes/daland.tsv)
	pt-show --gold 'share of yes=5' build/scholes/scored.tsv -o $(PAPER)/scholes-ratings.pdf
	pt-show build/scholes/curve.tsv -o $(PAPER)/scholes-learning.pdf

paper-polish-swg: polish-swg
	$(call results,polish-swg,--gold col5 --by form --baseline attestation build/polish-swg/scored.tsv)

paper-quechua: quechua
	$(call results,quechua,--gold 2 --positive legal --baseline given build/quechua/scored.tsv)
	pt-show build/quechua/given.tsv -o $(PAPER)/quechua-grammar.pdf

# Shona has no judgements to resample, only a second program's verdicts.
paper-shona: shona
	@mkdir -p $(PAPER)
	pt-show build/shona/given.tsv -o $(PAPER)/shona-grammar.pdf
	pt-show build/shona/given.tsv --view ratio -o $(PAPER)/shona-ratios.pdf

# These targets are never files; their names give each set its GOLD.
paper-leaderboard: $(RATED_SETS:%=$(BOARD)/%/paper)
$(BOARD)/%/paper: $(BOARD)/%/results.tsv
	$(call results,leaderboard-$*,$(GOLD) --by form --baseline maxent $(@D)/scored.tsv)
