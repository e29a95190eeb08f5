from adika.workflow.provenance import data_of


rule assemble_model:
    """Make a model folder at the default weights."""
    input:
        phrases=lambda wildcards: f"{OUT}/{experiment.phraser(wildcards.system)}/phrases",
        language_model=rules.estimate_language_model.output.out,
        lm_index=rules.estimate_language_model.output.lm_index,
        tokenisers=TOKENISERS,
        lexicon=second_lexicon,
        learned=lambda wildcards: [
            f"{OUT}/{folder}" for folder in (*experiment.learned(wildcards.system), f"{wildcards.system}/memory")
        ],
    output:
        out=directory(f"{OUT}/{{system}}/untuned"),
    log:
        f"{OUT}/logs/assemble_model/{{system}}/job.log",
    benchmark:
        f"{OUT}/benchmarks/assemble_model/{{system}}/job.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(2000),
        runtime=grown(15),
    params:
        job=stage(
            "train.assemble:assemble_model",
            keys=lambda wildcards: experiment.features(wildcards.system),
            deciphered=lambda wildcards: system_of(wildcards).second_table,
            induced=lambda wildcards: system_of(wildcards).aligner.induces,
            weighted=lambda wildcards: system_of(wildcards).weighted,
            order=settings["language_model"]["order"],
            decoder=settings["decoder"],
        ),
        files=files_of(),
    shell:
        STAGE


rule tune_weights:
    """One tuning run."""
    input:
        model=untuned_model,
        source=f"{COMMON}/tune.source",
        reference=f"{COMMON}/tune.target",
    output:
        out=f"{OUT}/{{system}}/runs/{{run}}/weights.json",
    log:
        f"{OUT}/logs/tune_weights/{{system}}/{{run}}.log",
    benchmark:
        f"{OUT}/benchmarks/tune_weights/{{system}}/{{run}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1500, rescored=2500),
        runtime=grown(60),
    params:
        job=experiment.engine_stage(
            "train.tuning.tune:tune_model",
            "train.moses.decoder:tune_with_moses",
            language=settings["languages"]["target"],
            run=lambda wildcards: int(wildcards.run),
            seed=settings["seed"],
            tuning={key: value for key, value in settings["tuning"].items() if key != "runs"},
        ),
        files=files_of(checkpoint="tune"),
    shell:
        STAGE


rule translate_shard:
    """Translate a share of the tune and test sets with one run's weights."""
    input:
        model=untuned_model,
        weights=rules.tune_weights.output.out,
        sources=held_out("source"),
    output:
        out=f"{OUT}/{{system}}/runs/{{run}}/shards/{{shard}}.json",
    log:
        f"{OUT}/logs/translate_shard/{{system}}/{{run}}.{{shard}}.log",
    benchmark:
        f"{OUT}/benchmarks/translate_shard/{{system}}/{{run}}.{{shard}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1500, rescored=2500),
        runtime=grown(30, rescored=120),
    params:
        job=experiment.engine_stage(
            "train.shards:translate_shard",
            "train.moses.decoder:translate_with_moses",
            shard=lambda wildcards: int(wildcards.shard),
            shards=settings["decoding_shards"],
        ),
        files=files_of(),
    shell:
        STAGE


rule join_shards:
    """Put one run's translations back in order, set by set."""
    input:
        shards=expand(rules.translate_shard.output.out, shard=range(settings["decoding_shards"]), allow_missing=True),
        sources=held_out("source"),
    output:
        outs=[f"{OUT}/{{system}}/runs/{{run}}/{name}.hyp" for name in experiment.sets],
        pieces=f"{OUT}/{{system}}/runs/{{run}}/pieces.json",
    log:
        f"{OUT}/logs/join_shards/{{system}}/{{run}}.log",
    benchmark:
        f"{OUT}/benchmarks/join_shards/{{system}}/{{run}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(15),
    params:
        job=stage("train.joining:join_shards"),
        files=files_of(),
    shell:
        STAGE


rule choose_run:
    """Publish the translations and the model of the run with the median tune BLEU."""
    input:
        models=lambda wildcards: expand(rules.assemble_model.output.out, system=draws_of(wildcards)),
        reference=f"{COMMON}/tune.target",
        weights=expand(rules.tune_weights.output.out, run=experiment.runs, allow_missing=True),
        hypotheses=run_hypotheses(["{system}"]),
        pieces=expand(rules.join_shards.output.pieces, run=experiment.runs, allow_missing=True),
        further=looked_up,
        references=held_out("target"),
    output:
        outs=[f"{OUT}/{{system}}/{name}.hyp" for name in experiment.sets],
        out_pieces=f"{OUT}/{{system}}/pieces.json",
        # Snakemake deletes outputs, so the folder that holds a user's corrections must not be one.
        published=f"{OUT}/{{system}}/model/.published",
    log:
        f"{OUT}/logs/choose_run/{{system}}/job.log",
    benchmark:
        f"{OUT}/benchmarks/choose_run/{{system}}/job.tsv"
    wildcard_constraints:
        system=any_of(experiment.named),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(15),
    params:
        job=stage(
            "evaluate.scores:choose_run",
            languages=[settings["languages"][side] for side in SIDES],
            data=lambda wildcards: data_of(experiment, wildcards.system),
        ),
        files=files_of(),
    shell:
        STAGE
