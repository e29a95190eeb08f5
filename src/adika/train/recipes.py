"""A system's settings, from its recipe and the config. Only here are aligners told apart."""

from dataclasses import dataclass, replace
from typing import Any

from adika.support.config import Settings, recipe_schema, unknown
from adika.support.errors import AdikaError
from adika.support.resources import read_resource
from adika.train.aligners.agreement import Agreement
from adika.train.aligners.aligner import Aligner
from adika.train.aligners.given import Eflomal, LinksFile
from adika.train.aligners.schedule import Schedule

PLACEBO, ROUNDS = "-placebo", "rounds"
# Chosen on mg-en's tune BLEU, and on es-align's dev links.
_ALPHAS = {"translation": 1, "alignment": 30}
# A recipe takes the aligner of the first of these keys that it has, and else a schedule.
ALIGNERS: dict[str, type[Aligner]] = {"links_file": LinksFile, "program": Eflomal, "agreement": Agreement}


def _kind(recipe: Settings) -> type[Aligner]:
    return next((kind for key, kind in ALIGNERS.items() if key in recipe), Schedule)


def _parts() -> list[Any]:
    """What `without` can take away besides a feature, after None."""
    return recipe_schema()["properties"]["without"]["anyOf"][0]["enum"]


def aligner_for(settings: Settings) -> Aligner:
    """An untrained aligner, from a system's `training`."""
    return _kind(settings)(settings)


def _extended(base: Settings, own: Settings) -> Settings:
    """One pretrained model may be changed without naming the others."""
    return base | own | {"pretrained": base.get("pretrained", {}) | own.get("pretrained", {})}


def _inherited(name: str, recipes: Settings, path: tuple[str, ...] = ()) -> Settings:
    if name not in recipes and name.endswith(PLACEBO):
        return _inherited(name.removesuffix(PLACEBO), recipes, path) | {"shuffled": True}
    if name not in recipes:
        raise AdikaError(unknown("system", name, recipes))
    if name in path:
        raise AdikaError(f"recipes extend each other in a circle: {', '.join(path)}")
    own = recipes[name]
    return _extended(_inherited(own["extends"], recipes, (*path, name)) if "extends" in own else {}, own)


