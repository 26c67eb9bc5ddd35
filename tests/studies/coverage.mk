# How often pt-eval's 95% intervals hold the truth, in simulated studies. It takes over a minute,
# so `make studies` leaves it out.

.PHONY: coverage
coverage: $(VENV)/ready
	PYTHONPATH=tests $(VENV)/bin/python tests/studies/interval_coverage.py
