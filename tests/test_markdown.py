"""Translating Markdown."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from scrambling import SIGNS, request_for, scramble

import adika as api
from adika.formats.reading import Request
from adika.formats.registry import DOCUMENTS, read_rows

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
CASES = {
    "# Ny saka {#saka} #": "# The cat {#saka} #",
    "Ny alika\n===": "The dog\n===",
    "Mahita **vary** ny _alika_.": "The _dog_ sees **rice**.",
    "> 1. Mahita vary\n>    ny alika.": "> 1. The\n>    dog sees rice.",
    "- [x] Saka  \n  Vary": "- [x] Cat  \n  Rice",
    'Tia [rano](<rano.html> "Rano") ny [saka][].': 'The [cat][saka] likes [water](<rano.html> "Rano").',
    "[saka]: /saka": "[saka]: /saka",
    "Tia `rano` ny saka[^1].": "The cat[^1] likes `rano`.",
    "[^1]: Ny alika": "[^1]: The dog",
    "[![Ny saka](saka.png)](<saka>) <tel:saka>": "[![The cat](saka.png)](<saka>) <tel:saka>",
    "| Saka | Saka |\n|:--|--:|\n| Ny `a\\|b` | ~~Vary~~ |": "| Cat | Cat |\n|:--|--:|\n| The `a\\|b` | ~~Rice~~ |",
    "```saka\nSaka\n```\n\n    Saka\n\n***": "```saka\nSaka\n```\n\n    Saka\n\n***",
    'Tia <kbd>rano</kbd> ny <a title="Vary">saka</a>.': 'The <a title="Rice">cat</a> likes <kbd>rano</kbd>.',
    "<details>\n  <summary>Ny saka</summary>\n</details>": "<details>\n  <summary>The cat</summary>\n</details>",
    '<div translate="no">\n\nSaka\n\n</div>\n\nSaka': '<div translate="no">\n\nSaka\n\n</div>\n\nCat',
    "<kbd>\n\nSaka</kbd>\n\nVary": "<kbd>\n\nSaka</kbd>\n\nRice",
    "> [!NOTE]\n> Tia $a_b$ ny saka.\n\n$$\nsaka\n$$": "> [!NOTE]\n> The cat likes $a_b$.\n\n$$\nsaka\n$$",
}
SOURCE, TARGET = ("---\ntitle: Saka\n---\n" + "\n\n".join(own) + "\n" for own in (CASES, CASES.values()))


def shape(text):
    """Each node with its parent, but for text and the line ends in it."""
    nodes = [own for own in SyntaxTreeNode(PARSER.parse(text)).walk() if own.type not in ("root", "text", "softbreak")]
    kept = ("code_inline", "fence", "code_block")
    return Counter(
        (own.parent.type, own.type, own.attrs.get("href"), own.content * (own.type in kept)) for own in nodes
    )


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_it_is_written_as_it_was_but_for_its_text(tiny_model, line_end):
    found = api.Translator(tiny_model, threads=1).translate_document(SOURCE.replace("\n", line_end), "markdown")
    assert found == TARGET.replace("\n", line_end)


@pytest.mark.parametrize("seed", range(10))
def test_any_translation_has_the_same_tree(seed):
    nested = "\n*a **b** (c)*, [d `e` *f*](g)__h__ `i`, `j`\nk **`l`** m\n"
    assert shape(scramble(SOURCE + nested, "markdown", seed).decode()) == shape(SOURCE + nested)


@given(
    st.lists(st.sampled_from([*SIGNS, " ", " ", "a"]), min_size=1, max_size=6).map("".join).filter(str.strip),
    st.sampled_from(["saka", "# saka", "- saka", "saka\n---", "|saka|\n|-|", "[saka](a)", "1*saka*1", "1 **saka**"]),
)
def test_text_stays_text(translation, source):
    (flow,) = (document := DOCUMENTS["markdown"](request_for(source))).flows
    flow.items = [translation.strip() if own == "saka" else own for own in flow.items]
    found = document.write().decode()
    texts = [own.content for own in SyntaxTreeNode(PARSER.parse(found)).walk() if own.type == "text"]
    assert shape(found) == shape(source) and translation.strip() in "".join(texts)


def test_its_paragraphs_are_monolingual_text(write):
    path = write("a.md", "# Saka\n\n```\nvary\n```\n- Tia *rano*\n  ny alika.\n")
    rows = read_rows(Request(path, ["mg"]))
    assert [(row.line, *row.cells) for row in rows] == [(1, "Saka"), (6, "Tia rano ny alika.")]
