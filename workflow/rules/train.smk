rule count_adjacent_bigrams:
    """Count pairs of neighbouring words."""
    input:
        shards=lambda wildcards: shards_of(wildcards.side),
        tokeniser=rules.make_tokeniser.output.out,
    output:
        out=f"{COMMON}/bigrams/{{bigrams}}.{{side}}.npz",
    log:
        f"{OUT}/logs/count_adjacent_bigrams/{{bigrams}}.{{side}}.log",
    benchmark:
        f"{OUT}/benchmarks/count_adjacent_bigrams/{{bigrams}}.{{side}}.tsv"
    wildcard_constraints:
        bigrams=r"adjacent[-\w]*",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(2000),
        runtime=grown(30),
    params:
        job=stage(
            "data.bigrams:count_adjacent", vocabulary=settings["decipherment"]["vocabulary"], thinning=thinning_of
        ),
        files=files_of(),
    shell:
        STAGE


rule estimate_language_model:
    """Estimate the one language model that all systems use, as a mixture of one for each source of text."""
    input:
        parallel=rules.prepare_parallel.output.target,
        shards=shards_of("target"),
        tune=f"{COMMON}/tune.target",
        tokeniser=SPLITTERS[1],
    output:
        out=f"{COMMON}/lm.arpa.gz",
        lm_index=directory(f"{COMMON}/lm.arpa.gz.index"),
    log:
        f"{OUT}/logs/estimate_language_model/job.log",
    benchmark:
        f"{OUT}/benchmarks/estimate_language_model/job.tsv"
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=grown(3000),
        runtime=grown(30),
    params:
        job=experiment.engine_stage(
            "lm.build:build_language_model",
            "train.moses.train:estimate_with_lmplz",
            portion=experiment.portion,
            **settings["language_model"],
        ),
        files=files_of(),
    shell:
        STAGE


rule train_system:
    """Train a system's aligner, and write its links and its lexicon."""
    input:
        texts=lambda wildcards: training_texts(system_of(wildcards).induces),
        bigrams=bigrams_of,
        tokenisers=TOKENISERS,
        held_out=lambda wildcards: held_out("source") * system_of(wildcards).induces,
        own=aligner_files,
        fetched=lambda wildcards: experiment.fetched(wildcards.system),
    output:
        links=f"{OUT}/{{system}}/links.txt",
        lexicon=[f"{OUT}/{{system}}/{name}" for name in ("lexicon.tsv", "induced.tsv", "features.json")],
        likelihoods=f"{OUT}/{{system}}/likelihoods.tsv",
        history=[f"{OUT}/{{system}}/history.json.gz"] * experiment.aligns,
    log:
        f"{OUT}/logs/train_system/{{system}}/job.log",
    benchmark:
        f"{OUT}/benchmarks/train_system/{{system}}/job.tsv"
    wildcard_constraints:
        system=any_of(experiment.trainers(own=True)),
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=grown(3000),
        runtime=grown(60),
    params:
        job=stage(
            "train.systems:train_system",
            recipe=lambda wildcards: system_of(wildcards).training,
            watched=lambda wildcards: experiment.watched(wildcards.system),
            thinning=system_thinning,
        ),
        files=files_of(checkpoint="train"),
    shell:
        STAGE


rule copy_training:
    """Give a system the links and the lexicon of another that trains the same."""
    input:
        made=lambda wildcards: [path for name in TRAINED for path in trained(name, wildcards.system)],
    output:
        copies=[f"{OUT}/{{system}}/{name}" for name in TRAINED],
    log:
        f"{OUT}/logs/copy_training/{{system}}/job.log",
    benchmark:
        f"{OUT}/benchmarks/copy_training/{{system}}/job.tsv"
    wildcard_constraints:
        system=any_of(experiment.trainers(own=False)),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(15),
    params:
        job=stage("train.joining:copy_files"),
        files=files_of(),
    shell:
        STAGE


rule extract_phrases:
    """Make the phrase and reordering tables from a system's links."""
    input:
        texts=lambda wildcards: training_texts(system_of(wildcards).weighted),
        tokenisers=SPLITTERS,
        links=phrase_links,
    output:
        out=directory(f"{OUT}/{{system}}/phrases"),
    log:
        f"{OUT}/logs/extract_phrases/{{system}}/job.log",
    benchmark:
        f"{OUT}/benchmarks/extract_phrases/{{system}}/job.tsv"
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=grown(2000),
        runtime=grown(30),
    params:
        job=experiment.engine_stage(
            "phrases.build:build_phrases",
            "train.moses.train:extract_with_moses",
            thinning=system_thinning,
            **settings["phrases"],
        ),
        files=files_of(),
    shell:
        STAGE


rule gather_examples:
    """Gather the translation memory, and the sentences that `adika lookup` shows."""
    input:
        source=rules.prepare_parallel.output.source,
        target=rules.prepare_parallel.output.target,
        written=rules.prepare_parallel.output.written,
        links=lambda wildcards: trained("links.txt", wildcards.system),
        lexicon=lambda wildcards: trained("lexicon.tsv", wildcards.system),
        monolingual=texts_of("source")[1:],
        tokenisers=SPLITTERS,
    output:
        out=directory(f"{OUT}/{{system}}/memory"),
    log:
        f"{OUT}/logs/gather_examples/{{system}}/job.log",
    benchmark:
        f"{OUT}/benchmarks/gather_examples/{{system}}/job.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(15),
    params:
        job=stage("train.examples:gather_examples", thinning=system_thinning),
        files=files_of(),
    shell:
        STAGE
