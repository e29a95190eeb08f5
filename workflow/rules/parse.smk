rule train_parser:
    """Train a Stanza tagger and parser."""
    input:
        gold=lambda wildcards: expand(rules.prepare_treebank.output.out, treebank=parser_of(wildcards).gold),
        projected=lambda wildcards: [rules.project_trees.output.out] if parser_of(wildcards).projected else [],
    output:
        out=directory(f"{SYNTAX}/parsers/{{parser}}"),
    log:
        f"{OUT}/logs/train_parser/{{parser}}.log",
    benchmark:
        f"{OUT}/benchmarks/train_parser/{{parser}}.tsv"
    wildcard_constraints:
        parser=parsers_with(stanza=False),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1500),
        runtime=grown(60),
    params:
        job=stage(
            "syntax.train:train_parser",
            training_tokens=settings["parsing"]["training_tokens"],
            max_epochs=settings["parsing"]["max_epochs"],
            seed=settings["seed"],
        ),
        files=files_of(),
    shell:
        STAGE


rule name_parser:
    """Fetch a trained Stanza model that the config names."""
    input:
        data=stanza_files,
    output:
        out=directory(f"{SYNTAX}/parsers/{{parser}}"),
    log:
        f"{OUT}/logs/name_parser/{{parser}}.log",
    benchmark:
        f"{OUT}/benchmarks/name_parser/{{parser}}.tsv"
    wildcard_constraints:
        parser=parsers_with(stanza=True),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(2000),
        runtime=grown(30),
    params:
        job=stage(
            "syntax.stock:name_parser", options=lambda wildcards: parser_of(wildcards).stanza, watched=stanza_files
        ),
        files=files_of(),
    shell:
        STAGE


rule parse_bitext:
    """Parse the target side of the training pairs."""
    input:
        parser=f"{SYNTAX}/parsers/target",
        text=rules.prepare_parallel.output.target,
    output:
        out=f"{SYNTAX}/train.target.conllu",
    log:
        f"{OUT}/logs/parse_bitext/job.log",
    benchmark:
        f"{OUT}/benchmarks/parse_bitext/job.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(30),
    params:
        job=stage("syntax.annotate:parse_file"),
        files=files_of(),
    shell:
        STAGE


rule parse_test_trees:
    """Tag and parse a test set's words."""
    input:
        parser=f"{SYNTAX}/parsers/{{parser}}",
        gold=rules.prepare_test_trees.output.out,
    output:
        out=f"{SYNTAX}/parsed/{{parser}}/{{side}}/{{test}}.conllu",
    log:
        f"{OUT}/logs/parse_test_trees/{{parser}}.{{side}}.{{test}}.log",
    benchmark:
        f"{OUT}/benchmarks/parse_test_trees/{{parser}}.{{side}}.{{test}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(15),
    params:
        job=stage("syntax.annotate:reparse"),
        files=files_of(),
    shell:
        STAGE


rule parse_shard:
    """Parse one share of a monolingual text."""
    input:
        parser=lambda wildcards: f"{SYNTAX}/parsers/{experiment.syntax.for_monolingual(wildcards.side)}",
        prepared=lambda wildcards: shards_of(wildcards.side),
    output:
        out=directory(f"{SYNTAX}/shards/{{side}}.{{shard}}"),
    log:
        f"{OUT}/logs/parse_shard/{{side}}.{{shard}}.log",
    benchmark:
        f"{OUT}/benchmarks/parse_shard/{{side}}.{{shard}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(60),
    params:
        job=stage(
            "syntax.annotate:parse_shard",
            shard=lambda wildcards: int(wildcards.shard),
            shards=settings["parsing"]["shards"],
            budget=settings["parsing"]["budget"],
            seed=settings["seed"],
        ),
        files=files_of(),
    shell:
        STAGE


rule count_dependency_bigrams:
    """Count the arcs of each type."""
    input:
        shards=expand(rules.parse_shard.output.out, shard=range(settings["parsing"]["shards"]), allow_missing=True),
        tokeniser=rules.make_tokeniser.output.out,
    output:
        out=f"{COMMON}/bigrams/{{bigrams}}.{{side}}.npz",
        tally=f"{COMMON}/bigrams/{{bigrams}}.{{side}}.tally.tsv",
    log:
        f"{OUT}/logs/count_dependency_bigrams/{{bigrams}}.{{side}}.log",
    benchmark:
        f"{OUT}/benchmarks/count_dependency_bigrams/{{bigrams}}.{{side}}.tsv"
    wildcard_constraints:
        bigrams=r"dependency[-\w]*",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1500),
        runtime=grown(15),
    params:
        job=stage(
            "syntax.bigrams:count_dependencies",
            patterns=experiment.patterns,
            vocabulary=settings["decipherment"]["vocabulary"],
            thinning=thinning_of,
        ),
        files=files_of(),
    shell:
        STAGE


rule score_parsers:
    """Score each parser on its language's test sets."""
    input:
        golds=[f"{SYNTAX}/test/{side}/{test}.conllu" for _, side, test in experiment.syntax.tested()],
        parsed=[f"{SYNTAX}/parsed/{parser}/{side}/{test}.conllu" for parser, side, test in experiment.syntax.tested()],
    output:
        out=f"{OUT}/parsers.tsv",
        details=f"{COMMON}/parsers.json",
    log:
        f"{OUT}/logs/score_parsers/job.log",
    benchmark:
        f"{OUT}/benchmarks/score_parsers/job.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(15),
    params:
        job=stage(
            "evaluate.attachment:score_parsers",
            tests=[(parser, test) for parser, _, test in experiment.syntax.tested()],
            bootstrap=BOOTSTRAP,
        ),
        files=files_of(),
    shell:
        STAGE
