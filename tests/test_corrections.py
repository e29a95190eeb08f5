"""A person's corrections: all are kept, nothing else is taken for one, and each changes only what it should."""

import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_markup import targets, xliff

import adika as api
from adika.data.parts import Part

LINE, DRAFT, CORRECTED = "Mahita vary ny alika.", "The dog sees rice.", "The hound sees rice."


def learned(model):
    return [(own.source, own.target) for own in api.Translator(model).corrections()]


def pairs_in(path, languages=("mg", "en")):
    return list(Part(str(path.parent), "", files=path.name, languages=languages).pairs())


def test_every_correction_is_kept_and_can_be_taken_back(adika, tiny, write):
    translator = api.Translator(tiny)
    for target in ("First.", "Second.", "Second.", "Third."):
        adika("learn", tiny, write("p.tsv", f"{LINE}\t{target}\n"))
    assert adika("corrections", tiny)[::3] == ["1  replaced", "2  replaced", "3  current"]
    assert adika("corrections", tiny, "--undo")[::3] == ["3  undone", "2  current"]
    assert translator.translate([LINE]) == ["Second."] and pairs_in(tiny / "corrections.jsonl") == [(LINE, "Second.")]
    assert "no correction 3" in adika("corrections", tiny, "--undo", 3, fails=True)
    translator.undo(1)
    assert translator.translate([LINE]) == ["Second."]
    translator.undo()
    assert translator.translate([LINE]) == [DRAFT] and "second" not in str(api.Lexicon(tiny).lookup("alika")).lower()
    assert [own.target for own in translator.corrections()] == ["First.", "Second.", "Third."]


def test_corrections_made_at_once_are_all_kept_and_their_file_keeps_its_mode(tiny):
    api.Translator(tiny).learn([(LINE, CORRECTED)])
    (tiny / "corrections.jsonl").chmod(0o600)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: api.Translator(tiny, threads=1).learn([(f"Saka {n}", f"Cat {n}")]), range(8)))
    assert len(learned(tiny)) == 9 and (tiny / "corrections.jsonl").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("version", "attributes", "target", "taken"),
    [
        ("1.2", "", "<target>Hound", True),
        ("1.2", "", "<target>Alika", False),
        ("1.2", "", '<target state="final">Alika', True),
        ("1.2", "", '<target state="new">Alika', False),
        ("1.2", "", '<target state="needs-translation">Hound', False),
        ("1.2", "", '<target state="needs-review-translation">Hound', True),
        ("1.2", 'approved="no"', '<target state="needs-review-translation">Hound', False),
        ("1.2", "", '<target state="needs-review-translation" state-qualifier="mt-suggestion">Hound', False),
        ("1.2", "", '<target state="translated" state-qualifier="mt-suggestion">Hound', True),
        ("1.2", "", '<target state="translated" state-qualifier="leveraged-mt">Hound', False),
        ("1.2", "", '<target state-qualifier="fuzzy-match">Hound', False),
        ("1.2", 'xmlns:mq="MQXliff" mq:status="PreTranslated"', "<target>Hound", False),
        ("1.2", 'xmlns:mq="MQXliff" mq:status="ManuallyConfirmed"', "<target>Hound", True),
        ("2.0", "", "<target>Hound", True),
        ("2.0", 'state="initial"', "<target>Hound", False),
        ("2.0", 'state="translated" subState="adika:machine"', "<target>Hound", False),
        ("2.0", 'state="reviewed" subState="adika:machine"', "<target>Hound", True),
    ],
)
def test_only_what_a_person_translated_or_confirmed_is_a_pair(write, version, attributes, target, taken):
    tag = "trans-unit" if version == "1.2" else "segment"
    unit = f"<{tag} {attributes}><source>Alika</source>{target}</target></{tag}>"
    path = write("a.xlf", xliff(unit if version == "1.2" else f"<unit>{unit}</unit>", version))
    assert pairs_in(path) == [("Alika", target.partition(">")[2])] * taken
    assert pairs_in(path, ("en", "mg")) == [pair[::-1] for pair in pairs_in(path)]


