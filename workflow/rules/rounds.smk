use rule estimate_language_model as estimate_source_model with:
    input:
        parallel=rules.prepare_parallel.output.source,
        shards=shards_of("source"),
        tune=f"{COMMON}/tune.source",
        tokeniser=SPLITTERS[0],
    output:
        out=f"{COMMON}/lm.source.arpa.gz",
        lm_index=directory(f"{COMMON}/lm.source.arpa.gz.index"),
    log:
        f"{OUT}/logs/estimate_source_model/job.log",
    benchmark:
        f"{OUT}/benchmarks/estimate_source_model/job.tsv"


rule run_rounds:
    """Translate monolingual text in both directions, round by round, and count the pairs that this makes."""
    input:
        texts=training_texts(False) + expand(f"{COMMON}/monolingual.{{side}}", side=experiment.monolingual_sides),
        links=phrase_links,
        induced=lambda wildcards: trained("induced.tsv", wildcards.system),
        tokenisers=TOKENISERS,
        language_models=[f"{COMMON}/{name}" for name in ROUND_MODELS],
        indexes=[f"{COMMON}/{name}.index" for name in ROUND_MODELS],
        tune=expand(f"{COMMON}/tune.{{side}}", side=SIDES),
    output:
        out=directory(f"{OUT}/{{system}}/rounds"),
        table=f"{OUT}/{{system}}/rounds.tsv",
    log:
        f"{OUT}/logs/run_rounds/{{system}}/job.log",
    benchmark:
        f"{OUT}/benchmarks/run_rounds/{{system}}/job.tsv"
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=grown(3000),
        runtime=grown(60),
    params:
        job=stage(
            "train.rounds.loop:run_rounds",
            sides=experiment.monolingual_sides,
            languages=[settings["languages"][side] for side in SIDES],
            rounds=lambda wildcards: system_of(wildcards).rounds["rounds"],
            round_tokens=lambda wildcards: system_of(wildcards).rounds["round_tokens"],
            thinning=system_thinning,
        ),
        files=files_of(checkpoint="rounds"),
    shell:
        STAGE
