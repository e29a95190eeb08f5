"""Parsing with a Stanza model that adika did not train, through Stanza's own pipeline."""

from pathlib import Path
from typing import Any

import stanza

from adika.support.errors import AdikaError
from adika.support.files import staged, write_json
from adika.support.progress import progress
from adika.support.threads import spans
from adika.syntax.batches import LONGEST
from adika.syntax.network import device
from adika.syntax.trees import Parse, Tree, Word, as_arrays
from adika.text.arrays import Text
from adika.text.marks import HYPHEN

# A parser's folder that has this file holds no model, just the arguments of stanza.Pipeline.
OPTIONS = "stanza.json"


def load_pipeline(options: dict[str, Any]) -> Any:
    arguments = {"processors": "tokenize,pos,lemma,depparse", "logging_level": "WARN", **options}
    try:
        return stanza.Pipeline(**arguments | {"tokenize_pretokenized": True, "device": device()})
    except Exception as error:  # Stanza has no common class for a model that it cannot find or load.
        raise AdikaError(f"Stanza could not load the model {options}: {error}") from None


def name_parser(options: dict[str, Any], out: Path) -> None:
    """Load the model once, which downloads it if need be, before many jobs ask for it."""
    load_pipeline(options)
    with staged(out) as folder:
        write_json(folder / OPTIONS, options)


def parse_stock(pipeline: Any, text: Text) -> Parse:
    pieces = [
        (start, ["-" if word == HYPHEN else word for word in words[start:stop]])
        for words in text.sentences()
        for start, stop in spans(len(words), LONGEST)
    ]
    trees: list[Tree] = []
    for first, last in progress(spans(len(pieces), 1000), "parsing"):
        document = pipeline([words for _, words in pieces[first:last]])
        for (start, _), sentence in zip(pieces[first:last], document.sentences, strict=True):
            trees.append(
                [
                    Word(word.text, word.upos, word.head and word.head + start, word.deprel.partition(":")[0], True)
                    for word in sentence.words
                ]
            )
    return as_arrays(trees)[1]
