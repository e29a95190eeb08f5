"""Reading the annotated files that a config names, and the stages that prepare them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from adika.data.overlap import read_held_out
from adika.data.parts import Part
from adika.data.tally import Tally, write_tally
from adika.support.config import Settings
from adika.support.errors import AdikaError, FileError
from adika.support.files import read_lines, split_words, write_json
from adika.syntax.conllu import Sentence, read_conllu, write_trees
from adika.syntax.retokenise import retokenise
from adika.syntax.trees import BLANK, TAGS, Tree, Word, depths
from adika.text.tokeniser import Tokeniser

_INTENT_RECORD = re.compile(r"Q1: .*Answer: (\w)|(Q6: src DS)\s*$|^(\d+) (-?\d+)")


def _is_withheld(sentence: Sentence) -> bool:
    return all(word.form == BLANK for word in sentence.tree)


@dataclass(frozen=True)
class Annotated(Part):
    """Files of trees, of `word|TAG` sentences, or of `word TAG` lines. `tags` maps their tags to UD's."""

    format: str = "conllu"
    listed: str = ""
    sentences: int | None = None
    tags: dict[str, str] = field(default_factory=dict)

    def _chosen(self) -> list[Path]:
        paths = self.paths(self.files)
        if not self.listed:
            return paths
        names = tuple(f"/{line.strip()}" for line in read_lines(Path(self.folder, self.listed)) if line.strip())
        return [path for path in paths if f"/{path.as_posix()}".endswith(names)]

    def _tagged(self, path: Path) -> Iterator[Tree]:
        for number, line in enumerate(self.read(path), 1):
            items = split_words(line)
            pairs = [item.rpartition("|")[::2] for item in items]
            if self.format == "word-list" and items:
                pairs = [(" ".join(items[:-1]), items[-1])]
            tree = []
            for form, tag in pairs:
                if not form:
                    raise FileError(path, number, f"expected a word and its tag, found {tag!r}")
                if self.tags.get(tag, tag) not in (*TAGS, BLANK):
                    raise FileError(path, number, f"the tag {tag!r} is not UD's, and no tag map has it")
                tree.append(Word(form, self.tags.get(tag, tag)))
            yield tree

    def _intent(self, path: Path) -> Iterator[Tree]:
        """The corrected, unlabelled source trees of INTENT's records that are marked clean."""
        lines = self.read(path)
        clean, start = False, 0
        tree: Tree = []
        for number, line in enumerate(lines, 1):
            match = _INTENT_RECORD.search(line)
            if match and match[1]:
                clean = match[1] == "y"
            elif match and match[2] and clean:
                tree, start = [Word(form) for form in split_words(lines[number])], number
            elif match and match[3] and tree and number > start + 3:
                place, head = int(match[3]) - 1, max(int(match[4]), 0)
                if not 0 <= place < len(tree) or head > len(tree):
                    raise FileError(path, number, f"this arc is outside a sentence of {len(tree)} words")
                tree[place] = tree[place]._replace(head=head, sure=True)
            elif line.startswith("#") and tree:
                # A few corrections make a word its own ancestor. Those arcs are left unknown.
                found = depths([word.head for word in tree])
                yield [Word(word.form) if depth is None else word for word, depth in zip(tree, found, strict=True)]
                tree = []

    def _all(self) -> Iterator[Sentence]:
        for path in self._chosen():
            if self.format == "conllu":
                sentences = list(read_conllu(path))
                if sentences and all(map(_is_withheld, sentences)):
                    raise AdikaError(f"{path}: every word's form is _; add the text that this treebank leaves out")
                yield from sentences
            else:
                trees = self._intent(path) if self.format == "intent" else self._tagged(path)
                yield from map(Sentence.of, filter(None, trees))

    def annotated(self) -> Iterator[Sentence]:
        return islice(self._all(), self.sentences)


def prepare_trees(
    parts: Sequence[Settings], tokeniser: Tokeniser, held: Sequence[Path], out: Path, tally: Path
) -> None:
    """Write annotated sentences as CoNLL-U in the pipeline's tokens, without those of the `held` sets."""
    held_out = read_held_out(held, tokeniser)
    counts: Tally = Counter()
    kept = []
    for part in (Annotated(**settings) for settings in parts):
        if not (sentences := list(part.annotated())):
            raise AdikaError(f"{Path(part.folder, part.files)} holds no sentence")
        for tree in ([] if _is_withheld(sentence) else retokenise(sentence, tokeniser) for sentence in sentences):
            if not tree:
                step = "dropped: no visible text"
            elif held_out.overlaps([word.form for word in tree]):
                step = "dropped: in a tune or test set"
            else:
                step = "sentences kept"
                kept.append(tree)
            counts.update([(part.name, "sentences read"), (part.name, step)])
    write_trees(out, kept)
    write_tally(tally, counts)


def prepare_dictionary(parts: Sequence[Settings], out: Path) -> None:
    """Write the tags that each lowercased word may take. The first dictionary to list a word decides."""
    allowed: dict[str, list[str]] = {}
    for part in parts:
        own: dict[str, set[str]] = {}
        for sentence in Annotated(**part).annotated():
            for word in sentence.tree:
                if word.tag != BLANK:
                    own.setdefault(word.form.lower(), set()).add(word.tag)
        allowed = {form: sorted(tags) for form, tags in own.items()} | allowed
    write_json(out, allowed)
