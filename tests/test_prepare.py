import pytest
from generators import sentences
from hypothesis import given
from hypothesis import strategies as st
from preparing import parts_of, sampled

from adika.data.bigrams import adjacent_bigrams, read_bigrams, write_bigrams
from adika.data.overlap import HeldOut
from adika.data.parts import Part
from adika.data.prepare import prepare_parallel
from adika.data.texts import read_text
from adika.support.errors import AdikaError
from adika.support.files import read_lines, read_table
from adika.support.resources import read_resource
from adika.text.arrays import encode
from adika.text.casing import usual_forms
from adika.text.marks import GAP
from adika.text.tokeniser import Tokeniser

LANGUAGES = read_resource("resources/languages.yaml")
MALAGASY, ENGLISH = Tokeniser(LANGUAGES["mg"]), Tokeniser(LANGUAGES["en"])


def reading(dataset):
    return read_resource("resources/datasets.yaml")[dataset]["reading"]


def tally(path):
    return {row["step"]: int(row["count"]) for row in read_table(path)}


@pytest.mark.parametrize("line", ["amin'ny", "amin’ny", "amin' ny", "a\xadmin’  ny"])
def test_each_spelling_of_elision_gives_the_same_tokens(line):
    assert MALAGASY(line) == ["amin'", "ny"]


@pytest.mark.parametrize(
    ("tokenise", "line", "tokens"),
    [
        (MALAGASY, "'tsara' an-tsena amin'ny 4,5", "' tsara ' an @-@ tsena amin' ny 4,5"),
        (ENGLISH, "Mr. O'Neill's dog won't (at 9:30) go...", "Mr. O'Neill 's dog wo n't ( at 9:30 ) go ..."),
        (ENGLISH, 'He said, "ask @amy - or a@b.org".', 'He said , " ask @amy - or a@b.org " .'),
        (ENGLISH, "See http://a.org/b-c, the U.S. players' site", "See http://a.org/b-c , the U.S. players ' site"),
        (Tokeniser({}), "हिन्दी ma'ya", "हिन्दी ma'ya"),
    ],
)
def test_text_is_split_into_words_and_marks(tokenise, line, tokens):
    assert tokenise(line) == tokens.split()


@pytest.mark.parametrize(
    ("dataset", "name", "line", "tokens"),
    [
        ("muri", "gv_1.eng.tok", 'A @: "@ b @-@ c . @" <EOS> @amy said <EOS>', 'A : " b @-@ c . " @amy said'),
        (
            "muri",
            "gv_1.eng.tok",
            "Jo 's [ sic ] cat will n't , can n't , do n't",
            "Jo 's [ sic ] cat wo n't , ca n't , do n't",
        ),
        ("muri", "mlg_bible_a1.mlg.tok", "[ Head ] a @* b*. c [ *@ Heb . d ] e [ * Na @: <EOS>", "a b . c e"),
        (
            "news-commentary",
            "a.en",
            "Jo &apos;s &quot; don &apos;t &quot; 1990 &quot; s ",
            "Jo 's \" do n't \" 1990 's",
        ),
    ],
)
def test_the_quirks_of_a_data_set_are_undone(write, dataset, name, line, tokens):
    [read] = Part(".", dataset, **reading(dataset)).read(write(name, line))
    assert ENGLISH(read) == tokens.split()


def test_documents_are_paired_and_chosen_in_name_order(write, tmp_path):
    for number in (3, 1, 2):
        write(f"{number}.f", f"f{number}\nf\n")
        write(f"{number}.e", f"e{number}\ne\n")
    part = {"folder": str(tmp_path), "name": "", "source": "*.f", "target": "*.e"}
    assert list(Part(**part, documents="odd", lines=3).pairs()) == [("f1", "e1"), ("f", "e"), ("f3", "e3")]
    assert list(Part(**part, documents="even").pairs()) == [("f2", "e2"), ("f", "e")]
    write("2.e", "e2\n")
    with pytest.raises(AdikaError, match=r"2.f, line 2: no matching line in .*2.e"):
        list(Part(**part).pairs())


def test_each_dropped_pair_is_counted(write, tmp_path):
    pairs = [
        ("Keep me.", "Yes."),
        ("", "x"),
        ("a " * 11, "b " * 11),
        ("a", "b c d e"),
        ("HELD out!", "z"),
        ("y", "secret"),
    ]
    write("f", "".join(f"{f}\n" for f, _ in pairs))
    write("e", "".join(f"{e}\n" for _, e in pairs))
    parts = [{"folder": str(tmp_path), "name": "own", "source": "f", "target": "e"}]
    held = [write("tune.f", "Held out.")], [write("tune.e", "Secret")]
    outs = [tmp_path / name for name in ("source", "target", "tally", "written")]
    prepare_parallel(parts, [Tokeniser({})] * 2, {"max_tokens": 10, "max_ratio": 3}, False, *held, *outs)
    assert [list(read_lines(path)) for path in outs[:2]] == [["Keep me ."], ["Yes ."]]
    assert next(read_lines(outs[3])) == "Keep me.\tYes." and "ecret" not in outs[3].read_text()
    assert tally(outs[2]) == {
        "pairs read": 6,
        "pairs kept": 1,
        "dropped: an empty side": 1,
        "dropped: over 10 tokens": 1,
        "dropped: one side over 3 times the other": 1,
        "dropped: in a tune or test set": 2,
    }


