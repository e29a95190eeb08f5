rule split_monolingual:
    """Cut one language's untranslated text into blocks, and find its repeated lines."""
    input:
        data=lambda wildcards: experiment.inputs(settings["monolingual"][wildcards.side]),
    output:
        out=temp(directory(f"{COMMON}/shards/{{side}}.raw")),
    log:
        f"{OUT}/logs/split_monolingual/{{side}}.log",
    benchmark:
        f"{OUT}/benchmarks/split_monolingual/{{side}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(30),
    params:
        job=stage("data.shards:split_monolingual", parts=monolingual_parts),
        files=files_of(),
    shell:
        STAGE


rule prepare_monolingual:
    """Tokenise and clean a shard of untranslated text."""
    input:
        raw=rules.split_monolingual.output.out,
        tokeniser=rules.make_tokeniser.output.out,
        held=held_out("{side}"),
    output:
        out=directory(f"{COMMON}/shards/{{side}}.{{shard}}"),
    log:
        f"{OUT}/logs/prepare_monolingual/{{side}}.{{shard}}.log",
    benchmark:
        f"{OUT}/benchmarks/prepare_monolingual/{{side}}.{{shard}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(30),
    params:
        job=stage(
            "data.monolingual:prepare_monolingual",
            parts=monolingual_parts,
            shard=lambda wildcards: int(wildcards.shard),
            shards=settings["monolingual_shards"],
        ),
        files=files_of(),
    shell:
        STAGE


rule sample_monolingual:
    """Choose the untranslated text that later stages hold in memory."""
    input:
        shards=lambda wildcards: shards_of(wildcards.side),
        parallel=f"{COMMON}/train.{{side}}",
        tune=f"{COMMON}/tune.{{side}}",
        tokeniser=rules.make_tokeniser.output.out,
    output:
        out=f"{COMMON}/monolingual.{{side}}",
        arrays=directory(f"{COMMON}/monolingual.{{side}}.index"),
        tally=f"{COMMON}/monolingual-{{side}}.tally.tsv",
    log:
        f"{OUT}/logs/sample_monolingual/{{side}}.log",
    benchmark:
        f"{OUT}/benchmarks/sample_monolingual/{{side}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(2000),
        runtime=grown(30),
    params:
        job=stage(
            "data.selection:sample_monolingual",
            parts=monolingual_parts,
            tokens=experiment.sample,
            seed=settings["seed"],
        ),
        files=files_of(),
    shell:
        STAGE
