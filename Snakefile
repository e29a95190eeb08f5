from snakemake.utils import min_version

from adika.workflow.console import Console
from adika.workflow.launch import clear_dead_locks, default_config, download_models, read_plan, refuse_repeated_keys

min_version("9.27")

if workflow.is_main_process:
    refuse_repeated_keys(workflow.overwrite_configfiles or [default_config()])

# --configfile merges into this directive's file, which would leak one experiment into another.
if not workflow.overwrite_configfiles:

    configfile: default_config()


plan = read_plan(config)
# With several directions, the first sets the resources of the rules that they share.
experiment = plan.experiments[0]

if workflow.is_main_process:
    clear_dead_locks()
    console = Console(workflow, logger, f"results/{plan.name}/summary.txt", plan.disk_bytes)
    for warning in plan.warnings():
        logger.warning(warning)


onstart:
    download_models(plan)
    console.start(log)
    # Snakemake's limit on jobs a second is there to spare a cluster. With it on, each finished job leaves behind a
    # timer that wakes the scheduler every second, and together they take a good part of a core from the jobs.
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None


onsuccess:
    console.end(succeeded=True)


onerror:
    console.end(succeeded=False)


include: "workflow/rules/common.smk"
include: "workflow/rules/download.smk"
include: "workflow/rules/documents.smk"
include: "workflow/rules/pairs.smk" if plan.directions else "workflow/rules/stages.smk"


rule all:
    default_target: True
    input:
        rules.write_overview.output if plan.directions else rules.write_report.output,


# A model folder is no output, so its path is made the name of a rule.
for spelling, model in plan.models().items():

    rule:
        name:
            spelling
        input:
            f"{model}/.published",