def test_wrapped_news_is_cleaned_and_no_bigram_spans_a_lost_word(write, tmp_path):
    write("1.txt", "TITLE | NEWSMADA\n\nPar X sur 1/2/2016\n\nAa bb \ncc. Dd ee \n\nMenu\n")
    write("2.txt", "Menu\n\nQ r s t u v w x y z and \nmore. Ff gg")
    parts = [{"folder": str(tmp_path), "name": "news", "files": "*.txt", **reading("mg-news")}]
    held = [write("tune", "First. Then q r s t u v w x y z.")]
    lines = list(read_lines(sampled(parts, tmp_path, held)))
    assert lines == ["TITLE", f"Aa bb {GAP} cc .", "Dd ee", "Menu", "Ff gg"]
    assert tally(tmp_path / "tally")["dropped: repeated lines"] == 1
    assert tally(tmp_path / "tally")["dropped: in a tune or test set"] == 1

    write_bigrams(tmp_path / "b.npz", adjacent_bigrams(encode(line.split() for line in lines), 100))
    words, counts = read_bigrams(tmp_path / "b.npz")
    found = {f"{words[a]} {words[b]}" for a, b in zip(*counts["adjacent"].nonzero(), strict=True)}
    assert found == {"Aa bb", "cc .", "Dd ee", "Ff gg"}


WORDS = ["a", "A", "b", "É", "é", ".", ",", "a-b", GAP]


@given(st.lists(sentences(WORDS, longest=14), max_size=3), st.data())
def test_a_blocks_overlapping_lines_are_those_found_one_by_one(held, data):
    cuts = st.tuples(st.sampled_from([[], *held]), st.slices(14), *[sentences(WORDS, longest=2)] * 2)
    lines = [[*before, *line[cut], *after] for line, cut, before, after in data.draw(st.lists(cuts, max_size=6))]
    held_out, texts = HeldOut(held), [" ".join(line) for line in (*lines, *held)]
    expected = [at for at, text in enumerate(texts) if held_out.overlaps(text.split())]
    assert held_out.among(encode(map(str.split, texts))) == expected and held_out.among(encode([])) == []


@pytest.mark.parametrize("block", [1, 30, 10_000])
def test_repeats_and_held_out_text_are_found_across_blocks_and_parts(write, tmp_path, monkeypatch, block):
    monkeypatch.setattr("adika.data.shards._BLOCK", block)
    monkeypatch.setattr("adika.text.splitter._REMEMBERED", 3)
    run, kept = "one two three four five six seven eight nine ten", [f"Line {number} ." for number in range(20)]
    write("a", "".join(f"Line {n}.\n\nLine  {n // 2}. \n" for n in range(10)) + f"So, {run.title()}!\nYes.")
    write("b", "".join(f"Line {n}.\n" for n in range(20)) + f"Well. We all went home. Good.\n{run[4:]} more")
    parts = [{"folder": str(tmp_path), "name": "news", "files": name} for name in "ab"]
    held = [write("tune", f"Count {run} again\nyes\nIt rained. We all went home.")]
    out = sampled(parts, tmp_path, held, shards=3)
    assert list(read_lines(out)) == [*kept, f"{run[4:]} more"] == list(map(" ".join, read_text(out).sentences()))
    assert tally(tmp_path / "tally") == {
        "lines read": 44,
        "dropped: repeated lines": 20,
        "dropped: in a tune or test set": 3,
        "sentences kept": 21,
        "tokens kept": 70,
    }


def test_paragraphs_that_were_joined_are_parted(write):
    path = write("1.json", '{\n "article": "Il pleut.Alors (oui).Élise a vu l\'O.N.U. sur a.fr.\\"Bon\\".Fin"\n}')
    [line] = Part(".", "", files=str(path), column="article", **reading("orangesum")).monolingual_lines()
    assert line == 'Il pleut. Alors (oui). Élise a vu l\'O.N.U. sur a.fr."Bon". Fin'


def test_casing_ignores_sentence_starts_and_headings(write):
    text = write("text", "The cat saw Paris . The end\nThe dog left the town\nTHE CAT\nMY CAT\nmy iPod fell\n")
    assert usual_forms([read_text(text)]) == {"paris": "Paris", "ipod": "iPod"}


@pytest.mark.parametrize("sentence", ["Aa bb {}.", "यह घर {} है।"])
def test_an_article_on_one_line_is_cut_into_sentences(write, tmp_path, sentence):
    write("article", " ".join(map(sentence.format, range(60))) + "\nOne. Two.")
    *article, short = read_lines(sampled(parts_of(tmp_path, "article"), tmp_path))
    assert (
        article == [" ".join(Tokeniser({})(sentence.format(number))) for number in range(60)] and short == "One . Two ."
    )


def test_pairs_that_have_drifted_or_are_swapped_are_not_trained_on(generated, write, tmp_path):
    source, target = (list(read_lines(generated / f"train.{side}")) for side in ("source", "target"))
    true = {(f.replace(".", " ."), e.replace(".", " .")) for f, e in zip(source, target, strict=True)}
    target.insert(380, target.pop(150))
    source[20:30], target[20:30] = target[20:30], source[20:30]
    write("f", "\n".join(source)), write("e", "\n".join(target))
    part, outs = (
        {"folder": str(tmp_path), "name": "own", "source": "f", "target": "e"},
        [tmp_path / own for own in "xyzw"],
    )
    prepare_parallel([part], [Tokeniser({})] * 2, {"max_tokens": 80, "max_ratio": 9}, False, [], [], *outs)
    kept = list(zip(*map(read_lines, outs[:2]), strict=True))
    assert len(kept) > len(source) - 260 and sum(pair not in true for pair in kept) <= 2
    assert "drifted apart" in outs[2].read_text() and "swapped\t10" in outs[2].read_text()
