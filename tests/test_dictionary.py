"""Looking up words and phrases, and the exported dictionary."""

import os
from itertools import product

import pytest
from lxml import etree

import adika as api
from adika.apps.aligner import TrainedAligner, choose_aligner
from adika.apps.segments import bitext_of, learn_tokeniser, split_sides
from adika.data.parts import Part
from adika.formats.lexicon import Entry, write_lexicon
from adika.lexicon.paradigms import paradigms
from adika.store.examples import write_examples
from adika.support.errors import AdikaError
from adika.train.aligners.aligner import Run

LIFT = """<?xml version="1.0"?>
<lift version="0.13">
<entry><lexical-unit><form lang="mg"><text>alik</text></form></lexical-unit>
  <citation><form lang="mg"><text>alika</text></form></citation>
  <sense><gloss lang="en"><text>hound; <span>cur</span></text></gloss><gloss lang="fr"><text>chien</text></gloss>
    <example><form lang="mg"><text>Ny alika.</text></form></example></sense>
  <sense><definition><form lang="en"><text>a person who is of no worth</text></form></definition></sense></entry>
<entry><lexical-unit><form lang="mg"><text>vary</text></form></lexical-unit>
  <sense><definition><form lang="en"><text>paddy</text></form></definition></sense></entry>
<entry dateDeleted="2020-01-01"><lexical-unit><form lang="mg"><text>ny</text></form></lexical-unit>
  <sense><gloss lang="en"><text>gone</text></gloss></sense></entry>
<entry><lexical-unit><form lang="mg"><text>ny</text></form></lexical-unit><trait name="morph-type" value="suffix"/>
  <sense><gloss lang="en"><text>3SG</text></gloss></sense></entry>
</lift>
"""


def test_a_phrase_and_a_target_word_are_looked_up(adika, tiny):
    lexicon = api.Lexicon(tiny)
    [best, *_] = lexicon.lookup("Ny  Alika")
    assert best.target == "the dog" and best.evidence["links"] and "ny alika" in best.examples[0].source
    assert lexicon.lookup("the dog", reverse=True)[0].target == "ny alika"
    [best, *_] = lexicon.lookup("Dog", reverse=True)
    assert best.target == "alika" and "dog" in best.examples[0].target
    assert lexicon.lookup("an-tsena")[0].target == "market-place"
    assert not lexicon.lookup("alika alika") and not lexicon.lookup("alika", reverse=True) and not lexicon.lookup(" ")
    assert "  alika  " in adika("lookup", tiny, "--reverse", "dog")[1]


def test_the_first_translation_is_the_one_that_translate_gives_as_corrections_come_and_go(tiny):
    lexicon, translator = api.Lexicon(tiny), api.Translator(tiny)

    def first(word):
        best = lexicon.lookup(word)[0]
        assert best.target == translator.translate([word])[0].lower()
        return best.target

    assert first("alika") == "dog"
    translator.learn(
        [("Alika", "Old hound"), *((f"Tia {own} ny alika.", "The cur likes it.") for own in "abc")], as_is=True
    )
    assert first("alika") == "old hound"
    translator.undo(1)
    assert first("alika") != "old hound"


def test_the_decoder_overrules_the_lexicon_but_not_in_reverse(tiny, write):
    write_lexicon(
        tiny / "lexicon.tsv",
        [Entry("alika", "cur", 0.6, 1, 9), Entry("alika", "dog", 0.4, 1, 9), Entry("saka", "puss", 1, 1, 9)],
    )
    write("tiny/adika.json", '{"format": 3}')
    lexicon = api.Lexicon(tiny)
    assert [(own.target, own.probability) for own in lexicon.lookup("ALIKA")] == [("dog", 0.4), ("cur", 0.6)]
    cat, puss = lexicon.lookup("saka")
    assert (cat.target, puss.target, list(cat.evidence)) == ("cat", "puss", ["links", "decoder"]) and cat.examples
    assert not lexicon.lookup("zzz") and [own.target for own in lexicon.lookup("cur", reverse=True)] == ["alika"]


def test_examples_are_as_they_were_written_or_else_as_their_language_is(tiny, write):
    write("tiny/adika.json", '{"format": 3}')
    rows = [
        ("Alika !", "Dog !", "0-0 1-1", "Alika\xa0!", "Dog!"),
        ("Any an @-@ tsena , alika .", "There , dog .", "5-2"),
    ]
    write_examples(tiny / "examples.tsv.gz", rows)
    wanted = [api.Example("Alika\xa0!", "Dog!"), api.Example("Any an-tsena, alika.", "There, dog.")]
    assert api.Lexicon(tiny).lookup("alika")[0].examples == wanted


