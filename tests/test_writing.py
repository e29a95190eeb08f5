"""Text is split by what its language's text shows, and written as that text is."""

import random
import tarfile

import pytest
from generators import sentences
from hypothesis import example, given
from hypothesis import strategies as st

from adika.support.files import read_lines
from adika.support.resources import read_resource
from adika.text.arrays import encode
from adika.text.casing import headings, opening_words, usual_forms
from adika.text.marks import BLANK, GAP, HYPHEN, normalise
from adika.text.sentences import is_heading, sentence_starts
from adika.text.tokeniser import Line, Tokeniser
from adika.text.writer import Word, write

LANGUAGES = read_resource("resources/languages.yaml")
ENGLISH = ['He said "yes", and left.', "It's well-known - or not!", "They paid $5 (or 3%) to the players' club."]


def learned(lines, **settings):
    tokeniser = Tokeniser.for_text(settings, lines)
    tokeniser.learn_style(list(map(Line, lines)))
    tokeniser.casing = usual_forms([encode(map(tokeniser, lines))], tokeniser.lower)
    return tokeniser


def written(target, line, words, source=None):
    """`words` translate the whole line. One that ends in * is a copy."""
    source = source or learned(ENGLISH * 3)
    tokens = source.read(line)
    found = [Word(word.removesuffix("*"), 0, len(tokens), word.endswith("*")) for word in words.split()]
    return "".join(token.gap + token.written for token in write(source, target, tokens, found))


def generated(letters, size=400, shape="{}"):
    """Lines of words that recur, as a language's do."""
    rng = random.Random(0)
    words = ["".join(rng.choices(letters, k=rng.randint(2, 4))) for _ in range(300)]
    return [shape.format(" ".join(rng.choices(words, k=8))) for _ in range(size)]


@pytest.mark.parametrize(
    ("text", "settings", "line", "words", "wanted"),
    [
        (["Tao amin’ny trano."], LANGUAGES["mg"], "It's in it.", "ao amin' ny rano .", "Ao amin’ny rano."),
        (["Tao amin’ny trano."], {}, "It's in it.", "ao amin'ny rano .", "Ao amin’ny rano."),
        (["Il dit « non » !"], {}, 'He said "yes"!', 'il dit " oui " !', "Il dit « oui » !"),
        (["Il dit «\xa0non\xa0»\u202f!"], {}, '"Yes"!', '" oui " !', "«\xa0Oui\xa0»\u202f!"),
        (["Er sagte „nein“, oder?"], {}, 'So "yes".', 'also " ja " .', "Also „ja“."),
        (["Han sa »nej« igen."], {}, "So yes.", 'så " ja " .', "Så »ja«."),
        (["One—two, and well-made."], {}, "A - b.", "a - b @-@ c .", "A—b-c."),
        (["¿Qué es? Es 5 %."], {}, "Is it 7%?", "¿ es 7% ?", "¿Es 7 %?"),
        (["यह घर है।"], {}, "It is.", "वह है ।", "वह है।"),
        (["ይህ ቤት ነው።"], {}, "It is.", "እሱ ነው ።", "እሱ ነው።"),
        (["لا، هذا بيت."], {}, "Yes, it is.", "نعم ، هو .", "نعم، هو."),
        (["Սա տուն է։"], {}, "Yes.", "այո ։", "Այո։"),
        (["No such mark"], {}, "Yes.", "այո ։ वह । نعم ، ( x )", "Այո։ वह। نعم، (x)"),
        (["ሰላም ነው ።"], {}, "It is.", "እሱ ነው ።", "እሱ ነው ።"),
        (["Ეს სახლია.".lower()], {}, "Yes.", "კი .", "კი."),
        (ENGLISH, {}, "Ny ekipa.", "the boys ' and girls ' team", "The boys' and girls' team"),
        (["A team."], {}, "Ny ekipa.", "the boys ' and girls ' team", "The boys' and girls' team"),
        (ENGLISH, {}, "Hoy Jo\xa0Lee.", "jo lee said .", "Jo\xa0Lee said."),
        (["It’s a team."], {}, "Ny ekipa.", "the boys ' team", "The boys’ team"),
        (["He says 'go' now."], {}, "Ny ekipa.", "the boys ' and girls ' team", "The boys' and girls' team"),
        (ENGLISH, {}, "Hoy izy 'eny' ary.", "he says ' yes ' and", "He says 'yes' and"),
        (ENGLISH, {}, 'Eny," hoy izy. "Tsia', 'yes , " he said . " no', 'Yes," he said. "No'),
        (["Bu ılık su İstanbul için.", "Ilık su."], {}, "It is.", "istanbul ılık .", "İstanbul ılık."),
        (["Bu ılık su.", "Ilık su."], {}, "It is.", "ılık . iyi", "Ilık. İyi"),
        (["ʻO le fale.", "Sau ʻo ia."], {}, "He.", "ʻo ia .", "ʻO ia."),
        (["ne ya. ka"] * 49 + ["Ne ya"], {}, "It is. So.", "ya ne . ka", "ya ne. ka"),
        (["a , b ."], {"split": "blanks"}, "A, b.", "a , b .", "a , b ."),
        (
            ["他说：“好。”我们有3个。"],
            {"split": "characters"},
            'So: "ok."',
            '他 说 ： " 好 。 " 有 5 个',
            "他说：“好。”有5个",
        ),
        (["เขาพูดว่าดีมาก เราไปกันเถอะ"], {}, "Go.", f"เรา ไป {BLANK} ดี มาก", "เราไป ดีมาก"),
        (["ខ្ញុំ\u200bទៅ\u200bផ្ទះ"], {}, "Go.", "ទៅ ផ្ទះ", "ទៅ\u200bផ្ទះ"),
    ],
)
def test_a_translation_is_written_as_the_targets_text_is(text, settings, line, words, wanted):
    assert written(learned(text * 3, **settings), line, words) == wanted


