"""Fetching the open compilers, and the Slurm that the tests use, without root."""