def test_a_saved_aligner_keeps_its_pairs_as_they_were_written(tmp_path):
    sides = ["“Trano”,\thoy izy .", "trano"], ["«House», he said!", "house"]
    tokenisers = [learn_tokeniser(own, "", 1) for own in sides]
    bitext, aligner = bitext_of(split_sides(sides, tokenisers), [tmp_path]), choose_aligner("baseline", 0, 1)
    TrainedAligner.train(aligner, bitext, [], Run(1, keep=True), None, tokenisers, sides).save(tmp_path / "a")
    api.Aligner.load(tmp_path / "a").save(tmp_path / "b")
    assert api.Lexicon(tmp_path / "b").lookup("trano")[0].examples[1] == api.Example("“Trano”, hoy izy .", sides[1][0])


STEMS = {"somero": "school", "kitabo": "volume", "lwaliro": "hospital", "guudo": "highway", "sajja": "fellow"}


@pytest.fixture
def inflected(tiny, write):
    """Each stem has a singular seen four times, and a plural seen twice. The plural of a gloss ends in s."""
    seen = [(f"{a}{f}", f"{e}{b}", n) for (f, e), (a, b, n) in product(STEMS.items(), [("e", "", 4), ("ama", "s", 2)])]
    seen += [("epapa", "wing", 5), ("amapapa", "fathers", 5), ("rare", "seldom", 2), ("paris", "paris", 5)]
    seen += [(own, own, 9) for own in (".", "12", "@-@", "%s", "{name}", "$home", "a_b", "xqzx")]
    entries = [Entry(f, e, 0.8, 0.8, n) for f, e, n in seen]
    write_lexicon(
        tiny / "lexicon.tsv", [*entries, Entry("epapa", "feather", 0.2, 1, 5), Entry("guess", "hunch", 0.9, 1, 0)]
    )
    write_examples(tiny / "examples.tsv.gz", [(f"ny {f}", f"the {e}", "1-1") for f, e, n in seen for _ in range(n)])
    names = (tiny / "tokeniser.source.json").read_text().replace('"casing": []', '"casing": ["Paris"]')
    write("tiny/tokeniser.source.json", names), write("tiny/adika.json", '{"format": 3}')
    return tiny


def entries(adika, model, *flags):
    root = etree.fromstring("".join(adika("export", model, "-", "--format", "lift", *flags)).encode())
    paths = "variant/form/text/text()", "sense/gloss/text/text()"
    return {own.findtext("lexical-unit/form/text"): (*map(own.xpath, paths), own.get("guid")) for own in root}


@pytest.mark.parametrize("sentences", [True, False], ids=["whole", "packed"])
def test_an_entry_has_a_words_inflections_and_only_attested_senses(adika, inflected, sentences):
    if not sentences:
        (inflected / "examples.tsv.gz").unlink()
    assert api.Lexicon(inflected).lookup("wing", reverse=True)[0].evidence == {"links": 4 + sentences}
    found = entries(adika, inflected)
    wanted = {f"e{f}": ([f"ama{f}"], [e]) for f, e in STEMS.items()} | {
        "epapa": ([], ["wing"]),
        "amapapa": ([], ["fathers"]),
    }
    assert {word: own[:2] for word, own in found.items()} == wanted
    assert entries(adika, inflected, "--reverse")["school"][:2] == (["schools"], ["esomero"])
    apart = entries(adika, inflected, "--no-join", "--min-count", 0, "--min-confidence", 0.1)
    assert {"amasomero", "rare", "guess"} < apart.keys() and apart["epapa"][1] == ["wing", "feather"]
    assert apart["esomero"] == ([], ["school"], found["esomero"][2])


def test_a_table_has_all_rows_unless_it_is_filtered_or_joined(adika, inflected, tmp_path):
    assert len(adika("export", inflected, "-")) == len((inflected / "lexicon.tsv").read_text().splitlines())
    rows = adika("export", inflected, "-", "--min-count", 5, "--min-confidence", 0.5)
    assert "epapa\twing\t0.8\t0.8\t5" in rows and not [own for own in rows if "feather" in own or "somero" in own]
    rows = adika("export", inflected, "-", "--join", "--examples")
    assert "esomero\tschool\tamasomero\tNy esomero\tThe school\t0.80\t6" in rows
    adika("export", inflected, out := tmp_path / "out.xlsx", "--join")
    assert ("esomero", "school") in Part(
        str(tmp_path), "", files=out.name, format="words", languages=["mg", "en"], columns=["1", "2"]
    ).pairs()
    assert "are for .lift or --join" in adika("export", inflected, "-", "--reverse", fails=True)


