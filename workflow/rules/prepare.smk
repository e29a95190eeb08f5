rule check_data:
    """Look for faults in the text, and estimate the run's cost. It starts first, and no other stage waits for it."""
    input:
        data=text_files,
    output:
        out=f"{OUT}/check.txt",
    log:
        f"{OUT}/logs/check_data/job.log",
    benchmark:
        f"{OUT}/benchmarks/check_data/job.tsv"
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(2500 if experiment.pretrained() else 1000),
        runtime=grown(15),
    params:
        job=stage("data.check.survey:check_data", settings=experiment.check_settings()),
        files=files_of(),
    shell:
        STAGE


rule make_tokeniser:
    """Learn how one language's text is split and written."""
    input:
        data=lambda wildcards: experiment.inputs(settings["train"] + settings["monolingual"][wildcards.side]),
        held=held_out("{side}"),
    output:
        out=f"{COMMON}/splitter.{{side}}.json",
    log:
        f"{OUT}/logs/make_tokeniser/{{side}}.log",
    benchmark:
        f"{OUT}/benchmarks/make_tokeniser/{{side}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(15),
    params:
        job=stage(
            "data.learn:make_tokeniser",
            settings=lambda wildcards: experiment.tokenisers[wildcards.side],
            side=lambda wildcards: SIDES.index(wildcards.side),
            parallel=experiment.parts(settings["train"]),
            monolingual=monolingual_parts,
            tokenised=[name for name, own in experiment.manifest.items() if own.get("tokenised")],
            seed=settings["seed"],
        ),
        files=files_of(),
    shell:
        STAGE


rule prepare_set:
    """Gather a tune or test set as raw text."""
    input:
        data=lambda wildcards: experiment.inputs(experiment.sets[wildcards.set]),
    output:
        source=f"{COMMON}/{{set}}.source",
        target=f"{COMMON}/{{set}}.target",
    log:
        f"{OUT}/logs/prepare_set/{{set}}.log",
    benchmark:
        f"{OUT}/benchmarks/prepare_set/{{set}}.tsv"
    wildcard_constraints:
        set=any_of(experiment.given_sets),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(15),
    params:
        job=stage("data.prepare:prepare_set", parts=lambda wildcards: experiment.parts(experiment.sets[wildcards.set])),
        files=files_of(),
    shell:
        STAGE


if experiment.held_out:

    rule hold_out_sets:
        """Draw the sets that the config lacks from the training pairs."""
        input:
            data=experiment.inputs(settings["train"]),
            given_sources=[f"{COMMON}/{name}.source" for name in experiment.given_sets],
            given_targets=[f"{COMMON}/{name}.target" for name in experiment.given_sets],
        output:
            sources=[f"{COMMON}/{name}.source" for name in experiment.held_out],
            targets=[f"{COMMON}/{name}.target" for name in experiment.held_out],
        log:
            f"{OUT}/logs/hold_out_sets/job.log",
        benchmark:
            f"{OUT}/benchmarks/hold_out_sets/job.tsv"
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=grown(1000),
            runtime=grown(15),
        params:
            job=stage(
                "data.hold_out:hold_out",
                parts=experiment.parts(settings["train"]),
                settings=list(experiment.tokenisers.values()),
                sizes=experiment.held_out,
                seed=settings["seed"],
                clean=settings["clean"],
            ),
            files=files_of(),
        shell:
            STAGE


rule prepare_gold_links:
    """Gather a tune or test set's gold links."""
    input:
        data=lambda wildcards: experiment.inputs(experiment.sets[wildcards.set]),
        source=f"{COMMON}/{{set}}.source",
        target=f"{COMMON}/{{set}}.target",
    output:
        out=f"{COMMON}/{{set}}.gold",
    log:
        f"{OUT}/logs/prepare_gold_links/{{set}}.log",
    benchmark:
        f"{OUT}/benchmarks/prepare_gold_links/{{set}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(15),
    params:
        job=stage("align.gold:prepare_gold", parts=lambda wildcards: experiment.parts(experiment.sets[wildcards.set])),
        files=files_of(),
    shell:
        STAGE


rule prepare_parallel:
    """Tokenise and clean the training pairs."""
    input:
        data=experiment.inputs(experiment.training),
        tokenisers=SPLITTERS,
        held_source=held_out("source"),
        held_target=held_out("target"),
    output:
        source=f"{COMMON}/train.source",
        target=f"{COMMON}/train.target",
        tally=f"{COMMON}/train.tally.tsv",
        written=f"{COMMON}/train.written.tsv.gz",
    log:
        f"{OUT}/logs/prepare_parallel/job.log",
    benchmark:
        f"{OUT}/benchmarks/prepare_parallel/job.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(15),
    params:
        job=stage(
            "data.prepare:prepare_parallel",
            parts=experiment.parts(experiment.training),
            with_sets=experiment.aligns,
            clean=settings["clean"],
        ),
        files=files_of(),
    shell:
        STAGE


rule learn_casing:
    """Add each word's usual case to the tokeniser."""
    input:
        tokeniser=rules.make_tokeniser.output.out,
        texts=lambda wildcards: texts_of(wildcards.side),
    output:
        out=f"{COMMON}/tokeniser.{{side}}.json",
    log:
        f"{OUT}/logs/learn_casing/{{side}}.log",
    benchmark:
        f"{OUT}/benchmarks/learn_casing/{{side}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(15),
    params:
        job=stage("data.learn:learn_casing"),
        files=files_of(),
    shell:
        STAGE
