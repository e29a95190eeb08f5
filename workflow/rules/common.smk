import json
import os
import re
import sys
from pathlib import Path

from adika.support.resources import resource_path
from adika.workflow.experiment import SIDES, stage

text_files = experiment.inputs(experiment.text_parts)
settings = experiment.config
OUT = f"results/{settings['experiment']}"
COMMON = f"{OUT}/common"
SYNTAX = f"{COMMON}/syntax"
# A language's tokeniser splits its text, and then learns its casing from the result.
SPLITTERS, TOKENISERS = ([f"{COMMON}/{name}.{side}.json" for side in SIDES] for name in ("splitter", "tokeniser"))
# Only back-translation needs a language model of the source.
ROUND_MODELS = ["lm.source.arpa.gz"] * ("target" in experiment.monolingual_sides) + ["lm.arpa.gz"]
TRAINED = "links.txt", "lexicon.tsv", "induced.tsv", "features.json", "likelihoods.tsv"
BOOTSTRAP = {key: settings[key] for key in ("resamples", "seed")}
ENVIRONMENT = "../../envs/adika.yaml"
STAGE = "adika stage {params.job:q} {params.files:q} {threads} 2>&1 | tee {log:q}"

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
    study=any_of(experiment.studies),
    shard=r"\d+",
    run=r"\d+",


def grown(amount, rescored=None):
    """A rule's megabytes or minutes, and those for a system with pretrained models. Each retry gets twice as much."""

    def for_job(wildcards, attempt):
        own = rescored if rescored and system_of(wildcards).pretrained else amount
        return round(own * settings["resource_scale"] * max(settings["memory"] / 4, 1) * 2 ** (attempt - 1))

    return for_job


def files_of(checkpoint=None):
    """A rule's inputs and outputs by name, as JSON. The stage is given those that its function has parameters for.

    Snakemake deletes the outputs of a job that fails, so the folder of its checkpoints is not among them.
    """

    def for_job(wildcards, input, output):
        named = {name: own for files in (input, output) for name, own in files.items() if name != "data"}
        if checkpoint:
            named["checkpoint"] = f"{OUT}/checkpoints/" + "-".join([checkpoint, *wildcards])
        return json.dumps(named)

    return for_job


def system_of(wildcards):
    return experiment.trainable[wildcards.system]


def texts_of(side):
    return [f"{COMMON}/{text}.{side}" for text in ["train"] + ["monolingual"] * (side in experiment.monolingual_sides)]


def shards_of(side):
    shards = range(settings["monolingual_shards"] * (side in experiment.monolingual_sides))
    return [f"{COMMON}/shards/{side}.{shard}" for shard in shards]


def monolingual_parts(wildcards):
    return experiment.parts(settings["monolingual"][wildcards.side])


def training_texts(monolingual):
    """The bitext's two sides, then any that are wanted of monolingual text in both languages."""
    both = monolingual and len(experiment.monolingual_sides) == len(SIDES)
    return expand(f"{COMMON}/{{text}}.{{side}}", text=["train"] + ["monolingual"] * both, side=SIDES)


def held_out(side):
    return [f"{COMMON}/{name}.{side}" for name in experiment.sets]


def trained(name, *systems):
    return [f"{OUT}/{experiment.trainer(system)}/{name}" for system in systems]


def second_lexicon(wildcards):
    system = system_of(wildcards)
    name = "induced.tsv" if system.aligner.induces else "lexicon.tsv"
    return trained(name, wildcards.system) * bool(system.second_table)


def draws_of(wildcards):
    return [experiment.drawn(wildcards.system, run) for run in experiment.runs]


def untuned_model(wildcards):
    return f"{OUT}/{experiment.drawn(wildcards.system, int(wildcards.run))}/untuned"


def looked_up(wildcards):
    return [
        path for own in draws_of(wildcards) for path in (*trained("lexicon.tsv", own), *trained("induced.tsv", own))
    ]


def phrase_links(wildcards):
    return trained("links.txt", "baseline" if system_of(wildcards).baseline_links else wildcards.system)


def feature_classes(wildcards):
    alone = wildcards.owner != "common" and experiment.trainable[wildcards.owner].parallel_only
    return [f"{COMMON}/{'parallel-' * alone}classes.source.npz", f"{COMMON}/classes.target.npz"]


def feature_links(wildcards):
    return [] if wildcards.owner == "common" else trained("links.txt", wildcards.owner)


def feature_share(wildcards):
    return 1 if wildcards.owner == "common" else experiment.trainable[wildcards.owner].share


def feature_model(wildcards):
    return (
        ""
        if wildcards.owner == "common"
        else experiment.trainable[wildcards.owner].pretrained.get(wildcards.feature, "")
    )


def feature_thinning(wildcards):
    if not feature_model(wildcards):
        return {}
    system = experiment.trainable[wildcards.owner]
    return {"tokens": 0} if system.parallel_only else system.monolingual


def aligner_files(wildcards):
    return system_of(wildcards).aligner.files


def stanza_files(wildcards):
    return [path for key, path in parser_of(wildcards).stanza.items() if key.endswith("_path")]


def system_thinning(wildcards):
    system = system_of(wildcards)
    return {"share": system.share, "monolingual": system.monolingual, "seed": settings["seed"]}


def compared(wildcards):
    return experiment.compared(wildcards.get("study"))


def translated(wildcards):
    return experiment.compared(wildcards.get("study"), translated=True)


def run_hypotheses(systems):
    pattern = f"{OUT}/{{system}}/runs/{{run}}/{{set}}.hyp"
    return expand(pattern, system=systems, run=experiment.runs, set=experiment.sets)


def bigrams_of(wildcards):
    system = system_of(wildcards)
    return [f"{COMMON}/bigrams/{system.bigram_files(side)}.{side}.npz" for side in SIDES if system.bigrams]


def thinning_of(wildcards):
    return experiment.thinnings.get(wildcards.bigrams, {}) | {"seed": settings["seed"]}


def parser_of(wildcards):
    return experiment.syntax.parsers[wildcards.parser]


def parsers_with(stanza):
    return any_of(name for name, parser in experiment.syntax.parsers.items() if bool(parser.stanza) == stanza)


def treebank_side(wildcards):
    return "target" if wildcards.treebank.startswith("target") else "source"


def with_trees(*paths):
    return list(paths) if experiment.uses_trees else []


def with_projection(*paths):
    return with_trees(*paths) if "source" in experiment.syntax.parsers else []


def with_translation(*paths):
    return [] if experiment.aligns else list(paths)


def study_scores(wildcards):
    scored = experiment.aligns or any(point.translated for point in experiment.studies[wildcards.study])
    return [f"{OUT}/studies/{wildcards.study}/{name}.json" for name in ["scores"] * scored + ["words"]]
