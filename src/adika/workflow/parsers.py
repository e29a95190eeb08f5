"""Which parsers an experiment has, and what each learns from."""

from importlib.util import find_spec
from typing import NamedTuple

from adika.support.config import Settings

TARGET, SOURCE, SEED, PROJECTED, FULL = "target", "source", "source-seed", "source-projected", "source-full"
INSTALL = "the extra `parsers`: pip install 'path/to/adika[parsers]'"


def can_parse() -> bool:
    return all(map(find_spec, ("torch", "stanza")))


class Parser(NamedTuple):
    side: str
    gold: list[str]  # names of prepared treebanks
    projected: bool = False
    stanza: Settings | None = None  # in place of training


class Parsers:
    """The config's `parsers`. A treebank's name is the key that it stands under, such as `source.tagged`."""

    def __init__(self, config: Settings) -> None:
        self.treebanks = {
            f"{parser}.{key}": parts
            for parser, settings in config.items()
            for key in ("treebank", "tagged", "corrected")
            if (parts := settings.get(key))
        }
        self.tests = {side: config.get(side, {}).get("test", {}) for side in (TARGET, SOURCE)}
        self.dictionaries = config.get(SOURCE, {}).get("dictionaries", [])
        self.parsers: dict[str, Parser] = {}
        if TARGET not in config:
            return
        for name, side in ((TARGET, TARGET), (FULL, SOURCE)):
            if name in config:
                self.parsers[name] = Parser(side, self._given(f"{name}.treebank"), stanza=config[name].get("stanza"))
        if FULL in config and SOURCE not in config:
            return
        tagged, seed = self._given("source.tagged"), self._given("source.treebank")
        if seed:
            self.parsers[SEED] = Parser(SOURCE, seed + tagged)
            self.parsers[PROJECTED] = Parser(SOURCE, [], projected=True)
        self.parsers[SOURCE] = Parser(SOURCE, seed + tagged + self._given("source.corrected"), projected=True)

    def _given(self, name: str) -> list[str]:
        return [name] if name in self.treebanks else []

    def for_monolingual(self, side: str) -> str:
        return FULL if side == SOURCE and FULL in self.parsers else side

    def tested(self) -> list[tuple[str, str, str]]:
        """(parser, side, set) for each score."""
        return [(name, side, test) for name, (side, *_) in self.parsers.items() for test in self.tests[side]]

    def groups(self) -> list[list[Settings]]:
        """All the lists of parts that are read."""
        return [*self.treebanks.values(), *self.tests[TARGET].values(), *self.tests[SOURCE].values(), self.dictionaries]
