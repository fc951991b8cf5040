"""Figures, as pure functions of the tables."""
