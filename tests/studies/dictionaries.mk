# Every dictionary in a folder, such as WikiPron's data/scrape/tsv, through the defaults:
# make dictionaries FOLDER=… [FROM=dictionary]

FOLDER ?= $(DATA)/CUNY-CL/wikipron/data/scrape/tsv
FROM ?= wikipron
.PHONY: dictionaries
dictionaries: $(VENV)/ready data
	$(VENV)/bin/python tests/studies/dictionaries.py $(FOLDER) $(FROM)
