from adika.formats.lexicon import Entry
from adika.train.second import induced_table, lexicon_table


def test_the_second_table_leaves_names_numbers_and_common_words_alone():
    counts = {"new": 0, "rare": 2, "common": 6, "rabe": 0, "2014": 0}
    lexicon = [Entry(word, target, 0.5, 0.1, seen) for word, seen in counts.items() for target in (",", "x", "y")]
    lines = lexicon_table(lexicon, {"rabe"}, max_count=5, candidates=1)
    assert [line.split(" ||| ")[:2] for line in lines] == [["new", "x"], ["new", "new"], ["rare", "x"]]


def test_a_name_is_copied_unless_its_guess_is_likely():
    chances = {"new": 0.1, "rabe": 0.1, "frantsa": 0.7}
    guesses = [Entry(word, "x", chance, 0.1, 0, (0, 0, 0)) for word, chance in chances.items()]
    lines = [line.split(" ||| ") for line in induced_table(guesses, {"rabe", "frantsa"}, max_count=5, candidates=1)]
    found = [(f, e, float(scores.split()[0])) for f, e, scores, _ in lines]
    assert found == [("new", "x", 0.1), ("new", "new", 0.9), ("frantsa", "x", 0.7), ("frantsa", "frantsa", 0.3)]
