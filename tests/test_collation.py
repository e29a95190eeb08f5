import csv
import gzip
import random
import textwrap
from io import BytesIO
from pathlib import Path

import docx
import numpy as np
import pytest
from running import shell

from adika.align.encoder import Subwords
from adika.apps.collation import DOUBTFUL, NO_COUNTERPART, NO_PROSE, UNPAIRED, collate
from adika.data.counterparts import counterparts
from adika.data.parts import Part
from adika.data.prose import sentences_of
from adika.formats.lexicon import Entry
from adika.text.tokeniser import Tokeniser
from adika.workflow.launch import read_config
from adika.workflow.pairs import Plan

_draw = random.Random(1)
WORDS = [
    ["".join(_draw.choices(letters, k=_draw.randint(3, 7))) for _ in range(150)]
    for letters in ("abdeiklmn", "бгджзиюяф")
]


def sentences(count, seed=1, size=None):
    """Pairs in two languages that share no spelling."""
    draw = random.Random(seed)
    meanings = (
        draw.choices(range(150), [1 / (n + 5) for n in range(150)], k=size or draw.randint(4, 18)) for _ in range(count)
    )
    return [tuple(" ".join(words[n] for n in own).capitalize() + "." for words in WORDS) for own in meanings]


def lines(pairs, side):
    return "".join(f"{own[side]}\n" for own in pairs)


def rows(table):
    return list(csv.DictReader(table, dialect="excel-tab"))


def found(table):
    return [(row["source"], row["target"]) for row in rows(table)]


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_lost_chapters_and_joined_sentences_are_found_and_all_else_is_listed(adika, write):
    pairs = sentences(420)
    pairs[30:32] = [(f"{pairs[30][0][:-1]}, {pairs[31][0].lower()}", f"{pairs[30][1]} {pairs[31][1]}")]
    write("a", lines(pairs[:100] + pairs[220:], 0))
    write("b", lines(pairs[:10] + pairs[11:300] + pairs[380:], 1))
    table = adika("pair", "a", "b", "--left-out", "rest.tsv")
    assert found(table) == pairs[:10] + pairs[11:100] + pairs[220:300] + pairs[380:]
    rest = rows(Path("rest.tsv").read_text().splitlines())
    assert [row["source_line"] for row in rest if row["source"]] == list(map(str, [11, *range(181, 261)]))
    assert [row["target"] for row in rest if row["target"]] == [own[1] for own in pairs[100:220]]


def test_unrelated_documents_give_no_pairs(adika, write):
    write("a", lines(sentences(120), 0)), write("b", lines(sentences(110, 2), 1))
    assert not found(adika("pair", "a", "b"))
    assert "no sentence of a has a sure translation" in adika(
        "check", "--documents", "--source", "a", "--target", "b", fails=True
    )


def test_nor_do_many_short_ones_add_up_to_any(write):
    paths = [[write(f"{side}/{at}", lines(sentences(20, 50 * side + at), side)) for at in range(12)] for side in (0, 1)]
    assert all(own.fault for own in collate(paths, ["", ""], [{}, {}]))


def word(paragraphs):
    document = docx.Document()
    for text in paragraphs:
        document.add_paragraph(text)
    document.save(stream := BytesIO())
    return stream.getvalue()


FORMS = {
    "b.docx": word,
    "b.md": lambda texts: "\n\n".join("*" + own.replace(" ", "* ", 1) for own in texts),
    "b.html": lambda texts: "".join(f"<p>{own}</p>" for own in texts),
    "b.srt": lambda texts: "".join(
        f"{at + 1}\n00:{at:02}:00,000 --> 00:{at:02}:09,000\n{own}\n\n" for at, own in enumerate(texts)
    ),
    "b.po": lambda texts: "".join(f'msgid "m{at}"\nmsgstr "{own}"\n\n' for at, own in enumerate(texts)),
    "b.txt": lambda texts: "\n".join(textwrap.fill(own, 60) for own in texts),
    "b.gz": lambda texts: gzip.compress(("\ufeff" + "\r\n\r\n".join(texts).replace(" ", "  ")).encode()),
}


