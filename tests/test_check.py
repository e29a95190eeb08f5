import random

import pytest

from adika.support.files import read_lines


@pytest.fixture
def sides(generated):
    """Lines of one to four sentences, so that their lengths vary as real ones do."""
    rng, texts = random.Random(0), [list(read_lines(generated / f"train.{side}")) for side in ("source", "target")]
    lines = [rng.sample(range(600), rng.randint(1, 4)) for _ in range(500)]
    return [
        [" ".join(text[n][:-1] for n in line) + f" {number}" for number, line in enumerate(lines)] for text in texts
    ]


@pytest.fixture
def check(adika, write):
    def run(source, target, fails=False, flags=(), **others):
        texts = {"source": source, "target": target, **others}
        files = [(f"--{name.replace('_', '-')}", write(name, "\n".join(own) + "\n")) for name, own in texts.items()]
        found = adika("check", *flags, *(part for pair in files for part in pair), fails=fails)
        return found if fails else "\n".join(found)

    return run


def test_sound_text_gets_its_counts_and_an_estimate_and_no_warning(check, sides):
    found = check(*sides, source_mono=[*sides[0], sides[0][0]], target_mono=sides[1], flags=["--strict"])
    assert "500 lines" in found and "1 repeated lines" in found and "minutes" in found and "No fault" in found


@pytest.mark.parametrize(("side", "way"), [(0, "later"), (1, "earlier")])
def test_a_drift_is_placed(check, sides, side, way):
    sides[side].append(sides[side].pop(211))
    found = check(*sides)
    assert f"1 line {way}" in found and found.count("drifted") == 1
    assert abs(int(found.partition("drifted")[2].partition("line ")[2].partition(":")[0]) - 212) <= 2
    check(*sides, flags=["--strict"], fails=True)


def test_sides_in_another_order_are_found(check, sides):
    assert "lengths are unrelated" in check(sides[0], sorted(sides[1]))


def test_swapped_lines_sets_and_monolingual_text_are_found(check, sides):
    source, target = sides
    assert "swapped in 50 of 500 pairs" in check(source[:450] + target[450:], target[:450] + source[450:])
    assert "set tune: source and target look swapped" in check(*sides, tune_source=target[:9], tune_target=source[:9])
    assert "like the target language" in check(*sides, source_mono=target)
    english = [f"the {line} of that" for line in source]
    assert "en is on the other side" in check(english, target, flags=["--languages", "xx", "en"])
    assert "look swapped" not in check(english, target, flags=["--languages", "en", "xx"])


def test_empty_repeated_and_leaked_lines_and_unseen_words_are_counted(check, sides):
    source, target = sides
    test = {"test_source": ["Aaa bbb ccc!", "new " * 6], "test_target": ["x", "y"]}
    found = check([*source, "", source[3], "aaa bbb ccc"], [*target, "z", target[3], "z"], **test)
    for what, line in (("an empty side", 501), ("is repeated", 502), ("in a tune or test set", 503)):
        assert any(f"{what} in 1 of 503" in own and f"source, line {line}." in own for own in found.split("\n")), what
    assert "70.0% of source tokens are unseen" in found


def test_a_tokeniser_that_does_not_suit_is_pointed_out(check, sides):
    assert "lines are very long" in check(*sides, source_mono=["\r".join(sides[0])])
    assert "source.split to characters" in check([line.replace(" ", "") for line in sides[0]], sides[1])


def test_it_says_which_letters_and_which_splitting_the_text_has_shown(check, sides):
    source, target = sides
    found = check([line.replace("i", "+") for line in source], [f"ja' {line}" for line in target], flags=["--strict"])
    assert "source language: + will count as a letter" in found and "target language: ' will count" in found
    han = ["".join(chr(0x4E00 + ord(letter)) for letter in line if letter != " ") for line in source]
    assert "source language: it has no blanks" in check(han, target) and "language:" not in check(*sides)


def test_unequal_line_counts_stop_it(check, sides):
    assert "source, line 500: no matching line" in check(sides[0], sides[1][:-1], fails=True)


def test_it_says_what_to_expect_of_the_monolingual_text_and_how_long_the_rounds_take(check, sides):
    source, target = sides
    test = {"test_source": [f"{source[0].split()[0]} Vaovao " * 4 + "hafa"], "test_target": ["x"]}

    def found(times, **texts):
        news = [f"Vaovao, {line}" for line in source[:times]] + source[times:]
        return check(*sides, source_mono=news, **test, **texts)

    assert "expect a clear gain from the rounds. 44.4% of source tokens" in found(5, target_mono=target)
    assert "expect little gain" in found(4, target_mono=target)
    assert "without target text" in found(5) and "rounds: up to 2, of at most 800,000 tokens a side, in" in found(5)
    assert "there is none" in check(*sides) and "rounds:" not in check(*sides)
