rule prepare_treebank:
    """Recut annotated training sentences into the pipeline's tokens."""
    input:
        data=lambda wildcards: experiment.inputs(experiment.syntax.treebanks[wildcards.treebank]),
        tokeniser=lambda wildcards: f"{COMMON}/splitter.{treebank_side(wildcards)}.json",
        held=lambda wildcards: held_out(treebank_side(wildcards)),
    output:
        out=f"{SYNTAX}/gold/{{treebank}}.conllu",
        tally=f"{SYNTAX}/gold/{{treebank}}.tally.tsv",
    log:
        f"{OUT}/logs/prepare_treebank/{{treebank}}.log",
    benchmark:
        f"{OUT}/benchmarks/prepare_treebank/{{treebank}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(15),
    params:
        job=stage(
            "syntax.treebanks:prepare_trees",
            parts=lambda wildcards: experiment.annotated_parts(experiment.syntax.treebanks[wildcards.treebank]),
        ),
        files=files_of(),
    shell:
        STAGE


rule prepare_test_trees:
    """Recut a parser's test set likewise, keeping every sentence."""
    input:
        data=lambda wildcards: experiment.inputs(experiment.syntax.tests[wildcards.side][wildcards.test]),
        tokeniser=rules.make_tokeniser.output.out,
    output:
        out=f"{SYNTAX}/test/{{side}}/{{test}}.conllu",
        tally=f"{SYNTAX}/test/{{side}}/{{test}}.tally.tsv",
    log:
        f"{OUT}/logs/prepare_test_trees/{{side}}.{{test}}.log",
    benchmark:
        f"{OUT}/benchmarks/prepare_test_trees/{{side}}.{{test}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(15),
    params:
        job=stage(
            "syntax.treebanks:prepare_trees",
            parts=lambda wildcards: experiment.annotated_parts(
                experiment.syntax.tests[wildcards.side][wildcards.test]
            ),
            held=[],
        ),
        files=files_of(),
    shell:
        STAGE


rule prepare_tag_dictionary:
    """Gather the tags that source words may take."""
    input:
        data=experiment.inputs(experiment.syntax.dictionaries),
    output:
        out=f"{SYNTAX}/tag-dictionary.json",
    log:
        f"{OUT}/logs/prepare_tag_dictionary/job.log",
    benchmark:
        f"{OUT}/benchmarks/prepare_tag_dictionary/job.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(15),
    params:
        job=stage(
            "syntax.treebanks:prepare_dictionary", parts=experiment.annotated_parts(experiment.syntax.dictionaries)
        ),
        files=files_of(),
    shell:
        STAGE


rule project_trees:
    """Carry the target side's trees across the baseline's links."""
    input:
        source=rules.prepare_parallel.output.source,
        target=rules.prepare_parallel.output.target,
        parsed=f"{SYNTAX}/train.target.conllu",
        links=f"{OUT}/baseline/links.txt",
        dictionary=rules.prepare_tag_dictionary.output.out,
    output:
        out=f"{SYNTAX}/projected.conllu",
        examples=f"{SYNTAX}/projected.examples.json",
        tally=f"{SYNTAX}/projected.tally.tsv",
    log:
        f"{OUT}/logs/project_trees/job.log",
    benchmark:
        f"{OUT}/benchmarks/project_trees/job.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(15),
    params:
        job=stage(
            "syntax.projected_treebank:project_bitext",
            min_coverage=settings["parsing"]["min_coverage"],
            seed=settings["seed"],
        ),
        files=files_of(),
    shell:
        STAGE
