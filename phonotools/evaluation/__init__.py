"""Scores against judgements: metrics, resampling and model selection."""
