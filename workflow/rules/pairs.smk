TOP = f"results/{plan.name}"

for direction, own in plan.directions.items():
    # A module's name becomes a global one, which a pair's name must not overwrite.
    part, prefix = f"direction {direction}", f"{direction}_"

    module:
        name: part
        snakefile:
            "direction.smk"
        config:
            {"experiment": own}

    use rule * from part as prefix*


rule write_overview:
    """Write all directions' scores as one table and one page, with the published ones."""
    input:
        template=resource_path("workflow/report/overview.html.j2"),
        scores=[f"{TOP}/{name}/common/scores.json" for name in plan.directions],
        reports=[f"{TOP}/{name}/report.html" for name in plan.directions],
    output:
        out=report(f"{TOP}/report.html", caption="../report/report.rst"),
        table=f"{TOP}/scores.tsv",
        summary=f"{TOP}/summary.txt",
    log:
        f"{TOP}/logs/write_overview/job.log",
    benchmark:
        f"{TOP}/benchmarks/write_overview/job.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=grown(1000),
        runtime=grown(15),
    params:
        job=stage(
            "evaluate.overview:write_overview",
            experiment=plan.name,
            directions=list(plan.directions),
            published=plan.published,
            pretrained=list(dict.fromkeys(name for own in plan.experiments for name in own.given_models())),
            headline=settings["headline"],
        ),
        files=files_of(),
    shell:
        STAGE


rule studies:
    input:
        [f"{TOP}/{name}/studies/{study}/plot.svg" for name, own in plan.directions.items() for study in own.studies],
