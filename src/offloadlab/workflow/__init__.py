"""What the Snakefile calls: rerun keys, Slurm settings, and the start of a run."""
