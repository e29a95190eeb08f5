import os
import re
import sys
from pathlib import Path

from adika.support.errors import AdikaError
from adika.support.resources import resource_path
from adika.workflow.experiment import SIDES, Experiment, stage

try:
    experiment = Experiment(config)
except AdikaError as error:
    sys.exit(f"Error: {error}")

settings = experiment.config
OUT = f"results/{settings['experiment']}"
COMMON = f"{OUT}/common"
ENVIRONMENT = "../../envs/adika.yaml"

# Rules find the adika beside this Snakemake even when its environment is not activated.
os.environ.update(PATH=os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]))


def any_of(names):
    return "|".join(map(re.escape, names))


wildcard_constraints:
    dataset=any_of(experiment.manifest),
    system=any_of(experiment.systems),
    set=any_of(experiment.sets),
    side=any_of(SIDES),
    run=r"\d+",


def system_of(wildcards):
    return experiment.systems[wildcards.system]


def texts_of(side):
    return [f"{COMMON}/{text}.{side}" for text in experiment.texts(side)]


def held_out(side):
    return [f"{COMMON}/{name}.{side}" for name in experiment.sets]


def for_second_table(path):
    return lambda wildcards: [path.format(**wildcards)] if system_of(wildcards).second_table else []


def run_hypotheses(systems):
    pattern = f"{OUT}/{{system}}/runs/{{run}}/{{set}}.hyp"
    return expand(pattern, system=systems, run=experiment.runs, set=experiment.sets)