@pytest.mark.parametrize("version", ["1.2", "2.0"])
def test_a_draft_is_learned_from_only_where_it_was_edited(adika, tiny, write, version):
    shape = '<trans-unit approved="yes">{}</trans-unit>' if version == "1.2" else "<unit><segment>{}</segment></unit>"
    job = xliff("".join(shape.format(f"<source>{own}</source>") for own in (LINE, "Tia rano ny saka.")), version)
    draft = (translator := api.Translator(tiny)).translate_document(job, "xliff")
    translator.learn([(LINE, CORRECTED)])
    adika("learn", tiny, write("done.xlf", draft.replace("likes", "loves")))
    assert learned(tiny) == [(LINE, CORRECTED), ("Tia rano ny saka.", "The cat loves water.")]


@pytest.mark.parametrize("rest", ["", '<mrk mtype="seg" mid="2"/>', '<mrk mtype="seg" mid="2">Vary.</mrk>'])
def test_a_half_translated_unit_gives_its_translated_half(tiny, write, rest):
    parts = '<mrk mtype="seg" mid="1">Saka.</mrk> <mrk mtype="seg" mid="2">Vary.</mrk>'
    target = f'<target><mrk mtype="seg" mid="1">Puss.</mrk> {rest}</target>'
    job = xliff(f"<trans-unit><source>Saka. Vary.</source><seg-source>{parts}</seg-source>{target}</trans-unit>")
    draft = api.Translator(tiny).translate_document(job, "xliff")
    assert pairs_in(write("a.xlf", job)) == pairs_in(write("b.xlf", draft)) == [("Saka.", "Puss.")]
    assert "Puss." in draft and ("Rice." in draft) == ("Vary" not in rest)


def test_a_segment_that_trados_has_not_confirmed_is_no_pair(write):
    sides = (
        f'<{tag}><mrk mtype="seg" mid="1">{a}</mrk><mrk mtype="seg" mid="2">{b}</mrk></{tag}>'
        for tag, a, b in (("seg-source", "Saka", "Vary"), ("target", "Cat", "Rice"))
    )
    states = '<s:seg-defs xmlns:s="s"><s:seg id="1" conf="Draft"/><s:seg id="2" conf="Translated"/></s:seg-defs>'
    assert pairs_in(write("a.xlf", xliff(f"<trans-unit><source/>{''.join(sides)}{states}</trans-unit>"))) == [
        ("Vary", "Rice")
    ]


FRENCH = xliff("<trans-unit><source>Alika</source><target>Chien</target></trans-unit>").replace(
    "<file", '\n<file target-language="fr-FR"'
)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.xlf", FRENCH, "line 2: this is from mg into fr-FR, but mg into en is wanted"),
        ("a.txt", "Raha tonga izy, dia handeha.\nEny, marina izany.\n", "line 1: this reads as running text"),
        ("a.csv", "\nRaha tonga izy, dia handeha.\n", "line 2: this reads as running text"),
        ("a.csv", "tia vary ny alika,mahita rano ny saka\n", "line 1: the translation seems to be in the source"),
        ("a.tsv", f"{DRAFT}\t{LINE}\n", "line 1: source and translation seem exchanged"),
        ("a.tsv", "Dog\tAlika\n", "line 1: source and translation seem exchanged"),
        ("a.tsv", f"{LINE}\t{DRAFT}\n" * 3 + f"{DRAFT}\t{LINE}\n", "line 4: source and translation seem exchanged"),
        (
            "a.tsv",
            "Saka\tCat\nTia %s ny %s.\tThe %s likes.\n",
            "line 2: the translation lacks the source's placeholder %s",
        ),
        ("a.tsv", "Tia {a}.\tLikes {a} {b}.\n", "line 1: the translation adds the placeholder {b}"),
    ],
)
def test_what_is_no_correction_is_refused(adika, tiny, write, name, text, message):
    assert f"{name}, {message}" in adika("learn", tiny, write(name, text), fails=True) and not learned(tiny)


def test_what_only_looks_odd_is_learned(adika, tiny, write):
    adika("learn", tiny, write("a.csv", f"{LINE}, {DRAFT}\n"))
    adika(
        "learn",
        tiny,
        write("a.tsv", "Tia %s ny %d.\tThe %2$d likes %1$s.\nVary %5\t5% rice\n{a} tia\t{a}, {a} likes\n"),
    )
    adika("learn", tiny, write("a.tsv", "%d saka\tA cat\n"), "--as-is")
    assert len(learned(tiny)) == 5


def test_a_job_into_another_language_is_not_drafted(tiny):
    with pytest.raises(api.AdikaError, match="into fr-FR"):
        api.Translator(tiny).translate_document(FRENCH, "xliff")


