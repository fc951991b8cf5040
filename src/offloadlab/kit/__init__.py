"""Kits: built here, run on a machine with no compiler, and collected."""
