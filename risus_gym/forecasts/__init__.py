"""Forecasts: how fights and adventures go for players who are not perfect."""
