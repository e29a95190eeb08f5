"""Looking up phrases and target words, and LIFT."""

import os

import pytest
from lxml import etree

import adika as api
from adika.data.parts import Part
from adika.support.errors import AdikaError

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


def test_corrections_reach_the_dictionary(adika, tiny, tmp_path):
    api.Translator(tiny).learn([("Mahita vary ny alika.", "The hound sees rice."), ("Zavatra", "Things")])
    first, second, *_ = api.Lexicon(tiny).lookup("alika")
    assert (first.target, first.evidence, second.target) == ("hound", {"corrections": 1}, "dog")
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
    assert len(root) >= 10 and all(own.findtext("note/form/text").startswith("Machine-made") for own in root)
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


def test_lift_is_valid_against_its_schema(adika, tiny, tmp_path):
    if not (schema := os.environ.get("LIFT_SCHEMA")):
        pytest.skip("needs the variable LIFT_SCHEMA to name SIL's lift.rng, version 0.13")
    adika("export", tiny, out := tmp_path / "out.lift", "--examples")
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
