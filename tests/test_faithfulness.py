"""A translation keeps its source's numbers, protected spans, names, negation, marks and shape."""

from itertools import permutations
from pathlib import Path

import inflecting
import pytest
from hypothesis import given
from hypothesis import strategies as st

import adika as api
from adika.decode.features.guard import keeps
from adika.decode.zones import Zones, allows
from adika.evaluate.faithfulness import faithfulness, numbers_in
from adika.text.casing import in_capitals
from adika.text.codes import settings_of
from adika.text.numbers import class_of, localised
from adika.text.placeholders import required
from adika.text.style import pairs_in
from adika.text.tokeniser import Line, Tokeniser
from adika.text.writer import Word, write

STORED = Path(__file__).with_name("stored")
SPANS = [
    *("{ $count }", "{$name}", "{ -brand }", "{ NUMBER($n) }", "{0}", "{name!r:>{width}}", "{{ user.name }}"),
    *("{n, plural, one {# school} other {# schools}}", "%NAME%", "%s", "%1$d", "%(school)s", "$school", "${a:-b}"),
    *("/river/school/market", "~/garden/letter.txt", r"C:\Big School\river.doc", "school/river.py", "--river"),
    *(
        "@the_teacher@example.social",
        "@school.river",
        "#school",
        ":red_heart:",
        "`the school`",
        "&amp;",
        "<school>",
        "the_school",
    ),
    *("https://example.org/the-school?a=b", "teacher@school.org", "0800 029 999", "+256 (0) 772 123456"),
    *(
        "(555) 123-4567",
        "12/05/2020",
        "2020-05-12",
        "10:30",
        "$50",
        "US$50",
        "50 €",
        "-7",
        "7",
        "5mg",
        "COVID-19",
        "2019",
    ),
]
WORDS = ["the", "farmer", "sees", "never", "schools", "way", "fine", "Zoltan", ",", "alika", "vary", "mahita"]


@pytest.fixture(scope="module")
def outward(tmp_path_factory):
    return api.Translator(inflecting.build(tmp_path_factory.mktemp("outward"), False), threads=1)


@pytest.fixture(scope="module")
def inward(tmp_path_factory):
    return api.Translator(inflecting.build(tmp_path_factory.mktemp("inward"), True), threads=1)


@pytest.fixture(scope="module", params=["outward", "2/model-joint-plus", "1/model-baseline"])
def any_model(request):
    return request.getfixturevalue("outward") if request.param == "outward" else api.Translator(STORED / request.param)


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("The fine was 70 600 000.", "Tanzi yali 70.600.000."),
        ("The farmer pays 300,000 teachers.", "Limisi sasula 300.000 somesama."),
        ("The fine was 1,234.5.", "Tanzi yali 1.234,5."),
        ("The farmer pays $50.", "Limisi sasula $50."),
        ("The farmer sees 7 schools.", "Limisi labako 7 kolabima."),
        ("The farmer wants 5mg.", "Limisi etaaga 5mg."),
        ("The farmer wants 2.5 mg.", "Limisi etaaga 2,5 mg."),
        ("The farmer wants 7 km.", "Limisi etaaga 7 kilomita."),
        ("The farmer pays over 7 teachers.", "Limisi sasula sukka 7 somesama."),
        ("The farmer finds the way.", "Limisi zuulam way."),
        ("The <g0>farmer</g0> sees the <b>school</b>.", "<g0>Limisi</g0> labako <b>kolabi</b>."),
        ("<br>", "<br>"),
        (" <b> </b><hr> ", " <b> </b><hr> "),
        ('<a href="x y">The farmer</a> sees the school.<br>', '<a href="x y">Limisi</a> labako kolabi.<br>'),
        ("The farmer sees the **school**.", "Limisi labako **kolabi**."),
        ("The farmer _sees_ [the school](a/b.md) (the river).", "Limisi _labako_ [kolabi](a/b.md) (mugaro)."),
        ("The farmer sees the river. The teacher likes the school.", "Limisi labako mugaro. Somesa yagala kolabi."),
        ("The farmer sees <a@b.org>.", "Limisi labako <a@b.org>."),
        ("The farmer sees <https://b.org/c>.", "Limisi labako <https://b.org/c>."),
        ("THE FARMER SEES %s.", "LIMISI LABAKO %s."),
        ("The farmer SEES the river.", "Limisi LABAKO mugaro."),
        ("  The farmer sees the river.\t ", "  Limisi labako mugaro.\t "),
        (" ", " "),
        ("The farmer never sees the river.", "Limisi telabako mugaro."),
        ("The farmer never knows the river.", "Limisi si manyiri mugaro."),
    ],
)
def test_out_of_english(outward, line, wanted):
    assert outward.translate([line]) == [wanted]


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("Limisi manyiri mugaro.", "The farmer knows the river."),
        ("Limisi temanyiri mugaro.", "The farmer never knows the river."),
        ("Limisi labako uZoltan.", "The farmer sees Zoltan."),
        ("UZoltan labako 1.200 kolabima.", "Zoltan sees 1,200 schools."),
    ],
)
def test_into_english_affixes_of_unseen_words_are_understood(inward, line, wanted):
    assert inward.translate([line]) == [wanted]


