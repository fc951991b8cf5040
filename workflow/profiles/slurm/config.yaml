# One profile serves every cluster: account, partition, GPUs and limits come from the site's file.
executor: slurm
# Tells the Snakefile, which is read before the executor is known, to plan for a cluster.
set-resource-scopes: [slurm_profile=global]
# The site's slurm.max_jobs lowers this.
jobs: 100
scheduler: greedy
# A batch that meets its time limit, or loses its node, goes on from its journal in a new job.
retries: 3
keep-going: true
show-failed-logs: true
rerun-incomplete: true
# The workflow holds a lock of its own, which a killed run cannot leave behind.
nolock: true
latency-wait: 60
# For a parent workflow's jobs: with no accounting, the plugin would wait on sacct for ever.
slurm-status-command: squeue
slurm-jobname-prefix: offloadlab
# Only the first wait: from then on the site's slurm.poll_seconds holds.
slurm-init-seconds-before-status-checks: 1
slurm-no-requeue: true
# Otherwise each local step would start another Snakemake.
force-use-threads: true
