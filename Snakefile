from snakemake.utils import min_version

from adika.workflow.launch import clear_dead_locks, default_config, refuse_repeated_keys

min_version("9.27")

if workflow.is_main_process:
    refuse_repeated_keys(workflow.overwrite_configfiles or [default_config()])

# --configfile merges into this directive's file, which would leak one experiment into another.
if not workflow.overwrite_configfiles:

    configfile: default_config()


if workflow.is_main_process:
    clear_dead_locks()


onstart:
    # Snakemake's limit on jobs a second is there to spare a cluster. With it on, each finished job leaves behind a
    # timer that wakes the scheduler every second, and together they take a good part of a core from the jobs.
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None


include: "workflow/rules/common.smk"
include: "workflow/rules/download.smk"
include: "workflow/rules/prepare.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/treebanks.smk"
include: "workflow/rules/parse.smk"
include: "workflow/rules/translate.smk"
include: "workflow/rules/score.smk"
include: "workflow/rules/studies.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        rules.write_report.output,
