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
SYNTAX = f"{COMMON}/syntax"
ENVIRONMENT = "../../envs/adika.yaml"

# Rules find the adika beside this Snakemake even when its environment is not activated.
os.environ.update(PATH=os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]))


def any_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


wildcard_constraints:
    dataset=any_of(experiment.manifest),
    system=any_of(experiment.trainable),
    set=any_of(experiment.sets),
    side=any_of(SIDES),
    parser=any_of(experiment.syntax.parsers),
    test=any_of(name for tests in experiment.syntax.tests.values() for name in tests),
    shard=r"\d+",
    run=r"\d+",


def system_of(wildcards):
    return experiment.trainable[wildcards.system]


def texts_of(side):
    return [f"{COMMON}/{text}.{side}" for text in experiment.texts(side)]


def held_out(side):
    return [f"{COMMON}/{name}.{side}" for name in experiment.sets]


def for_second_table(path):
    return lambda wildcards: [path.format(**wildcards)] if system_of(wildcards).second_table else []


def run_hypotheses(systems):
    pattern = f"{OUT}/{{system}}/runs/{{run}}/{{set}}.hyp"
    return expand(pattern, system=systems, run=experiment.runs, set=experiment.sets)


def bigrams_of(wildcards):
    kind = system_of(wildcards).bigrams
    return [f"{COMMON}/bigrams/{kind}.{side}.npz" for side in SIDES if kind]


def parser_of(wildcards):
    return experiment.syntax.parsers[wildcards.parser]


def parsers_with(stanza):
    return any_of(name for name, parser in experiment.syntax.parsers.items() if bool(parser.stanza) == stanza)


def treebank_side(wildcards):
    return "target" if wildcards.treebank.startswith("target") else "source"


def self_training_text(wildcards):
    wanted = parser_of(wildcards).projected and settings["parsing"]["self_training"]
    return texts_of("source")[1:] if wanted else []


def with_trees(*paths):
    return list(paths) if experiment.uses_trees else []
