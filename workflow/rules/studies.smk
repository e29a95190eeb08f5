use rule score_systems as score_study_systems with:
    output:
        out=f"{OUT}/studies/{{study}}/scores.tsv",
        details=f"{OUT}/studies/{{study}}/scores.json",
    log:
        f"{OUT}/logs/score_systems/study={{study}}/job.log",
    benchmark:
        f"{OUT}/benchmarks/score_systems/study={{study}}/job.tsv"


use rule score_words as score_study_words with:
    output:
        out=f"{OUT}/studies/{{study}}/words.tsv",
        details=f"{OUT}/studies/{{study}}/words.json",
    log:
        f"{OUT}/logs/score_words/study={{study}}/job.log",
    benchmark:
        f"{OUT}/benchmarks/score_words/study={{study}}/job.tsv"


rule plot_study:
    """Gather a study's scores in a table and a plot."""
    input:
        details=study_scores,
        parallel=rules.prepare_parallel.output.source,
    output:
        table=f"{OUT}/studies/{{study}}/points.tsv",
        summary=f"{OUT}/studies/{{study}}/summary.json",
        plot=f"{OUT}/studies/{{study}}/plot.svg",
    log:
        f"{OUT}/logs/plot_study/study={{study}}/job.log",
    benchmark:
        f"{OUT}/benchmarks/plot_study/study={{study}}/job.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(15),
    params:
        job=stage(
            "evaluate.studies:write_study",
            key=lambda wildcards: settings["studies"][wildcards.study]["vary"],
            points=lambda wildcards: [point[:3] for point in experiment.studies[wildcards.study]],
            baseline=experiment.baseline,
        ),
        files=files_of(),
    shell:
        STAGE


rule studies:
    input:
        expand(rules.plot_study.output.plot, study=experiment.studies),