@dataclass(frozen=True)
class System:
    """Each part holds only the settings that the system uses, so that no other setting makes it rerun."""

    training: Settings  # the aligner's
    second_table: Settings  # empty for a system that has none
    share: float  # of the parallel text
    monolingual: Settings  # how that text is thinned; empty for all of it, as it is
    weighted: bool  # phrases are also scored with domain weighting
    baseline_links: bool  # phrases come from the baseline's links, and not from its own
    features: tuple[str, ...]  # the decoder's optional ones
    rounds: Settings  # of back-translation; empty for a system that has none
    parallel_only: bool  # it has no monolingual text but that of the language models
    pretrained: Settings  # the model of each of its features that has one
    target_tokens: int | None  # the most whose bigrams it reads

    @staticmethod
    def named(name: str, config: Settings, **changes: Any) -> "System":
        built_in = read_resource("resources/systems.yaml")
        for clash in built_in.keys() & config["recipes"].keys():
            raise AdikaError(f"recipes.{clash}: that system is built in; give yours another name and extend it")
        bigrams = config.get("bigrams", "dependency" if "target" in config["parsers"] else "adjacent")
        alpha = config.get("alpha", _ALPHAS[config["task"]])
        shared = {
            "alpha": alpha,
            "bigrams": bigrams,
            "seed": config["seed"],
            "classifier": config["task"] == "alignment",
            **config["alignment"],
            **config["decipherment"],
        }
        own = _extended(_inherited(name, built_in | config["recipes"]), changes)
        own["features"] = list(
            dict.fromkeys([*own.get("features", ()), *filter(own["pretrained"].get, own["pretrained"])])
        )
        for key in own.keys() & ({"schedule", "links", "alpha"} if "agreement" in own else ()):
            raise AdikaError(f"{name}: {key} does nothing with agreement; it is for the paper's systems")
        for key in own.keys() & {"classifier", "encoder", "encoder_layer"} if "agreement" not in own else ():
            raise AdikaError(f"{name}: {key} is for joint-plus, and does nothing without agreement")
        if "without" in own and "agreement" not in own and own["without"] not in own["features"]:
            raise AdikaError(f"{name}: without does nothing without agreement")
        if own.get("without") not in (parts := [*_parts(), *own["features"]]):
            raise AdikaError(f"{name}: without: {unknown('part', own['without'], parts[1:])}")
        recipe, without, share = shared | own, own.get("without"), own.get("parallel_share", 1)
        try:
            aligner = aligner_for(_kind(recipe).used(recipe))
        except AdikaError as error:
            raise AdikaError(f"recipes.{name}: {error}") from None
        if share < 1 and (aligner.files or without == "aligner" or config["task"] == "alignment"):
            raise AdikaError(f"{name}: parallel_share would leave out lines that have given, gold or baseline links")
        if own.get("target_tokens") and not aligner.bigrams:
            raise AdikaError(f"{name}: target_tokens is for a system that deciphers bigrams; see monolingual_tokens")
        alone, texts = without == "monolingual", config["monolingual"].values()
        second = own.get("second_table") and without != "second-table" and not alone
        off = {without, ROUNDS * (alone or not recipe["rounds"] or not any(texts) or config["engine"] == "moses")}
        features = tuple(key for key in own["features"] if not off & {key, "features"})
        reads = (aligner.bigrams or aligner.induces or ROUNDS in features) and not alone
        thinning = {"tokens": own.get("monolingual_tokens"), "shuffled": own.get("shuffled")}
        return System(
            aligner.settings,
            {key: recipe[key] for key in ("max_count", "candidates") if second},
            share,
            {key: value for key, value in thinning.items() if value and reads},
            bool(own.get("weighted")) and without != "weighting" and not alone and all(texts),
            without == "aligner",
            features,
            {key: recipe[key] for key in ("rounds", "round_tokens") if ROUNDS in features},
            alone,
            {key: model for key, model in own["pretrained"].items() if model and key in features},
            own.get("target_tokens"),
        )

    @property
    def aligner(self) -> Aligner:
        return aligner_for(self.training)

    @property
    def induces(self) -> bool:
        return self.aligner.induces and not self.parallel_only

    @property
    def models(self) -> list[str]:
        """The pretrained ones that it is given."""
        return list(dict.fromkeys(filter(None, [self.aligner.encoder, *self.pretrained.values()])))

    @property
    def bigrams(self) -> str | None:
        return self.aligner.bigrams

    def bigram_thinning(self, side: str) -> Settings:
        return self.monolingual | ({"tokens": self.target_tokens} if self.target_tokens and side == "target" else {})

    def bigram_files(self, side: str) -> str:
        """The name under which its bigrams are counted, once for all systems that use the same."""
        own = self.bigram_thinning(side)
        size = [str(own["tokens"])] if "tokens" in own else []
        return "-".join([self.bigrams or "", *size, *["shuffled"] * ("shuffled" in own)])

    def draw(self, run: int) -> "System":
        """As it is in a tuning run. An aligner that takes no seed is trained again for each."""
        return self if self.aligner.seeded or run == 1 else replace(self, training=self.training | {"draw": run})

    def placebo(self) -> "System | None":
        real = (self.bigrams or self.induces or self.rounds) and "shuffled" not in self.monolingual
        return replace(self, monolingual=self.monolingual | {"shuffled": True}) if real else None

    def describe(self) -> str:
        parts = {
            f"{self.share:.0%} of the parallel text": self.share < 1,
            f"{self.monolingual.get('tokens', 0):,} monolingual tokens": "tokens" in self.monolingual,
            f"{self.target_tokens or 0:,} target tokens": self.target_tokens,
            "monolingual words shuffled": "shuffled" in self.monolingual,
            "no monolingual text but the language models'": self.parallel_only,
            f"up to {self.rounds.get('rounds')} rounds of back-translation": self.rounds,
            "phrases from the baseline's links": self.baseline_links,
            "domain weighting": self.weighted,
            "second table": self.second_table,
            f"the pretrained {', '.join(dict.fromkeys(self.pretrained.values()))}": self.pretrained,
            f"the features {', '.join(self.features)}": self.features,
        }
        return "; ".join([self.aligner.describe(), *(part for part, there in parts.items() if there)])
