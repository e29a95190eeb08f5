"""A system's settings, from its recipe, the recipes that it extends, and the config."""

from dataclasses import dataclass, field, replace
from typing import Any

from adika.support.errors import AdikaError
from adika.support.resources import read_resource
from adika.workflow.config import Settings, unknown

PLACEBO = "-placebo"
# Chosen on mg-en's tune BLEU, and on es-align's dev links.
_ALPHAS = {"translation": 1, "alignment": 30}
_TRAINED_PARTS = ("stems", "spelling", "vectors", "forms")
_STEP_NAMES = {"model1": "Model 1", "hmm": "HMM", "decipher": "decipherment"}


def _inherited(name: str, recipes: Settings, path: tuple[str, ...] = ()) -> Settings:
    if name not in recipes and name.endswith(PLACEBO):
        return _inherited(name.removesuffix(PLACEBO), recipes, path) | {"shuffled": True}
    if name not in recipes:
        raise AdikaError(unknown("system", name, recipes))
    if name in path:
        raise AdikaError(f"recipes extend each other in a circle: {', '.join(path)}")
    own = recipes[name]
    return (_inherited(own["extends"], recipes, (*path, name)) if "extends" in own else {}) | own


@dataclass(frozen=True)
class System:
    """Each part holds only the settings that the system uses, so that no other setting makes it rerun."""

    training: Settings  # empty for a system that reads its links
    links_file: str | None
    second_table: Settings  # empty for a system that has none
    bigrams: str | None = None  # for a system that deciphers
    # How each kind of text is thinned. Empty for all of it, as it is.
    parallel: Settings = field(default_factory=dict)
    monolingual: Settings = field(default_factory=dict)
    weighted: bool = False  # phrases are also scored with more weight on lines like the monolingual text
    baseline_links: bool = False  # phrases come from the baseline's links, and not from its own

    @staticmethod
    def named(name: str, config: Settings, **changes: Any) -> "System":
        built_in = read_resource("resources/systems.yaml")
        for clash in built_in.keys() & config["recipes"].keys():
            raise AdikaError(f"recipes.{clash}: that system is built in; give yours another name and extend it")
        bigrams = config.get("bigrams", "dependency" if "target" in config["parsers"] else "adjacent")
        alpha = config.get("alpha", _ALPHAS[config["task"]])
        shared = {"alpha": alpha, "bigrams": bigrams, **config["alignment"], **config["decipherment"]}
        own = _inherited(name, built_in | config["recipes"]) | changes
        for key in own.keys() & ({"schedule", "links", "alpha"} if "agreement" in own else {"without"}):
            raise AdikaError(f"{name}: {key} does nothing {'with' if 'agreement' in own else 'without'} agreement")
        without = own.get("without")
        if without == "aligner" and own.get("parallel_share", 1) < 1:
            raise AdikaError(
                f"{name}: the baseline's links are for all of the parallel text, so parallel_share must be 1"
            )
        system = System._of(name, shared | own | ({"second_table": False} if without == "second-table" else {}), config)
        weighted = bool(own.get("weighted")) and without != "weighting" and all(config["monolingual"].values())
        return replace(system, weighted=weighted, baseline_links=without == "aligner")

    @staticmethod
    def _of(name: str, recipe: Settings, config: Settings) -> "System":
        second_table = {key: recipe[key] for key in ("max_count", "candidates") if recipe.get("second_table")}
        share = recipe.get("parallel_share", 1)
        if share < 1 and ("links_file" in recipe or config["task"] == "alignment"):
            raise AdikaError(f"{name}: parallel_share would leave out lines that have given or gold links")
        if "links_file" in recipe:
            return System({}, recipe["links_file"], second_table)
        parallel = {"share": share, "seed": config["seed"]} if share < 1 else {}
        if "program" in recipe:
            training = {"program": recipe["program"], "links": recipe.get("links", "grow-diag-final-and")}
            return System(training, None, second_table, parallel=parallel)
        thinning = {"tokens": recipe.get("monolingual_tokens"), "shuffled": recipe.get("shuffled")}
        monolingual = {key: value for key, value in thinning.items() if value}
        if "agreement" in recipe:
            without = {"without": recipe["without"]} if recipe.get("without") in _TRAINED_PARTS else {}
            return System({"agreement": recipe["agreement"] | without}, None, second_table, None, parallel, monolingual)
        phases = [phase["steps"] for phase in recipe.get("schedule", [])]
        if "links" not in recipe or all(steps == ["decipher"] for steps in phases):
            raise AdikaError(f"recipes.{name}: give links_file, or links and a schedule with model1 or hmm")
        keys = ["schedule", "links", "null_probability", "link_smoothing"]
        keys += ["alpha"] * any(len(steps) > 1 for steps in phases)
        system = System({key: recipe[key] for key in keys}, None, second_table, parallel=parallel)
        if not any("decipher" in steps for steps in phases):
            return system
        training = system.training | {key: recipe[key] for key in ("floor", "top_k")}
        if recipe["bigrams"] == "adjacent":
            training["swap"] = recipe["swap"]
        if recipe["e_step"] == "sampled":
            training["sampling"] = {key: recipe[key] for key in ("samples", "list_size")} | {"seed": config["seed"]}
        return replace(system, training=training, bigrams=recipe["bigrams"], monolingual=monolingual)

    @property
    def agreement(self) -> Settings:
        """Empty unless it is trained as joint-plus is."""
        return self.training.get("agreement", {})

    @property
    def program(self) -> str | None:
        """The outside aligner that it runs, if any."""
        return self.training.get("program")

    @property
    def bigram_files(self) -> str:
        """The name under which its bigrams are counted, once for all systems that use the same."""
        size = [str(self.monolingual["tokens"])] if "tokens" in self.monolingual else []
        return "-".join([self.bigrams or "", *size, *["shuffled"] * ("shuffled" in self.monolingual)])

    def placebo(self) -> "System | None":
        real = (self.bigrams or self.agreement) and "shuffled" not in self.monolingual
        return replace(self, monolingual=self.monolingual | {"shuffled": True}) if real else None

    def describe(self) -> str:
        if self.links_file:
            parts = [f"links from {self.links_file}"]
        elif self.program:
            parts = [f"{self.program} at its defaults", f"{self.training['links']} links"]
        elif self.agreement:
            parts = ["HMMs that agree, under a prior from spelling and any monolingual text"]
            parts += [f"without {self.agreement['without']}"] if "without" in self.agreement else []
        else:
            phases = (
                f"{' with '.join(_STEP_NAMES[step] for step in phase['steps'])} × {phase['iterations']}"
                for phase in self.training["schedule"]
            )
            parts = [", ".join(phases), f"{self.training['links']} links"]
        if self.parallel:
            parts.append(f"{self.parallel['share']:.0%} of the parallel text")
        if self.bigrams or self.monolingual:
            size = f" of {self.monolingual['tokens']:,} tokens" if "tokens" in self.monolingual else ""
            kind = f"{self.bigrams} bigrams" if self.bigrams else "monolingual text"
            parts.append(f"{kind}{size}{', shuffled' * ('shuffled' in self.monolingual)}")
        if "sampling" in self.training:
            parts.append(f"{self.training['sampling']['samples']} samples a bigram")
        if "alpha" in self.training:
            parts.append(f"α = {self.training['alpha']:g}")
        parts += ["phrases from the baseline's links"] * self.baseline_links + ["weighted lines"] * self.weighted
        return "; ".join(parts + ["second table"] * bool(self.second_table))
