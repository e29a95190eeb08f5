rule count_adjacent_bigrams:
    """Count pairs of neighbouring words."""
    input:
        text=rules.prepare_monolingual.output.out,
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
        mem_mb=grown(1000),
        runtime=grown(15),
    params:
        job=stage("count-adjacent", vocabulary=settings["decipherment"]["vocabulary"], thinning=thinning_of),
    shell:
        "adika stage {params.job:q} --text {input.text:q} --out {output.out:q} 2>&1 | tee {log:q}"


rule estimate_language_model:
    """Estimate the one language model that all systems use."""
    input:
        texts=texts_of("target"),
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
        mem_mb=grown(2500),
        runtime=grown(30),
    params:
        job=experiment.engine_stage("estimate-lm", **settings["language_model"]),
    shell:
        "adika stage {params.job:q} --texts {input.texts:q} --out {output.out:q} --threads {threads} "
        "2>&1 | tee {log:q}"


rule train_system:
    """Run a system's EM schedule, or read its links."""
    input:
        source=rules.prepare_parallel.output.source,
        target=rules.prepare_parallel.output.target,
        bigrams=bigrams_of,
        given_links=lambda wildcards: system_of(wildcards).links_file or [],
    output:
        links=f"{OUT}/{{system}}/links.txt",
        lexicon=f"{OUT}/{{system}}/lexicon.tsv",
        likelihoods=f"{OUT}/{{system}}/likelihoods.tsv",
        history=[f"{OUT}/{{system}}/history.json.gz"] * experiment.aligns,
    log:
        f"{OUT}/logs/train_system/{{system}}/job.log",
    benchmark:
        f"{OUT}/benchmarks/train_system/{{system}}/job.tsv"
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=grown(2500),
        runtime=grown(60),
    params:
        job=stage(
            "train",
            recipe=lambda wildcards: system_of(wildcards).training,
            thinning=lambda wildcards: system_of(wildcards).parallel,
        ),
        checkpoint=checkpoint_of("train"),
    shell:
        "adika stage {params.job:q} --source {input.source:q} --target {input.target:q} "
        "--bigrams {input.bigrams:q} --given-links {input.given_links:q} --links {output.links:q} "
        "--lexicon {output.lexicon:q} --likelihoods {output.likelihoods:q} --history {output.history:q} "
        "--checkpoint {params.checkpoint:q} --threads {threads} 2>&1 | tee {log:q}"


ruleorder: train_plus > train_system


rule train_plus:
    """Train a system by agreement, and induce translations of the words that the parallel text lacks."""
    input:
        source=rules.prepare_parallel.output.source,
        target=rules.prepare_parallel.output.target,
        monolingual=both_monolingual(),
        casings=expand(rules.learn_casing.output.out, side=SIDES),
        held_out=held_out("source"),
    output:
        links=f"{OUT}/{{system}}/links.txt",
        lexicon=f"{OUT}/{{system}}/lexicon.tsv",
        guesses=f"{OUT}/{{system}}/induced.tsv",
        likelihoods=f"{OUT}/{{system}}/likelihoods.tsv",
        history=[f"{OUT}/{{system}}/history.json.gz"] * experiment.aligns,
    log:
        f"{OUT}/logs/train_plus/{{system}}/job.log",
    benchmark:
        f"{OUT}/benchmarks/train_plus/{{system}}/job.tsv"
    wildcard_constraints:
        system=any_of(name for name, system in experiment.trainable.items() if system.agreement),
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=grown(3000),
        runtime=grown(60),
    params:
        job=stage(
            "train-plus",
            threshold=lambda wildcards: system_of(wildcards).agreement["threshold"],
            thinning=lambda wildcards: system_of(wildcards).parallel,
            monolingual_thinning=monolingual_thinning,
            without=lambda wildcards: system_of(wildcards).agreement.get("without"),
            tokeniser=experiment.tokenisers["source"],
        ),
        checkpoint=checkpoint_of("train"),
    shell:
        "adika stage {params.job:q} --source {input.source:q} --target {input.target:q} "
        "--monolingual {input.monolingual:q} --casings {input.casings:q} --held-out {input.held_out:q} "
        "--links {output.links:q} --lexicon {output.lexicon:q} --guesses {output.guesses:q} "
        "--likelihoods {output.likelihoods:q} --history {output.history:q} --checkpoint {params.checkpoint:q} "
        "--threads {threads} 2>&1 | tee {log:q}"


rule extract_phrases:
    """Make the phrase and reordering tables from a system's links."""
    input:
        source=rules.prepare_parallel.output.source,
        target=rules.prepare_parallel.output.target,
        links=lambda wildcards: trained(
            "links.txt", "baseline" if system_of(wildcards).baseline_links else wildcards.system
        ),
        monolingual=lambda wildcards: both_monolingual() * system_of(wildcards).weighted,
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
            "extract-phrases",
            thinning=lambda wildcards: system_of(wildcards).parallel,
            monolingual_thinning=monolingual_thinning,
            **settings["phrases"],
        ),
    shell:
        "adika stage {params.job:q} --source {input.source:q} --target {input.target:q} "
        "--links {input.links:q} --monolingual {input.monolingual:q} --out {output.out:q} "
        "--threads {threads} 2>&1 | tee {log:q}"