@pytest.mark.parametrize("name", ["Bush", "Wash", "Farmer"])
def test_a_name_is_neither_translated_nor_taken_for_another(outward, name):
    assert outward.translate([f"The teacher sees {name}."])[0] in (f"Somesa labako {own}{name}." for own in ("", "u"))


def test_a_correction_overrules_what_was_learned_of_names(tmp_path):
    translator = api.Translator(inflecting.build(tmp_path, False), threads=1)
    (tmp_path / "model/lexicon.tsv").write_text("f\te\tP(e|f)\tt(f|e)\tcount\n")
    translator.learn([("The teacher sees Lagos.", "Somesa labako Eko.")], as_is=True)
    assert translator.translate(["The farmer likes Lagos."]) == ["Limisi yagala Eko."]


def test_a_term_matches_its_inflected_forms_and_keeps_its_blanks(outward, inward):
    assert inward.translate(["Limisi labako kolabima."], terms={"kolabi": "academy"}) == ["The farmer sees academy."]
    terms = {".NET": None, "C#": None, "school": "akademi", "schools": "akademima"}
    found = outward.translate(["The farmer likes .NET markets.", "The farmer likes C# schools."], terms=terms)
    assert found == ["Limisi yagala .NET talefuma.", "Limisi yagala C# akademima."]


def test_a_draft_names_the_source_words_that_were_dropped(outward):
    [draft] = outward.drafts([" The <b>farmer</b> sees the river."])
    assert [draft.source_tokens[at] for at in draft.dropped] == ["The", "the"]
    assert [draft.translation[own.start : own.end] for own in draft.words] == [own.text for own in draft.words]


@given(st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(["", *SPANS])), min_size=1, max_size=6))
def test_each_span_comes_through_once_and_no_number_is_invented(any_model, parts):
    line = " ".join(own for part in parts for own in part if own)
    [found] = any_model.translate([line])
    assert numbers_in(found) == numbers_in(line)
    assert all(found.replace("0€", "0 €").count(span) == line.count(span) for _, span in parts if span)


PAIRS = [("(", ")"), ("[", "]"), ("“", "”"), ("<b>", "</b>"), ("<i>", "</i>")]
NESTED = st.recursive(
    st.sampled_from([own for own in WORDS if own != ","]),
    lambda inner: st.builds(
        lambda pair, parts: " ".join(parts).join(pair),
        st.sampled_from([*PAIRS, ("", "")]),
        st.lists(inner, min_size=1, max_size=4),
    ),
    max_leaves=12,
)


@given(NESTED)
def test_brackets_quotes_and_tags_stay_in_pairs(any_model, line):
    [found] = any_model.translate([line])
    assert sum(map(found.count, '"“”')) == 2 * line.count("“")
    for opening, closing in PAIRS[:2] + PAIRS[3:]:
        assert found.count(opening) == found.count(closing) >= line.count(opening)
        assert all(found[:at].count(opening) >= found[:at].count(closing) for at in range(len(found)))


@given(st.lists(st.sampled_from("a()"), min_size=1, max_size=6))
def test_zones_allow_just_the_orders_that_keep_each_pair_round_its_words(forms):
    pairs, size = list(pairs_in(forms, [""] * len(forms))), len(forms)
    zones = Zones.of(pairs, size)
    for order in permutations(range(size)) if pairs else ():
        blocks = (order[order.index(first) :][: last - first + 1] for first, last in pairs)
        wanted = all(
            own[-1] == b and set(own) == set(range(a, b + 1)) for own, (a, b) in zip(blocks, pairs, strict=True)
        )
        steps = []
        for done, word in enumerate(order):
            gap = min(order[done:])
            mask, before = sum(1 << own - gap for own in order[:done] if own > gap), order[done - 1] + 1 if done else 0
            steps.append(allows.py_func(zones, gap, mask, before, word, word + 1, size))
        assert all(steps) == wanted


@pytest.mark.parametrize(
    ("source", "target", "links", "allowed"),
    [
        ("3e", "3nan", "0-0", True),
        ("3", "three ( 3 )", "0-0 0-2", True),
        ("in 0000", "in year 0000", "0-0 1-1 1-2", True),
        ("000 coins", "coins 000", "0-1 1-0", True),
        ("000", "thousand ( 000 )", "0-0 0-2", False),
        ("000 to 000", "000 - 000", "0-0 1-1 2-2", False),
        ("1.5", "15", "0-0", False),
        ("said", 'said "', "0-0", False),
        ("costly", "@-@ costly", "0-1", False),
    ],
)
def test_the_guard(source, target, links, allowed):
    bits = sum(1 << 8 * int(own[2]) + int(own[0]) for own in links.split())
    assert keeps(source.split(), target.split(), bits, 2) == allowed


