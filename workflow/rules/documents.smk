from pathlib import Path

from adika.workflow.experiment import PAIRED, rest_of

documents = {Path(path).stem: own for path, own in plan.documents().items()}


rule pair_documents:
    """Pair the sentences of translated documents, for all directions."""
    input:
        data=lambda wildcards: documents[wildcards.digest][0],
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
        job=lambda wildcards: stage("apps.collation:pair_documents", **documents[wildcards.digest][1])(wildcards),
        files=files_of(),
    shell:
        STAGE