@pytest.mark.parametrize(
    "item",
    [
        *("-5", "−3.5", "+261", "12/05/2020", "2020-05-12", "1990–2000", "9:30", "€5", "6$", "-$4.5m", "1,000.50"),
        *("example.org", "My-Site.co.uk/a_b", "a.b@c.org", "https://a.org/b-c?d=e", "@Amy_B", "#Tag", "snake_case"),
        *("O’Neill", "McRabe", "U.S.", "👩‍⚕️"),
    ],
)
def test_what_is_copied_is_one_token_and_stays_as_it_was_written(item):
    target = learned(ENGLISH * 3)
    _, form, _ = target.fold(line := f"vidiny {item} avy")
    assert written(target, line, f"for {form}* each") == f"For {item} each"


def test_case_comes_from_the_source_for_names_and_else_from_the_target():
    source, target = learned(["Nahita izy."]), learned(["We saw Paris and I left."])
    found = written(target, "Nahita iPhone i Apple", "in paris i nahita* apple . iphone*", source)
    assert found == "In Paris I Nahita Apple. iPhone"


def test_elision_is_found_where_whole_words_follow_the_apostrophe():
    words = [f"a{first}{second}" for first in "bcdf" for second in "eiou"]
    tokeniser = learned([f"{word} l'{word} ng'o{word}m" for word in words])
    assert tokeniser("l'abe ng'oabem") == ["l'", "abe", "ng'oabem"]
    assert learned([f"{word} l'{word}" for word in words], elision="")("l'abe") == ["l'abe"]


def test_an_elision_is_not_copied_into_a_language_that_has_none():
    source = learned(["Tao amin’ny trano."], **LANGUAGES["mg"])
    assert written(learned(ENGLISH), "Ny fitiavan’ny", "the fitiavan'* of", source) == "The fitiavan of"


@pytest.mark.parametrize(
    ("letters", "found", "word"),
    [
        (["m", "k", "a", "e", "+"], "+", "m+k+"),
        (["꞊ba", "˗ka", "na꞉", "do˥"], "˗˥꞉꞊", "꞊ba˗do˥"),
        (["ca", "ro", "te", "mi", "nu", "sa", "pe", "l·le"], "·", "col·legi"),
        (["ta", "ke", "mo", "ja'", "na'"], "'", "ja'"),
        (["ta", "ke", "mo", "’ya", "’e"], "'", "'ya"),
        (["ta", "ke", "mo", "a:", "o:"], ":", "ta:ke"),
        (["ta", "ke", "mo", "!a", "ǁo"], "!", "!ata"),
        (["ta", "ke", "mo"], "", "take"),
    ],
)
def test_letters_are_found_in_the_text_and_can_be_overruled(letters, found, word):
    lines = generated(letters, shape="{}, so/or 2+2 (it).")
    assert learned(lines).settings["letters"] == found and learned(lines)(f"{word}, a") == [word, ",", "a"]
    assert (len(learned(lines, letters="", elision="")(word)) > 1) == bool(found)
    assert learned(ENGLISH, letters=found)(word) == [word]


@pytest.mark.parametrize("shape", ["'{}' x", "¿{}? ¡x!", "{}: x; y", "{} and/or x & y", "*{}* @me #it", "{} x'"])
def test_punctuation_is_not_taken_for_a_letter(shape):
    lines = generated(["ta", "ke", "mo"]) * 10 + generated(["ta", "ke", "mo"], 100, shape) + ["x and or y"]
    assert learned(lines).settings["letters"] == ""


def test_hashtags_and_handles_make_no_letters():
    lines = [f"{line} #{line[:9].replace(' ', '')}x @{line[-9:].replace(' ', '')}x" for line in generated(["ta", "ke"])]
    assert learned(lines).settings["letters"] == ""


