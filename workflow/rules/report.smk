rule score_systems:
    """Score every run, and test each system against the baseline."""
    input:
        references=held_out("target"),
        hypotheses=run_hypotheses(experiment.systems),
    output:
        out=f"{OUT}/scores.tsv",
        details=f"{COMMON}/scores.json",
    log:
        f"{OUT}/logs/score_systems/job.log",
    benchmark:
        f"{OUT}/benchmarks/score_systems/job.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
    params:
        job=stage(
            "score",
            systems=settings["systems"],
            sets=list(experiment.sets),
            baseline=experiment.baseline,
            resamples=settings["resamples"],
            seed=settings["seed"],
        ),
    shell:
        "adika stage {params.job:q} --references {input.references:q} --hypotheses {input.hypotheses:q} "
        "--out {output.out:q} --details {output.details:q} 2>&1 | tee {log:q}"


rule score_words:
    """Measure unseen words, and each lexicon's hit rate on them."""
    input:
        train=rules.prepare_parallel.output.source,
        target_texts=texts_of("target"),
        sources=held_out("source"),
        references=held_out("target"),
        lexicons=expand(rules.train_system.output.lexicon, system=experiment.systems),
    output:
        out=f"{COMMON}/words.json",
    log:
        f"{OUT}/logs/score_words/job.log",
    benchmark:
        f"{OUT}/benchmarks/score_words/job.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
    params:
        job=stage(
            "score-words",
            systems=settings["systems"],
            sets=list(experiment.sets),
            tokenisers=experiment.tokenisers,
        ),
    shell:
        "adika stage {params.job:q} --train {input.train:q} --target-texts {input.target_texts:q} "
        "--sources {input.sources:q} --references {input.references:q} --lexicons {input.lexicons:q} "
        "--out {output.out:q} 2>&1 | tee {log:q}"


rule write_report:
    """Write the report as one HTML file."""
    input:
        template=[resource_path(f"workflow/report/{name}.html.j2") for name in ("report", "syntax")],
        scores=rules.score_systems.output.details,
        words=rules.score_words.output.out,
        tallies=[
            rules.prepare_parallel.output.tally,
            *expand(rules.prepare_monolingual.output.tally, side=experiment.monolingual_sides),
            *with_trees(
                *expand(rules.prepare_treebank.output.tally, treebank=experiment.syntax.treebanks),
                rules.project_trees.output.tally,
                *expand(rules.count_dependency_bigrams.output.tally, side=SIDES),
            ),
        ],
        parsers=with_trees(rules.score_parsers.output.out),
        examples=with_trees(rules.project_trees.output.examples),
        bigrams=with_trees(*expand(rules.count_dependency_bigrams.output.out, side=SIDES)),
        likelihoods=expand(rules.train_system.output.likelihoods, system=experiment.systems),
        weights=expand(rules.tune_weights.output.out, system=experiment.systems, run=experiment.runs),
        sources=held_out("source"),
        references=held_out("target"),
        hypotheses=[f"{OUT}/{system}/{name}.hyp" for system in experiment.systems for name in experiment.sets],
    output:
        out=report(f"{OUT}/report.html", caption="../report/report.rst"),
    log:
        f"{OUT}/logs/write_report/job.log",
    benchmark:
        f"{OUT}/benchmarks/write_report/job.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
    params:
        job=stage(
            "report",
            experiment=settings["experiment"],
            systems=settings["systems"],
            sets=list(experiment.sets),
            descriptions={name: system.describe() for name, system in experiment.systems.items()},
            kinds={name: system.bigrams for name, system in experiment.systems.items() if system.bigrams},
            budget=settings["parsing"]["budget"],
            datasets=experiment.credits(),
            seed=settings["seed"],
        ),
    shell:
        "adika stage {params.job:q} --template {input.template:q} --scores {input.scores:q} "
        "--words {input.words:q} --tallies {input.tallies:q} --likelihoods {input.likelihoods:q} "
        "--weights {input.weights:q} --sources {input.sources:q} --references {input.references:q} "
        "--hypotheses {input.hypotheses:q} --parsers {input.parsers:q} --examples {input.examples:q} "
        "--bigrams {input.bigrams:q} --out {output.out:q} 2>&1 | tee {log:q}"