def test_terms_with_exchanged_columns_are_refused(adika, tiny, write):
    flags = (
        "translate",
        tiny,
        "-i",
        write("in", LINE),
        "--terms",
        (terms := write("t.tsv", "hound\talika\npaddy\tvary\n")),
    )
    assert "t.tsv, line 1: source and translation seem exchanged" in adika(*flags, fails=True)
    assert adika(*flags, "--columns", 2, 1) == ["The hound sees paddy."] and adika(*flags, "--as-is") == [DRAFT]
    with pytest.raises(api.AdikaError, match="exchanged"):
        api.Translator(tiny, terms=terms)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        (
            'Mahita <g id="1">vary</g> ny <g id="2">alika</g>.',
            '<g id="2">Old Shep</g> has his eye on <g id="1">food</g>.',
        ),
        ('Tia <x id="1"/> ny <x id="2"/>.', 'Of <x id="1"/>, <x id="2"/>is fond.'),
        (
            '<bpt id="1">a</bpt>Saka<ept id="1">b</ept> <x id="2"/>',
            '<x id="2"/> pu<bpt id="1">a</bpt>ss<ept id="1">b</ept>',
        ),
    ],
)
def test_a_corrected_segment_comes_back_with_its_codes(adika, tiny, write, source, target):
    adika(
        "learn",
        tiny,
        write("a.xlf", xliff(f"<trans-unit><source>{source}</source><target>{target}</target></trans-unit>")),
    )
    job = xliff(f"<trans-unit><source>{source}</source></trans-unit>".replace('id="', 'id="9'))
    assert targets(api.Translator(tiny).translate_document(job, "xliff")) == [target.replace('id="', 'id="9')]


def test_segments_that_differ_only_in_where_a_code_stands_keep_their_own_corrections(adika, tiny, write):
    pairs = {'<x id="1"/> tia vary': '<x id="1"/> loves rice', 'tia vary <x id="1"/>': 'rice pleases <x id="1"/>'}
    job = xliff("".join(f"<trans-unit><source>{f}</source><target>{e}</target></trans-unit>" for f, e in pairs.items()))
    adika("learn", tiny, write("a.xlf", job))
    assert targets(api.Translator(tiny).translate_document(re.sub("<target>.*?</target>", "", job), "xliff")) == [
        *pairs.values()
    ]


@pytest.mark.parametrize(
    ("source", "target", "new", "foreign"),
    [
        ("Mahita vary roa ny alika.", "The dog sees 2 rice.", "Mahita vary 5 ny alika.", "2"),
        ("Roa vary ny alika mahita.", "The dog sees rice 2.", "5 vary ny alika mahita.", "2"),
        ("Mahita 2 vary ny alika.", "The dog sees rice two.", "Mahita 5 vary ny alika.", "two"),
        ("Mahita vary ny saka.", "The sees cat rice.", "Mahita vary ny alika.", "cat"),
    ],
)
def test_a_correction_brings_no_word_of_its_own_sentence_into_another(tiny, source, target, new, foreign):
    (translator := api.Translator(tiny)).learn([(source, target)])
    [found] = translator.translate([new])
    assert foreign not in found.lower() and ("5" in found) == ("5" in new)


@pytest.fixture(scope="module")
def before_and_after(tiny_model, tmp_path_factory):
    after = api.Translator(shutil.copytree(tiny_model, tmp_path_factory.mktemp("after") / "model"), threads=1)
    after.learn([("Zavatra tsara.", "The nurse sees water, the nurse sees water!"), ("Hafa, hafa.", "Nurse sees.")])
    return api.Translator(tiny_model, threads=1), after


@given(st.lists(st.sampled_from(["alika", "ny", "rano", "mahita", "dokotera", ",", "."]), max_size=8).map(" ".join))
def test_a_sentence_that_shares_no_word_with_a_correction_is_unchanged(before_and_after, line):
    before, after = (own.translate([line]) for own in before_and_after)
    assert before == after


def test_damaged_codes_are_named(adika, tiny, write):
    record = {"source": "a", "target": "b", "tokens": ["a", "b"], "links": "", "codes": {"source": "a", "target": [3]}}
    write("tiny/corrections.jsonl", json.dumps(record))
    assert "corrections.jsonl, line 1: not as" in adika("corrections", tiny, fails=True)
