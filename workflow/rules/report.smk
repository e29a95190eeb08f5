rule gather_views:
    """Gather what the report lets one search and sort."""
    input:
        lexicons=trained("lexicon.tsv", *experiment.systems),
        links=trained("links.txt", *experiment.systems),
        source=rules.prepare_parallel.output.source,
        target=rules.prepare_parallel.output.target,
        sources=held_out("source"),
        references=held_out("target"),
        pieces=with_translation(*expand(rules.choose_run.output.out_pieces, system=experiment.systems)),
    output:
        out=f"{COMMON}/views.json.gz",
    log:
        f"{OUT}/logs/gather_views/job.log",
    benchmark:
        f"{OUT}/benchmarks/gather_views/job.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(15),
    params:
        job=stage(
            "evaluate.explore:gather_views",
            systems=list(experiment.systems),
            sets=list(experiment.sets),
            seed=settings["seed"],
        ),
        files=files_of(),
    shell:
        STAGE


rule record_run:
    """Keep this run's scores and translations, and compare them with the last run's."""
    input:
        scores=rules.score_systems.output.out,
        files=[
            *held_out("source"),
            *held_out("target"),
            *run_hypotheses(experiment.systems),
            *expand(f"{OUT}/{{system}}/{{set}}.hyp", system=experiment.systems, set=experiment.sets),
        ],
        bitext=training_texts(monolingual=False),
        texts=[*texts_of("source")[1:], *texts_of("target")[1:], *held_out("source"), *held_out("target")],
    output:
        out=f"{COMMON}/changes.json",
    log:
        f"{OUT}/logs/record_run/job.log",
    benchmark:
        f"{OUT}/benchmarks/record_run/job.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(15),
    params:
        job=stage(
            "evaluate.changes:record_run",
            about={"config": settings, "systems": list(experiment.systems), "sets": list(experiment.sets)},
        ),
        files=files_of(),
    shell:
        STAGE


rule write_report:
    """Write the report as one HTML file."""
    input:
        template=[
            *(resource_path(f"workflow/report/{name}.html.j2") for name in ("report", "syntax", "words", "explore")),
            resource_path("workflow/report/explore.js"),
        ],
        check=rules.check_data.output.out,
        views=rules.gather_views.output.out,
        changes=with_translation(rules.record_run.output.out),
        scores=rules.score_systems.output.details,
        words=rules.score_words.output.details,
        studies=expand(rules.plot_study.output.summary, study=settings["report_studies"]),
        tallies=[
            rules.prepare_parallel.output.tally,
            *expand(rules.sample_monolingual.output.tally, side=experiment.monolingual_sides),
            *with_trees(*expand(rules.prepare_treebank.output.tally, treebank=experiment.syntax.treebanks)),
            *with_projection(rules.project_trees.output.tally),
            *with_trees(*expand(rules.count_dependency_bigrams.output.tally, bigrams="dependency", side=SIDES)),
        ],
        parsers=with_trees(rules.score_parsers.output.out),
        examples=with_projection(rules.project_trees.output.examples),
        bigrams=with_trees(*expand(rules.count_dependency_bigrams.output.out, bigrams="dependency", side=SIDES)),
        likelihoods=expand(rules.train_system.output.likelihoods, system=experiment.systems),
        rounds=with_translation(*expand(rules.run_rounds.output.table, system=experiment.back_translating())),
        models=with_translation(*(f"{OUT}/{name}/untuned" for name in experiment.given_models())),
        weights=with_translation(
            *(f"{OUT}/{name}/runs/{run}/weights.json" for name in experiment.given_models() for run in experiment.runs)
        ),
        sources=held_out("source"),
        references=held_out("target"),
        hypotheses=with_translation(
            *expand(f"{OUT}/{{system}}/{{set}}.hyp", system=experiment.systems, set=experiment.sets)
        ),
    output:
        out=report(f"{OUT}/report.html", caption="../report/report.rst"),
        latex=f"{OUT}/table.tex",
        tsv=f"{OUT}/table.tsv",
        summary=f"{OUT}/summary.txt",
    log:
        f"{OUT}/logs/write_report/job.log",
    benchmark:
        f"{OUT}/benchmarks/write_report/job.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(15),
    params:
        job=stage(
            "evaluate.report:write_report",
            shown={
                "experiment": settings["experiment"],
                "engine": settings["engine"],
                "descriptions": {name: system.describe() for name, system in experiment.systems.items()},
                "kinds": {name: experiment.systems[name].bigrams or "none" for name in experiment.placebos()},
                "budget": settings["parsing"]["budget"],
                "datasets": experiment.credits(),
            },
            systems=list(experiment.systems),
            sets=list(experiment.sets),
            placebos=experiment.placebos(),
            pretrained=experiment.given_models(),
            headline=settings["headline"],
            seed=settings["seed"],
        ),
        files=files_of(),
    shell:
        STAGE
