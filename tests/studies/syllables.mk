# pt-syllabify against lists that are already divided, and Korean's codas.
# make syllables LISTS=DIR adds six languages; syllables.py says what DIR holds.

STUDIES += syllables
.PHONY: syllables
syllables: $(VENV)/ready data
	@mkdir -p build/syllables
	$(VENV)/bin/python tests/studies/syllables.py $(DATA) $(LISTS) > build/syllables/figures.tsv
	$(COMPARE) syllables < build/syllables/figures.tsv
	$(if $(LISTS),$(COMPARE) more-syllables < build/syllables/figures.tsv)
