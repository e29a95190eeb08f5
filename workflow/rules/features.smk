rule cluster_words:
    """Put a language's words in classes, by all its text or by the parallel text alone."""
    input:
        texts=lambda wildcards: texts_of(wildcards.side)[: 2 if wildcards.classes == "classes" else 1],
        tokeniser=lambda wildcards: SPLITTERS[SIDES.index(wildcards.side)],
    output:
        out=f"{COMMON}/{{classes}}.{{side}}.npz",
    log:
        f"{OUT}/logs/cluster_words/{{classes}}.{{side}}.log",
    benchmark:
        f"{OUT}/benchmarks/cluster_words/{{classes}}.{{side}}.tsv"
    wildcard_constraints:
        classes="classes|parallel-classes",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1500),
        runtime=grown(30),
    params:
        job=stage("train.features.fitting:cluster_words"),
        files=files_of(),
    shell:
        STAGE


rule learn_feature:
    """Learn an optional feature of the decoder: once for all systems, or from one system's links."""
    input:
        texts=[f"{COMMON}/train.source", *texts_of("target")],
        links=feature_links,
        tokenisers=TOKENISERS,
        classes=feature_classes,
        source_text=lambda wildcards: texts_of("source")[1:] * bool(feature_model(wildcards)),
    output:
        out=directory(f"{OUT}/{{owner}}/features/{{feature}}"),
    log:
        f"{OUT}/logs/learn_feature/{{owner}}/{{feature}}.log",
    benchmark:
        f"{OUT}/benchmarks/learn_feature/{{owner}}/{{feature}}.tsv"
    wildcard_constraints:
        owner=any_of(["common", *experiment.trainable]),
        feature=r"[^/]+",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(2500),
        runtime=grown(30),
    params:
        job=stage(
            "train.features.fitting:learn_feature",
            key=lambda wildcards: wildcards.feature,
            share=feature_share,
            model=feature_model,
            thinning=feature_thinning,
            watched=lambda wildcards: experiment.model_files(wildcards.owner, wildcards.feature),
            seed=settings["seed"],
        ),
        files=files_of(),
    shell:
        STAGE
