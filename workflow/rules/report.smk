rule write_report:
    """Write the report as one HTML file."""
    input:
        template=[resource_path(f"workflow/report/{name}.html.j2") for name in ("report", "syntax", "words")],
        scores=rules.score_systems.output.details,
        words=rules.score_words.output.details,
        studies=expand(rules.plot_study.output.summary, study=settings["report_studies"]),
        tallies=[
            rules.prepare_parallel.output.tally,
            *expand(rules.prepare_monolingual.output.tally, side=experiment.monolingual_sides),
            *with_trees(*expand(rules.prepare_treebank.output.tally, treebank=experiment.syntax.treebanks)),
            *with_projection(rules.project_trees.output.tally),
            *with_trees(*expand(rules.count_dependency_bigrams.output.tally, bigrams="dependency", side=SIDES)),
        ],
        parsers=with_trees(rules.score_parsers.output.out),
        examples=with_projection(rules.project_trees.output.examples),
        bigrams=with_trees(*expand(rules.count_dependency_bigrams.output.out, bigrams="dependency", side=SIDES)),
        likelihoods=expand(rules.train_system.output.likelihoods, system=experiment.systems),
        weights=with_translation(*expand(rules.tune_weights.output.out, system=experiment.systems, run=experiment.runs)),
        sources=held_out("source"),
        references=held_out("target"),
        hypotheses=with_translation(
            *expand(f"{OUT}/{{system}}/{{set}}.hyp", system=experiment.systems, set=experiment.sets)
        ),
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
            engine=settings["engine"],
            systems=list(experiment.systems),
            sets=list(experiment.sets),
            descriptions={name: system.describe() for name, system in experiment.systems.items()},
            kinds={name: experiment.systems[name].bigrams or "none" for name in experiment.placebos()},
            placebos=experiment.placebos(),
            budget=settings["parsing"]["budget"],
            datasets=experiment.credits(),
            seed=settings["seed"],
        ),
    shell:
        "adika stage {params.job:q} --template {input.template:q} --scores {input.scores:q} "
        "--words {input.words:q} --tallies {input.tallies:q} --likelihoods {input.likelihoods:q} "
        "--weights {input.weights:q} --sources {input.sources:q} --references {input.references:q} "
        "--hypotheses {input.hypotheses:q} --parsers {input.parsers:q} --examples {input.examples:q} "
        "--bigrams {input.bigrams:q} --studies {input.studies:q} --out {output.out:q} 2>&1 | tee {log:q}"
