"""Synthetic pairs, for training other models."""

import json

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from adika.apps.synthetic import best_by_length
from adika.support.files import read_lines

TEXT = "Ny alika mahita vary. Ny saka tia vary.\n\nNy alika mahita vary.\nEny.\nXa yb zc wd.\nNy alika tia qqq.\n"


def test_pairs_are_the_models_translations_and_what_is_left_out_is_counted(adika, tiny, write, tmp_path):
    adika("export", tiny, out := tmp_path / "pairs.jsonl.gz", "--text", write("news", TEXT), "--best", 1)
    records = list(map(json.loads, read_lines(out)))
    sources, targets = zip(*(record["translation"].values() for record in records), strict=True)
    assert sources == ("Ny alika mahita vary.", "Ny saka tia vary.", "Ny alika tia qqq.")
    assert list(targets) == adika("translate", tiny, "-i", write("sources", "\n".join(sources)))
    assert [record["line"] for record in records] == [1, 1, 6] and all(0 < own["score"] < 1 for own in records)
    assert all(own["synthetic"] == list(own["translation"])[1] for own in records)
    best = max(records, key=lambda record: record["score"])
    assert list(map(json.loads, adika("export", tiny, "-", "--text", tmp_path / "news", "--best", 0.3))) == [best]


def test_a_copy_is_seen_where_its_words_touch_marks(adika, tiny, write):
    assert not adika("export", tiny, "-", "--text", write("news", "Xa, yb, (zc) alika."), "--best", 1)


def test_the_pairs_can_be_read_back_as_a_bitext(adika, tiny, write, tmp_path):
    given = "--languages", "mg", "en"
    adika("export", tiny, out := tmp_path / "pairs.jsonl", "--text", write("news", TEXT), "--best", 1, *given)
    assert len(adika("align", "-i", out, *given)) == 3


def test_pairs_need_their_text_and_their_format(adika, tiny, write, tmp_path):
    assert "take --text" in adika("export", tiny, tmp_path / "pairs.jsonl", fails=True)
    assert "take --text" in adika("export", tiny, tmp_path / "pairs.tsv", "--text", write("news", TEXT), fails=True)


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(3, 14)), max_size=20), st.sampled_from([0.1, 0.5, 1]))
def test_each_band_of_lengths_keeps_its_best(rows, share):
    scores, lengths = np.array(rows, np.int64).reshape(-1, 2).T
    chosen = best_by_length(scores, lengths, share)
    for band in (lengths // 5 == own for own in range(3)):
        assert sorted(scores[band & chosen])[::-1] == sorted(scores[band])[::-1][: int(np.ceil(share * band.sum()))]
