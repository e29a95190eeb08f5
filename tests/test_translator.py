import numpy as np

from adika.systems.lexicon import Entry
from adika.translate.assemble import second_table
from adika.translate.decoder import Translation
from adika.translate.translator import recase


def test_copies_keep_their_case_and_other_words_take_their_usual_one():
    source = ["Nahita", "iPhone", "i", "Apple"]
    translation = Translation(
        ["in", "paris", "i", "nahita", "apple", ".", "iphone"], [-1, -1, -1, 0, -1, -1, 1], np.empty(0), 0
    )
    assert recase(translation, source, {"paris": "Paris", "i": "I"}) == [
        "In",
        "Paris",
        "I",
        "Nahita",
        "Apple",
        ".",
        "iPhone",
    ]


def test_the_second_table_leaves_names_numbers_and_common_words_alone():
    counts = {"new": 0, "rare": 2, "common": 6, "rabe": 0, "2014": 0}
    lexicon = [Entry(word, target, 0.5, 0.1, seen) for word, seen in counts.items() for target in (",", "x", "y")]
    lines = second_table(lexicon, {"rabe"}, max_count=5, candidates=1)
    assert [line.split(" ||| ")[:2] for line in lines] == [["new", "x"], ["new", "new"], ["rare", "x"]]