@pytest.mark.parametrize("name", FORMS)
def test_any_format_gives_its_sentences(adika, write, name):
    pairs = sentences(30)
    write("a", lines(pairs, 0))
    write(name, FORMS[name]([" ".join(own[1] for own in pairs[at : at + 3]) for at in range(0, 30, 3)]))
    assert found(adika("pair", "a", name)) == pairs


@pytest.mark.parametrize("out", ["pairs.tsv", "pairs.xlsx"])
def test_other_commands_read_the_pairs_as_they_were_written(adika, write, out):
    pairs = sentences(20)
    pairs[3], pairs[4] = tuple(f'"{own}"' for own in pairs[3]), tuple(f"=1 ||| {own}" for own in pairs[4])
    pairs[5:7] = [tuple(map(" ".join, zip(*pairs[5:7], strict=True)))]
    adika("pair", write("a", lines(pairs, 0)), write("b", lines(pairs, 1)), "-o", out)
    assert list(Part(".", "", files=out, languages=["en", "hau"]).pairs()) == pairs


@pytest.mark.parametrize(
    ("sources", "targets", "languages"),
    [
        ("a/1.docx a/x/2.md", "b/01.txt b/x/2.html.gz", ()),
        ("one.en two.en", "one.hau two.hau", ()),
        ("One_EN.docx two-English.md", "one_ha.docx two.hau.txt", ("en", "hau")),
        ("one_en.md two_en.md", "one.pt-BR.md two.pt-BR.md", ()),
        ("cat.md dog.md", "cat-final.md dog-final.md", ()),
    ],
)
def test_files_are_matched_by_name(sources, targets, languages):
    ours, theirs = (list(map(Path, own.split())) for own in (sources, targets))
    alone = ours[0].with_name("other.txt")
    assert counterparts([*ours, alone], theirs[::-1], languages) == (sorted(zip(ours, theirs, strict=True)), [alone])


def test_folders_share_a_lexicon_and_name_what_has_no_counterpart(write):
    pairs, short = sentences(150), sentences(8, 2, size=9)
    paths = [
        [write("en/long.txt", lines(pairs, 0)), write("en/short.txt", lines(short, 0)), write("en/new.txt", "Abe.")],
        [
            write("ru/long.md", lines(pairs, 1).replace("\n", "\n\n")),
            write("ru/short", lines(short[1:], 1)),
            write("ru/a.png", b"\0"),
        ],
    ]
    matches = list(collate(paths, ["", ""], [{}, {}]))
    assert [(own.source.text, own.target.text) for own in matches if not own.fault] == pairs + short[1:]
    left = [(own.fault, (own.source.path or own.target.path).name) for own in matches if own.fault]
    assert left == [(NO_COUNTERPART, "new.txt"), (NO_PROSE, "a.png"), (UNPAIRED, "short.txt")]


class Knowing:
    """An encoder that gives a word and its translation one vector."""

    def encode(self, texts):
        numbers = {word: at for words in WORDS for at, word in enumerate(words)}
        return (
            Subwords(np.arange(len(own)), np.eye(150, dtype=np.float32)[[numbers[w.lower().strip(".")] for w in own]])
            for own in texts
        )


@pytest.mark.parametrize(
    "help", [{"encoder": Knowing()}, {"lexicon": [Entry(f, e, 1, 1, 9) for f, e in zip(*WORDS, strict=True)]}]
)
def test_a_lexicon_or_an_encoder_settles_what_lengths_cannot(write, help):
    pairs = sentences(12, size=9)
    paths = [[write("a", lines(pairs[:3] + pairs[4:], 0))], [write("b", lines(pairs[:8] + pairs[9:], 1))]]
    alone, helped = (
        [(own.source.text, own.target.text) for own in collate(paths, ["", ""], [{}, {}], **given) if not own.fault]
        for given in ({}, help)
    )
    assert alone != helped == pairs[:3] + pairs[4:8] + pairs[9:]