def test_a_number_word_that_was_seen_once_is_not_trusted():
    assert not keeps(["3"], ["thousand", "3"], 1 | 1 << 8, 1) and keeps(["3", "a"], ["b", "3"], 2 | 1 << 8, 1)


def test_a_lone_acronym_does_not_put_its_neighbours_in_capitals():
    assert in_capitals(["the", "NCDCX", ",", "I", "see"], Tokeniser({})) == [False, True, False, False, False]
    assert in_capitals(["so", "I", "NEVER", "SEE"], Tokeniser({})) == [False, True, True, True]


def test_numbers_have_classes():
    found = list(map(class_of, ["7", "42", "2019", "2000", "365", "1.5", "$5", "5%", "9:30", "3rd"]))
    assert found == ["7", "42", "0000", "000", "000", "000", "000", "0%", "00:00", "3rd"]


def style_of(text):
    (tokeniser := Tokeniser({})).learn_style([Line(text)] * 9)
    return tokeniser.style


@pytest.mark.parametrize(
    ("source", "target", "number", "wanted"),
    [
        ("1,000 or 2.5", "1.000 or 2,5", "1,500", "1.500"),
        ("1,000 or 2.5", "1.000 or 2,5", "1.500", "1,500"),
        ("1 000 or 2,5", "1,000 or 2.5", "-12 345,678", "-12,345.678"),
        ("1,000 or 2.5", "1.000 or 2,5", "2,5", "2,5"),
        ("1,000 or 2.5", "1.000 or 2,5", "1.2.3", "1.2.3"),
        ("1,000 or 2.5", "1.000 or 2,5", "0800 029", "0800 029"),
        ("none", "1.000 or 2,5", "1,500", "1,500"),
        ("12", "१२", "305", "३०५"),
    ],
)
def test_a_number_takes_the_targets_separators_only_where_its_value_is_sure(source, target, number, wanted):
    assert localised(number, style_of(source), style_of(target)) == wanted


def test_a_correction_may_translate_the_messages_inside_a_plural():
    assert required("{n, plural, one {# cat} other {# cats}}") == required("{n, plural, other {saka #}}")
    assert required("{ $a } $b") == required("$b {$a}") != required("{$a}")


def test_titles_are_learned_and_end_no_sentence():
    lines = [f"We met Gen. {name} in Kano. The rest left." for name in ("Okello", "Musa", "Ade")]
    tokeniser = Tokeniser.for_text(settings_of("eng"), [*lines, "the end"])
    assert tokeniser("Gen. Kato left Kano. Mr. Ade didn't.") == [
        "Gen.",
        "Kato",
        "left",
        "Kano",
        ".",
        "Mr.",
        "Ade",
        "did",
        "n't",
        ".",
    ]


def test_the_bitext_decides_a_sentences_capital_over_damaged_text():
    bitext, damaged = [Line("The dog saw the cat. The cat ran.")], [Line("the dog saw the cat.the cat ran.")] * 9
    (tokeniser := Tokeniser({})).learn_style(bitext + damaged, bitext)
    assert tokeniser.style.capitalises(["^"]) and tokeniser.style.capitalises(["."])


@pytest.mark.parametrize(("straight", "wanted"), [(0, "’"), (1, "’"), (3, "'")])
def test_an_apostrophe_follows_the_source_only_where_the_targets_text_has_both_kinds(straight, wanted):
    source, target = Tokeniser({}), Tokeniser({})
    source.learn_style([Line("ng'ente")] * 10)
    target.learn_style([Line("it's")] * straight + [Line("it’s")] * (10 - straight))
    [found] = write(source, target, source.read("ng'ente"), [Word("it's", 0, 1, False, "it's")])
    assert found.written == f"it{wanted}s"


def test_faithfulness_is_measured_where_the_reference_agrees_with_the_source():
    sources = ["Pay 1,000 to Ade.", "See 3 at %s, with Musa.", "Hello.", "Hello."]
    references = ["Ade 1 000", "tatu %s Musa", "Moi", "Moi"]
    found = faithfulness(sources, references, [["Ade 1000", "3 % musa", "Moi 000", "Moi"], ["1", "%s Musa", "", "Moi"]])
    assert found == {
        "length": (pytest.approx(37 / 54), 1),
        "numbers": (1 / 3, 2),
        "names": (0.75, 2),
        "spans": (0.5, 1),
    }
