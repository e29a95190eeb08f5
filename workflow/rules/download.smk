rule download_dataset:
    """Fetch a data set, which all experiments then share."""
    output:
        out=directory("data/{dataset}"),
    log:
        "data/logs/download_dataset/{dataset}.log",
    benchmark:
        "data/benchmarks/download_dataset/{dataset}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(60),
    params:
        job=lambda wildcards: experiment.download_job(wildcards.dataset),
        files=files_of(),
    shell:
        STAGE


rule generate_demo:
    """Make the demo's languages."""
    output:
        out=directory("data/demo"),
    log:
        "data/logs/generate_demo/demo.log",
    benchmark:
        "data/benchmarks/generate_demo/demo.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(15),
    params:
        job=stage("data.demo:generate_demo", seed=1),
        files=files_of(),
    shell:
        STAGE


rule fetch_url:
    """Download a file that the config names by its URL."""
    output:
        out="data/urls/{url}",
    log:
        "data/logs/fetch_url/{url}.log",
    benchmark:
        "data/benchmarks/fetch_url/{url}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(60),
    params:
        job=lambda wildcards: plan.fetch_job(f"data/urls/{wildcards.url}"),
        files=files_of(),
    shell:
        STAGE


rule fetch_encoder:
    """Download an encoder that a recipe names, so that training needs no network."""
    output:
        out=directory("data/encoders/{encoder}"),
    log:
        "data/logs/fetch_encoder/{encoder}.log",
    benchmark:
        "data/benchmarks/fetch_encoder/{encoder}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(3000),
        runtime=grown(60),
    params:
        job=lambda wildcards: experiment.encoder_job(wildcards.encoder),
        files=files_of(),
    shell:
        STAGE