def test_a_doubtful_pair_is_left_out_with_both_places(write):
    paths = [[write(name, lines(sentences(1), side))] for side, name in enumerate("ab")]
    [match] = collate(paths, ["", ""], [{}, {}], least=0.999)
    assert (match.fault, match.source.line, match.target.line) == (DOUBTFUL, 1, 1)


def test_a_model_that_knows_none_of_the_words_does_no_harm(adika, write, tiny_model):
    pairs = sentences(10)
    write("a", lines(pairs, 0)), write("b", lines(pairs, 1))
    assert found(adika("pair", "a", "b", "--model", tiny_model)) == pairs


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("b.pdf", "%PDF-1.4", "b.pdf is PDF, whose sentences adika cannot pair"),
        ("b", "\n \n", "b has no text"),
        ("b", "Abe.\rDil.\r", "b, line 1: a carriage return"),
        ("b", b"Abe.\n\xff", "b, line 2: not UTF-8"),
        ("b", "Abe.\n" + "ab " * 2001, "b, line 2: a sentence of over 2,000 tokens"),
    ],
)
def test_a_fault_is_named_and_nothing_is_written(adika, write, name, content, message):
    write("a", "Abe."), write(name, content)
    assert message in adika("pair", "a", name, "-o", "out.tsv", fails=True) and not Path("out.tsv").exists()


def test_no_document_in_a_folder_is_written_over(adika, write):
    write("en/a.txt", "Abe."), write("ru/a.txt", "Би.")
    assert "is an input of this command" in adika("pair", "en", "ru", "-o", "ru/a.txt", fails=True)


def test_a_config_pairs_documents_once_for_both_directions_and_never_line_by_line(adika, write):
    pairs = sentences(60)
    write("a.docx", word(own[0] for own in pairs[1:])), write("b.docx", word(own[1] for own in pairs[:-1]))
    adika("init", "--source", "a.docx", "--target", "b.docx", "--both-ways")
    assert f"documents a.docx: 2 left out ({UNPAIRED}), first at a.docx, line 59" in "".join(adika("check"))
    plan = Plan(read_config(None))
    there, back = ([*Part(**own.parts(own.training)[0]).pairs()] for own in plan.experiments)
    assert there == pairs[1:-1] == [own[::-1] for own in back] and len(plan.documents()) == 1
    assert "pair_documents" in shell("adika run --verbose --dry-run", Path.cwd())
    assert "Use `adika pair`" in adika("align", "--source", "a.docx", "--target", "b.docx", fails=True)
    write("config.yaml", Path("config.yaml").read_text().replace(", format: documents", ""))
    assert "a.docx is a Word document, so its lines do not match" in adika("check", fails=True)


def test_a_title_or_a_number_is_no_sentence():
    found = sentences_of([(1, "1. Dr. Abe came"), (2, "late. He left.")], Tokeniser({}), whole=False)
    assert [own[:3] for own in found] == [("1. Dr. Abe came late. ", 1, False), ("He left. ", 2, True)]


@pytest.mark.parametrize(
    "texts",
    [
        ['"Go on. ', "Stop. ", '"Enough." ', "Yes."],
        ["Viens. ", "« Jamais. » ", "Oui."],
        ["„Komm.“ ", "Nein."],
        ["Venga. ", "¿Por qué? ", "— Nunca. — dijo. ", "(Bien.)"],
        ["好。", "“不。”", "是。"],
    ],
)
def test_a_quote_or_an_opening_mark_stays_with_its_sentence(texts):
    found = sentences_of([(1, "".join(texts))], Tokeniser({}), whole=False)
    assert [own.text.strip() for own in found] == list(map(str.strip, texts))
