"""Raw text in; offsets, probabilities, scores and a page out; and labels carried across the links."""

import json
import unicodedata
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

import adika as api
from adika.align.spans import Span, project_span, spans_of
from adika.apps.segments import Segment
from adika.support.files import read_lines, read_table
from adika.syntax.conllu import read_trees
from adika.text.marks import visible
from adika.text.tokeniser import Tokeniser

ODD = unicodedata.normalize("NFD", "  «Ọ̀rọ̀»,\u00ad é-té\u2028<b>x&y</b>"), "“Word”, \u200fsum\u00admer <b>x&y</b>…"


@pytest.fixture(scope="module")
def pairs(generated):
    return list(
        zip(*(list(read_lines(generated / f"train.{side}"))[:120] for side in ("source", "target")), strict=True)
    )


def test_offsets_count_the_characters_of_the_line_as_given(adika, pairs, write, tmp_path):
    lines = [*pairs, ODD, ("", "Lone")]
    files = [
        write(name, "\ufeff" + "\r\n".join([*own, ""]))
        for name, own in zip("fe", zip(*lines, strict=True), strict=True)
    ]
    flags = "align", "--source", files[0], "--target", files[1], "--format", "jsonl"
    printed = adika(*flags, "--raw", "--system", "joint-plus", "--save", tmp_path / "kept", "--html", tmp_path / "page")
    records = list(map(json.loads, printed))
    assert [(own["source"], own["target"]) for own in records] == lines and "\u2028" not in printed[-2]
    for own in records:
        for side in ("source", "target"):
            assert [own[side][start:end] for start, end in own[f"{side}_offsets"]] == own[f"{side}_tokens"]
    assert list(map(visible, records[-2]["source_tokens"][:7])) == ["«", "Ọ̀rọ̀", "»", ",", "é", "-", "té"]
    assert records[0]["target_tokens"][-1] == "." and (records[-1]["links"], records[-1]["score"]) == ([], 0)
    assert adika(*flags, "--load", tmp_path / "kept") == printed
    details = api.Aligner.train(lines, raw=True).details(lines)
    assert [json.loads(json.dumps(asdict(own))) for own in details] == records
    assert api.Aligner.load(tmp_path / "kept").details(lines[::-1]) == details[::-1]

    page = html.parse(str(tmp_path / "page"))
    assert not page.findall(".//b") and len(page.findall(".//line")) == sum(len(own["links"]) for own in records)
    shown = page.findall(".//section")[-2].findall(".//bdi")
    assert [own.text for own in shown] == records[-2]["source_tokens"] + records[-2]["target_tokens"]


@given(st.text("ae\u0301\u0323 \u00ad\u200b-'.…ต่", max_size=12), st.sampled_from(["words", "characters", "blanks"]))
def test_tokens_stand_in_order_and_leave_out_no_letter(line, split):
    found = Segment.of(line, Tokeniser({"split": split}))
    assert found.offsets == sorted(found.offsets) and all(start < end for start, end in found.offsets)
    covered = {place for start, end in found.offsets for place in range(start, end)}
    assert covered >= {place for place, letter in enumerate(line) if letter.isalpha()}


@pytest.mark.parametrize("system", ["baseline", "joint-plus"])
def test_probabilities_tell_right_links_and_the_score_tells_bad_pairs(adika, generated, write, system):
    key = {row["f"]: row["e"] for row in read_table(generated / "key.tsv")}
    f, e = (
        [line.lower()[:-1] for line in read_lines(generated / f"train.{side}")][:300] for side in ("source", "target")
    )
    e[:30] = e[1:30] + e[:1]
    flags = "align", "-i", write("pairs", "\n".join(map(" ||| ".join, zip(f, e, strict=True)))), "--system", system
    records = list(map(json.loads, adika(*flags, "--format", "jsonl")))
    assert [" ".join(f"{i}-{j}" for i, j, _ in own["links"]) for own in records] == adika(*flags)
    chances = {True: [], False: []}
    for own in records:
        for i, j, chance in own["links"]:
            chances[key[own["source_tokens"][i]] == own["target_tokens"][j]].append(chance)
    assert 1 >= np.mean(chances[True]) > np.mean(chances[False]) + 0.1 > 0.1
    scores = np.array([own["score"] for own in records])
    assert (scores[:30, None] < scores[30:]).mean() > 0.9


