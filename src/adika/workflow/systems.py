"""A system's settings, from its recipe, the recipes that it extends, and the config."""

from dataclasses import dataclass

from adika.support.errors import AdikaError
from adika.support.resources import read_resource
from adika.workflow.config import Settings, unknown

_STEP_NAMES = {"model1": "Model 1", "hmm": "HMM", "decipher": "decipherment"}


def _inherited(name: str, recipes: Settings, path: tuple[str, ...] = ()) -> Settings:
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

    @staticmethod
    def named(name: str, config: Settings) -> "System":
        built_in = read_resource("resources/systems.yaml")
        for clash in built_in.keys() & config["recipes"].keys():
            raise AdikaError(f"recipes.{clash}: that system is built in; give yours another name and extend it")
        bigrams = config.get("bigrams", "dependency" if "target" in config["parsers"] else "adjacent")
        shared = {"alpha": config["alpha"], "bigrams": bigrams, **config["alignment"], **config["decipherment"]}
        recipe = shared | _inherited(name, built_in | config["recipes"])
        second_table = {key: recipe[key] for key in ("max_count", "candidates") if recipe.get("second_table")}
        if "links_file" in recipe:
            return System({}, recipe["links_file"], second_table)
        phases = [phase["steps"] for phase in recipe.get("schedule", [])]
        if "links" not in recipe or all(steps == ["decipher"] for steps in phases):
            raise AdikaError(f"recipes.{name}: give links_file, or links and a schedule with model1 or hmm")
        keys = ["schedule", "links", "null_probability", "link_smoothing"]
        deciphers = any("decipher" in steps for steps in phases)
        keys += ["floor", "top_k"] * deciphers
        keys += ["alpha"] * any(len(steps) > 1 for steps in phases)
        return System({key: recipe[key] for key in keys}, None, second_table, recipe["bigrams"] if deciphers else None)

    def describe(self) -> str:
        if self.links_file:
            parts = [f"links from {self.links_file}"]
        else:
            phases = (
                f"{' with '.join(_STEP_NAMES[step] for step in phase['steps'])} × {phase['iterations']}"
                for phase in self.training["schedule"]
            )
            parts = [", ".join(phases), f"{self.training['links']} links"]
        if self.bigrams:
            parts.append(f"{self.bigrams} bigrams")
        if "alpha" in self.training:
            parts.append(f"α = {self.training['alpha']:g}")
        return "; ".join(parts + ["second table"] * bool(self.second_table))