def test_words_are_joined_by_neither_spelling_nor_meaning_alone():
    weights = {f + ending: {e: 3 - len(ending)} for f, e in STEMS.items() for ending in ("", "s")}
    weights |= {"new": {"vaovao": 2}, "news": {"gazety": 2}, "college": {"school": 1}, "somerotel": {"school": 1}}
    weights |= {"sómero": {"school": 1}}
    joined = {own for own in paradigms(weights, [(), ()])[0].values() if own[1:]}
    assert joined == {(f, f"{f}s", *["sómero"] * (f == "somero")) for f in STEMS}


def test_corrections_reach_the_dictionary(adika, tiny, tmp_path):
    api.Translator(tiny).learn([("Mahita vary ny alika.", "The hound sees rice."), ("Zavatra", "Things")])
    found = {own.target: own for own in api.Lexicon(tiny).lookup("alika")}
    assert list(found) in (["hound", "dog"], ["dog", "hound"]) and found["hound"].evidence == {"corrections": 1}
    assert found["hound"].examples == [api.Example("Mahita vary ny alika.", "The hound sees rice.")]
    assert api.Lexicon(tiny).lookup("things", reverse=True)[0].target == "zavatra"
    adika("export", tiny, out := tmp_path / "out.lift")
    assert etree.parse(out).xpath("//entry[lexical-unit//text='alika']//gloss/text/text()") == ["hound", "dog"]


@pytest.mark.parametrize(("flags", "word", "gloss"), [((), "alika", "dog"), (("--reverse",), "dog", "alika")])
def test_lift_has_senses_and_examples_is_marked_and_is_read_back(adika, tiny, tmp_path, flags, word, gloss):
    adika("export", tiny, out := tmp_path / "out.lift", "--languages", "mg", "en", "--examples", *flags)
    root = etree.parse(out).getroot()
    [sense] = root.xpath(f"entry[lexical-unit//text='{word}']/sense[@order='0']")
    assert sense.findtext("gloss/text") == gloss and gloss in sense.findtext("example/translation/form/text")
    assert word in (example := sense.findtext("example/form/text")) and example[-2] != " "
    assert len(root) >= 9 and all(own.findtext("note/form/text").startswith("Machine-made") for own in root)
    assert len({own.get("guid") for own in root}) == len(root)
    assert ("alika", "dog") in Part(str(tmp_path), "", files="out.lift", format="words", languages=["mg", "en"]).pairs()


def test_lift_holds_no_sentence_unless_asked(adika, tiny):
    api.Translator(tiny).learn(
        [("Zavatra", "It is a very private thing"), ("Tia zavatra ny saka.", "The cat likes it.")]
    )
    root = etree.fromstring("".join(adika("export", tiny, "-", "--format", "lift")).encode())
    texts = root.xpath("//text[not(ancestor::note)]/text()")
    assert "dog" in texts and max(len(own.split()) for own in texts) <= 3 and not root.xpath("//example")


def test_no_cell_of_an_exported_table_is_a_formula(adika, tiny, write):
    words = ["=1+1", "+a", "-", "@-@", '"=1"', "'=1", "'tis", "a=b"]
    write("tiny/lexicon.tsv", "f\te\tP\tt\tcount\n" + "".join(f"{own}\t{own}\t1\t1e-05\t0\n" for own in words))
    write("tiny/adika.json", '{"format": 2}')
    rows = [line.split("\t") for line in adika("export", tiny, "-")[1:]]
    assert rows == [[own, own, "1", "1e-05", "0"] for own in [f"'{own}" for own in words[:6]] + words[6:]]


def test_lift_is_valid_against_its_schema(adika, inflected, tmp_path):
    if not (schema := os.environ.get("LIFT_SCHEMA")):
        pytest.skip("needs the variable LIFT_SCHEMA to name SIL's lift.rng, version 0.13")
    adika("export", inflected, out := tmp_path / "out.lift", "--examples")
    etree.RelaxNG(file=schema).assertValid(etree.parse(out))


def test_lift_is_a_word_list_in_either_direction(write, tmp_path):
    def pairs(*languages):
        return list(Part(str(tmp_path), "", files="words", format="words", languages=languages).pairs())

    write("words", LIFT)
    assert pairs("mlg", "en") == [("alika", "hound"), ("alika", "cur"), ("vary", "paddy")]
    assert pairs("fr", "mg") == [("chien", "alika")]
    with pytest.raises(AdikaError, match="headwords are in mg and its glosses in en, fr; choose"):
        pairs("mg", "de")


def test_lift_gives_terms(adika, tiny, write):
    flags = "--terms", write("t.lift", LIFT), "--languages", "mg", "en", "-i", write("in", "Mahita vary ny alika.")
    assert adika("translate", tiny, *flags)[0] in ("The hound sees paddy.", "The cur sees paddy.")
