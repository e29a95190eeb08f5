from adika.workflow.experiment import PAIRED, rest_of

documents = plan.documents()


def pairing(wildcards):
    return documents[f"{PAIRED}/{wildcards.digest}.tsv"]


rule pair_documents:
    """Pair the sentences of translated documents, for all directions."""
    input:
        data=lambda wildcards: pairing(wildcards)[0],
    output:
        out=f"{PAIRED}/{{digest}}.tsv",
        rest=rest_of(f"{PAIRED}/{{digest}}.tsv"),
    log:
        "data/logs/pair_documents/{digest}.log",
    benchmark:
        "data/benchmarks/pair_documents/{digest}.tsv"
    wildcard_constraints:
        digest="[0-9a-f]+",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(2000),
        runtime=grown(30),
    params:
        job=lambda wildcards: stage("apps.collation:pair_documents", **pairing(wildcards)[1])(wildcards),
        files=files_of(),
    shell:
        STAGE
