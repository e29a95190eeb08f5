"""The E-step of a round: a quick decoder translates real text, and its phrases' links make the result a bitext."""

from collections.abc import Collection
from itertools import islice

import numpy as np

from adika.align.links import Links
from adika.decode.configuration import Configuration
from adika.decode.decoder import search
from adika.decode.edits import best_path
from adika.decode.features.distortion import Distortion
from adika.decode.features.guard import Guard
from adika.decode.features.language_model import KENLM
from adika.decode.features.penalties import PhrasePenalty, UnknownWordPenalty, WordPenalty
from adika.decode.features.reordering import LexicalReordering
from adika.decode.features.shape import PhraseShape
from adika.decode.features.synthetic import SyntheticPairs
from adika.decode.options import Batch, Sentence
from adika.phrases.extract import LONGEST
from adika.support.arrays import offsets_of, ranges, rows_of
from adika.support.checkpoint import Checkpoint
from adika.support.progress import progress
from adika.support.threads import ordered_map, spans
from adika.text.arrays import Bitext, Text
from adika.train.rounds.maximisation import count
from adika.train.rounds.pairs import Evidence, Linked, joined

_DISTORTION_LIMIT, _POP_LIMIT, _TABLE_LIMIT = 4, 20, 8
# As in SyntheticPairs. Here no other table scores the real pairs.
_START = (-0.3, -0.3, *(0.05, 0.05, 0.03, 0.03, 0.08, 0.04, 0.04) * 2, 1.5, 0.5)
_SHARD = 5000  # lines


def quick_model(evidence: Evidence, language_model: KENLM) -> Configuration:
    learned, reordering = count(evidence, alone=True)
    features = [
        UnknownWordPenalty(UnknownWordPenalty.start),
        WordPenalty((-0.6,)),
        PhrasePenalty((0.1,)),
        Distortion(Distortion.start),
        SyntheticPairs(_START, None, {"table-limit": _TABLE_LIMIT}, data=SyntheticPairs.prepared(learned)),
        LexicalReordering((0.15,) * 6, data=reordering),
        language_model,
        PhraseShape(PhraseShape.start),
        Guard(()),
    ]
    return Configuration(features, _DISTORTION_LIMIT, _POP_LIMIT)


def translate_linked(model: Configuration, sentences: list[Sentence]) -> Linked:
    batch = Batch(model, sentences)
    lattices = (search(model, batch, number) for number in range(len(sentences)))
    paths = [hypotheses.take(best_path(hypotheses, goal)[1:]) for hypotheses, goal, _ in lattices]
    options, starts = (np.concatenate([own[name] for own in paths], dtype=np.int64) for name in ("option", "start"))
    firsts = offsets_of(np.array(list(map(len, paths))))
    lengths = np.diff(batch.options.offsets)[options]
    places, lines = offsets_of(lengths), rows_of(firsts)
    words = batch.options.words[ranges(batch.options.offsets[options], lengths)].astype(np.int32)
    target = Text(list(batch.words), words, places[firsts]).without("")
    bits = np.unpackbits(batch.entries.links[options].view(np.uint8), bitorder="little")
    step, e, f = np.nonzero(bits.reshape(-1, LONGEST, LONGEST))
    ends = starts[step] + f, places[step] + e - target.offsets[lines[step]]
    links = Links(np.searchsorted(step, firsts), *(own.astype(np.int32) for own in ends))
    return Linked(Bitext(batch.entries.phrases.source.text, target), links)


def synthesise(
    model: Configuration, text: Text, names: Collection[str], label: str, threads: int, checkpoint: Checkpoint
) -> Linked:
    """Each shard is kept in the checkpoint, under `label`, as soon as it is done."""
    lines, bounds = text.sentences(), spans(len(text), _SHARD)
    shards = ((start, list(islice(lines, stop - start))) for start, stop in bounds)

    def translated(shard: tuple[int, list[list[str]]]) -> Linked:
        name = f"{label}, line {shard[0] + 1}"
        if not (found := checkpoint.load(name, None)):
            found = translate_linked(model, [Sentence(words, [word in names for word in words]) for words in shard[1]])
            checkpoint.save(name, 1, found)
        return found

    return joined(progress(ordered_map(translated, shards, threads), label, len(bounds)))
