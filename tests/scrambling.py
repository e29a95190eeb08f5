"""A stand-in for the translator, which moves words far, drops some, and adds signs that are markup somewhere."""

import random
import re
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace

from adika.formats.document import OBJECT
from adika.formats.reading import Request
from adika.translate.markup import translate_document
from adika.translate.rendering import Rendered, Written

SIGNS = re.split(" ", r"* ** _ | --> 1. 2) - + # > < <b> <!-- &amp; & ` ``` [ ] ( : ! \ = --- ~~ % %d { } {\an8} 12 é")


def scrambled(text, chance, signs):
    source, words = [own.span() for own in re.finditer(r"\w+|\S", text)], []
    for at in sorted(range(len(source)), key=lambda at: at + 5 * chance.random()):
        word = text[slice(*source[at])]
        if word == OBJECT or not words or chance.random() > 0.1:
            gap = " " * (bool(words) and (word.isalnum() or chance.random() < 0.3))
            words.append(Written(gap, word.upper(), "copied", [at], range(at, at + 1), None))
        if signs and chance.random() < 0.1:
            sign = Written(" ", chance.choice(signs), "seen", [], range(at, at + 1), 0)
            if chance.random() < 0.5:
                words.append(sign)
            else:
                words[:1] = [sign._replace(gap=""), words[0]._replace(gap=" ")]
    return Rendered(source, words, [(0, 0), (len(source), len(words))], None)


def scramble(content, kind, seed=0, signs=SIGNS):
    chance = random.Random(seed)
    translator = SimpleNamespace(
        memory=SimpleNamespace(refresh=lambda: None, find=lambda _: None),
        translate=lambda passages, _: [SimpleNamespace(best=scrambled(own.text, chance, signs)) for own in passages],
    )
    return translate_document(translator, request_for(content), kind, None)


def request_for(content, languages=("mg", "en")):
    content = content if isinstance(content, bytes) else content.encode()
    return Request(Path("in"), languages, opener=lambda: BytesIO(content))