def test_the_page_can_be_printed(adika, write):
    assert adika("align", "-i", write("pairs", "a ||| b"), "--html")[0] == "<!doctype html>"


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 5), st.sampled_from([0.4, 0.7, 1])), max_size=6))
def test_a_span_goes_to_the_best_run_of_tokens(links):
    def merit(j):
        inside, outside = (
            [chance for i, at, chance in links if at == j and (1 <= i < 3) == own] for own in (True, False)
        )
        return max(inside) if inside else -max([0.2, *outside])

    best = max(sum(map(merit, range(start, end))) for start in range(7) for end in range(start, 7))
    found, span = project_span(Span(1, 3, "X"), links, 6)
    assert found == pytest.approx(best) == (sum(map(merit, range(*span[:2]))) if span else 0)


@pytest.mark.parametrize("tags", ["B-A I-A B-A O B-B", "I-A I-A B-A O I-B", "B-A E-A S-A O S-B", "B-A L-A U-A O U-B"])
def test_each_tagging_scheme_gives_the_same_spans(tags):
    assert spans_of(tags.split()) == [(0, 2, "A"), (2, 3, "A"), (4, 5, "B")]


@pytest.fixture
def project(adika, write):
    def run(labelled, translations="y1 y2 de y3 y4\n", links="0-3 1-1 2-0\n", **settings):
        return adika(
            "project",
            write("labelled", labelled),
            write("e", translations),
            "--links",
            write("links", links),
            **settings,
        )

    return run


def test_spans_and_token_labels_cross_given_links(project):
    labelled = (
        "\ufeff-DOCSTART- -X- O\r\n\r\n# id = 1\r\na  NN B-LOC\r\nb NN I-LOC\r\n# NN B-PER\r\nlost NN B-ORG\r\n\r\n\r\n"
    )
    assert project(labelled) == ["y1\tB-PER", "y2\tB-LOC", "de\tI-LOC", "y3\tI-LOC", "y4\tO", ""]
    assert project("New York\tN\nb\tV\nc\tO\n") == ["y1\tO", "y2\tV", "de\t_", "y3\tN", "y4\t_", ""]
    record = {
        "id": 7,
        "text": "e\u0301 bb c d",
        "spans": [{"start": 1, "end": 4, "label": "L", "text": ""}, [8, 9, "M"]],
    }
    [found] = map(json.loads, project(json.dumps(record)))
    assert found["spans"] == [{"start": 3, "end": 11, "label": "L", "text": "y2 de y3"}]
    assert (found["id"], found["text"], found["lost"]) == (7, "y1 y2 de y3 y4", [[8, 9, "M"]])


def test_a_tree_crosses_given_links(project, write):
    rows = (1, "a", "NOUN", 2, "nsubj"), (2, "b", "VERB", 0, "root"), (3, "c", "ADV", 2, "advmod")
    lines = project("".join("{}\t{}\t_\t{}\t_\t_\t{}\t{}\t_\t_\n".format(*row) for row in rows))
    [tree] = read_trees(write("out", "\n".join(lines)))
    assert [word[:4] for word in tree if word.sure] == [
        ("y1", "ADV", 2, "advmod"),
        ("y2", "VERB", 0, "root"),
        ("y3", "NOUN", 2, "nsubj"),
    ]


@pytest.mark.parametrize(
    ("labelled", "translations", "cause"),
    [
        ("a O\nb\n", "x\n", "labelled, line 2: expected a token"),
        ("a O\nb B-X\nc PER\n", "x\n", "labelled, line 3: expected O or a tag"),
        ("a O\rb O\r", "x\n", "labelled, line 1: a carriage return"),
        ("a O\n\nb O\n", "x\n", "has 2 sentences, but"),
        ("a O\n", "\n", "e, line 1: this format cannot hold an empty sentence"),
        ('{"text": "a", "spans": [[0, 2, "X"]]}', "x\n", "labelled, line 1: expected a span"),
        ('{"text": "a", "spans": []}\n{"text"', "x\nx\n", "labelled, line 2: not JSON"),
        ('{"text": "a"}', "x\n", "labelled, line 1: expected a list of spans"),
    ],
)
def test_a_fault_in_the_labelled_file_is_named(project, labelled, translations, cause):
    assert cause in project(labelled, translations, "\n", fails=True)


def test_with_no_links_given_it_aligns_raw_text_itself(adika, generated, pairs, write):
    key = {row["f"]: row["e"] for row in read_table(generated / "key.tsv")}
    records = [{"text": f, "label": [[0, f.index(" "), "VERB"]]} for f, _ in pairs]
    files = write("labelled", "\n".join(map(json.dumps, records))), write("e", "\n".join(e for _, e in pairs))
    found = list(map(json.loads, adika("project", *files)))
    right = [
        own["text"][a:b].lower() == key[own["source"].split()[0].lower()] for own in found for a, b, _ in own["label"]
    ]
    assert sum(right) > 0.8 * len(pairs)