def test_a_mark_that_parts_words_is_no_letter():
    lines = [line.replace(" ", "፡") for line in generated("ሰላምነውቤት")]
    assert learned(lines)("ሰላም፡ነው።") == ["ሰላም", "፡", "ነው", "።"]


def test_a_zero_width_space_parts_words_and_direction_marks_are_no_tokens():
    assert Tokeniser({})("a\u200bb \u200fc\u200e, \u202bd\u202c \u2067e\u2069\u061c") == ["a", "b", "c", ",", "d", "e"]


@pytest.mark.parametrize("letters", ["我们他说好的是在有人", "กขคงจนมยรล", ["བོད་", "སྐད་", "ཡིག་", "མི་", "ང་"]])
def test_a_script_without_blanks_gets_word_pieces_and_keeps_its_blanks(letters, tmp_path):
    lines = [
        f"{line[:20].replace(' ', '')} {line[line.index(' ', 20) :].replace(' ', '')}"
        for line in generated(letters, 600)
        if " " in line[20:]
    ]
    learned(lines[1:]).save(tmp_path / "tokeniser")
    tokeniser = Tokeniser.load(tmp_path / "tokeniser")
    forms = tokeniser(lines[0])
    assert tokeniser.settings["split"] == "pieces" and forms.count(BLANK) == 1
    assert 4 < len(forms) < 0.8 * len(lines[0])
    assert written(tokeniser, "Yes", " ".join(forms)) == lines[0]
    assert learned(generated(letters)).settings["split"] == "words" or letters[0] == "བོད་"


TOKENISERS = [Tokeniser(own) for own in (*LANGUAGES.values(), {}, {"split": "characters"}, {"letters": "+'"})]


@pytest.mark.parametrize("token", [GAP, HYPHEN, BLANK])
def test_a_token_of_our_own_comes_from_no_raw_text_and_is_no_protected_span(token):
    tokeniser = Tokeniser({"classes": True})
    assert token not in tokeniser(f"a {token} b") and tokeniser.modelled(token) == token


@given(st.text() | st.text("an't-–.…<gap>@_?|1,$ 我\u200b"), st.sampled_from(TOKENISERS))
def test_no_character_is_lost_and_any_tokens_can_be_written(line, tokeniser):
    tokens = tokeniser.read(line)
    assert [token.form for token in tokens] == tokeniser(line) and GAP not in tokeniser(line)
    assert "".join(normalise("".join(token.written for token in tokens)).split()) == "".join(normalise(line).split())
    words = [Word(tokeniser.lower(token.form), 0, len(tokens), False) for token in reversed(tokens)]
    text = "".join(token.gap + token.written for token in write(tokeniser, tokeniser, tokens, words))
    assert text == text.strip() and ("@" in line or "@" not in text)


@pytest.mark.parametrize("name", ["amh", "arb", "fra", "hin", "smo", "tha", "tur", "zho-CN"])
def test_real_lines_come_back_from_their_lowercased_tokens(shared, tmp_path, name):
    with tarfile.open(shared("corpora/ntrex-scripts.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    lines = [
        " ".join(filter(None, own.split(" ")))
        for own in read_lines(tmp_path / f"NTREX-128/newstest2019-ref.{name}.txt")
    ]
    tokeniser = learned(lines[:600])
    same = [written(tokeniser, line, " ".join(tokeniser.fold(line)), tokeniser) == line for line in lines[600:800]]
    assert sum(same) > 0.9 * len(same)


@given(st.lists(sentences(["a", "Be", "CD", "7", ".", "?", ",", '"', GAP, "ʼa"], longest=6), max_size=5))
def test_headings_and_opening_words_of_a_text_are_those_of_its_lines(lines):
    text = encode(lines)
    assert headings(text).tolist() == list(map(is_heading, lines))
    assert opening_words(text).tolist() == [at in sentence_starts(line) for line in lines for at in range(len(line))]


PIECES = [*"abN t'’.-@#1, \xa0é/$€%٪()+−\xad<>", " ", " ", "000", "12", "'t", " 000", "$ ", "٣", "\U0001e2ff"]


@example("$ -5, $ .5 or 5 ٪ of 5 000't +1 (20) 345 6789", {"clitics": ["'t"]})
@given(
    st.lists(st.sampled_from(PIECES), max_size=20).map("".join),
    st.sampled_from([{}, {"clitics": ["'t"], "elision": "n"}]),
)
def test_splitting_run_by_run_gives_the_tokens_of_the_whole_line(line, settings):
    # An abbreviation with a blank in it turns the short cuts off.
    whole = Tokeniser(settings | {"abbreviations": ["x y"]})
    assert Tokeniser(settings)(line) == [own.form for own in Tokeniser(settings).read(line)] == whole(line)
