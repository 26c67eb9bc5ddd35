# The default model, with no options: harmony, onset ratings, and unseen words against scrambles.

STUDIES += gaps
.PHONY: gaps

gaps: $(VENV)/ready data
	python tests/studies/gaps.py $(DATA)
