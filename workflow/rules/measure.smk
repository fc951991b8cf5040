# One batch a program. On Slurm its steps share one job, and so one wait in the queue.

WORK = RESULTS.work("{program}")


wildcard_constraints:
    program="[^/]+",


rule plan_batch:
    localrule: True
    output:
        plan=WORK / "plan.json",
    params:
        key=RUN.batch_key,
        attempt=RUN.attempt,
    log:
        WORK / "plan.log",
    shell:
        "{RUN.stage_command} plan {wildcards.program:q} {params.attempt} {output.plan:q} 2> {log:q}"


rule build:
    localrule: RUN.builds_on_login
    input:
        plan=rules.plan_batch.output.plan,
    output:
        builds=directory(WORK / "builds"),
    log:
        WORK / "build.log",
    threads: RUN.whole_machine
    resources:
        **RUN.resources("build"),
    group:
        None if RUN.builds_on_login else "batch"
    shell:
        "{RUN.node_command} build --plan {input.plan:q} --builds {output.builds:q}"
        " --workers {threads} 2> {log:q}"


rule measure:
    input:
        plan=rules.plan_batch.output.plan,
        builds=rules.build.output.builds,
    output:
        timings=WORK / "timings.json",
    params:
        journal=lambda wildcards: RESULTS.journal(wildcards.program),
    log:
        WORK / "measure.log",
    threads: RUN.whole_machine
    resources:
        **RUN.resources("measure"),
    group:
        "batch"
    shell:
        "{RUN.node_command} measure --plan {input.plan:q} --builds {input.builds:q}"
        " --journal {params.journal:q} --timings {output.timings:q} 2> {log:q}"


rule trace:
    input:
        plan=rules.plan_batch.output.plan,
        builds=rules.build.output.builds,
        timings=rules.measure.output.timings,
    output:
        records=RESULTS.records("{program}"),
    params:
        journal=lambda wildcards: RESULTS.journal(wildcards.program),
    log:
        WORK / "trace.log",
    threads: RUN.whole_machine
    resources:
        **RUN.resources("trace"),
    group:
        "batch"
    shell:
        "{RUN.node_command} trace --plan {input.plan:q} --builds {input.builds:q}"
        " --journal {params.journal:q} --timings {input.timings:q} --records {output.records:q}"
        " 2> {log:q}"
