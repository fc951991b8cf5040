# The defaults of a run. Override one with `--config KEY=VALUE`. See config/README.md.
study: quick
# With no `site`, a local run uses `local` and a run on Slurm uses `generic`.
