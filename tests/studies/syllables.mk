# pt-syllabify against lists that are already divided, in eight languages; and Korean's codas.

STUDIES += syllables
.PHONY: syllables
syllables: $(VENV)/ready data
	$(VENV)/bin/python tests/studies/syllables.py $(DATA) | $(COMPARE) syllables
