"""Translating Word documents."""

import re
import shutil
import subprocess
import zipfile
from collections import Counter
from io import BytesIO

import pytest
from lxml import etree
from scrambling import request_for, scramble

from adika.formats.registry import DOCUMENTS, read_rows
from adika.translate.markup import translate_document
from adika.translate.translator import Translator

OFFICE = "http://schemas.openxmlformats.org"
NAMESPACES = (
    f'xmlns:w="{OFFICE}/wordprocessingml/2006/main" xmlns:mc="{OFFICE}/markup-compatibility/2006" '
    f'xmlns:r="{OFFICE}/officeDocument/2006/relationships" xmlns:v="urn:schemas-microsoft-com:vml"'
)
ROOTS = {"document": "document", "footnotes": "footnotes", "header": "hdr", "comments": "comments"}
BOLD, ITALIC, RAISED = "<w:b/>", "<w:i/>", '<w:vertAlign w:val="superscript"/>'


def run(content, look=""):
    content = content if content.startswith("<") else f'<w:t xml:space="preserve">{content}</w:t>'
    return f"<w:r>{look and f'<w:rPr>{look}</w:rPr>'}{content}</w:r>"


def paragraph(*parts):
    return f"<w:p>{''.join(own if own.startswith('<') else run(own) for own in parts)}</w:p>"


def field(code, shown):
    begin, separate, end = (run(f'<w:fldChar w:fldCharType="{own}"/>') for own in ("begin", "separate", "end"))
    return begin + run(f"<w:instrText>{code}</w:instrText>") + separate + run(shown) + end


def docx(body, prologue="", **others):
    def relations(*found):
        kind = f"{OFFICE}/officeDocument/2006/relationships"
        lines = "".join(f'<Relationship Id="{name}" Type="{kind}/{name}" Target="{path}"/>' for name, path in found)
        return f'<Relationships xmlns="{OFFICE}/package/2006/relationships">{lines}</Relationships>'

    parts, media = {"document": f"<w:body>{body}</w:body>", **others}, "application/vnd.openxmlformats-"
    types = f'<Default Extension="rels" ContentType="{media}package.relationships+xml"/>' + "".join(
        f'<Override PartName="/word/{name}.xml" '
        f'ContentType="{media}officedocument.wordprocessingml.{name}{".main" * (name == "document")}+xml"/>'
        for name in parts
    )
    with zipfile.ZipFile(packed := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml", f'<Types xmlns="{OFFICE}/package/2006/content-types">{types}</Types>')
        archive.writestr("_rels/.rels", relations(("officeDocument", "word/document.xml")))
        archive.writestr("word/_rels/document.xml.rels", relations(*((name, f"{name}.xml") for name in others)))
        for name, content in parts.items():
            archive.writestr(f"word/{name}.xml", f"{prologue}<w:{ROOTS[name]} {NAMESPACES}>{content}</w:{ROOTS[name]}>")
    return packed.getvalue()


def root(content, part="document"):
    return etree.fromstring(zipfile.ZipFile(BytesIO(content)).read(f"word/{part}.xml"))


def texts(content, part="document"):
    return ["".join(own.itertext("{*}t", with_tail=False)) for own in root(content, part).iter("{*}p")]


def sketch(element):
    """Text, with each other element as name(content), and a run by its properties."""
    name, inner = etree.QName(element).localname, "".join(map(sketch, element.iterfind("*")))
    if name == "r":
        look = ",".join(etree.QName(own).localname for own in element.iterfind("{*}rPr/*"))
        return f"{look}({inner})" if look else inner
    return {"t": element.text, "rPr": "", "p": inner}.get(name, f"{name}({element.text or inner})")


BOX = f"<w:pict><v:shape style='width:99pt;height:30pt'><v:textbox><w:txbxContent>{paragraph('Boky')}"
BOX += "</w:txbxContent></v:textbox></v:shape></w:pict>"
CHANGE = 'w:author="A" w:id="7"'
CASES = {
    "The i(dog) sees b(rice).": [
        run("Mah"),
        '<w:proofErr w:type="spellStart"/>',
        run("ita ", '<w:lang w:val="mg-MG"/>'),
        *(run("va", BOLD), run("ry", BOLD + "<w:noProof/>"), " ny ", run("alika", ITALIC), "."),
    ],
    "b(The cat likes water.)": [run("Tia rano", BOLD), " ", run("ny saka.", BOLD)],
    "The cat likes hyperlink(i(water))footnoteReference().": [
        *("Tia ", f'<w:hyperlink w:anchor="a">{run("rano", ITALIC)}</w:hyperlink>'),
        *(run('<w:footnoteReference w:id="2"/>'), " ny saka."),
    ],
    "The cat likes fldChar()instrText(REF a)fldChar()ranofldChar().": ["Tia ", field("REF a", "rano"), " ny saka."],
    "The cat likes fldChar()instrText(HYPERLINK a)fldChar()waterfldChar().": [
        *("Tia ", field("HYPERLINK a", "rano"), " ny saka.")
    ],
    "The commentRangeStart()catcommentRangeEnd()commentReference() likes water.": [
        *("Tia rano ny ", '<w:commentRangeStart w:id="1"/>', "saka", '<w:commentRangeEnd w:id="1"/>'),
        *(run('<w:commentReference w:id="1"/>'), "."),
    ],
    "The ins(cat)del(delText(alika)) likes water.": [
        *("Tia rano ny ", f"<w:ins {CHANGE}>{run('saka')}</w:ins>"),
        *(f"<w:del {CHANGE}>{run('<w:delText>alika</w:delText>')}</w:del>", "."),
    ],
    "The cat likes sdt(sdtPr()sdtContent(water)).": [
        *("Tia ", f"<w:sdt><w:sdtPr/><w:sdtContent>{run('rano')}</w:sdtContent></w:sdt>", " ny saka.")
    ],
    "pPr(jc())Cattab()DogvertAlign(2)br()Rice": [
        *('<w:pPr><w:jc w:val="center"/></w:pPr>', "Saka", run("<w:tab/><w:t>Alika</w:t>"), run("2", RAISED)),
        run("<w:br/><w:t>Vary</w:t>"),
    ],
}
WHOLE = docx(
    "".join(paragraph(*own) for own in CASES.values())
    + f"<w:tbl><w:tblGrid><w:gridCol w:w='2000'/></w:tblGrid><w:tr><w:tc>{paragraph('Ny alika')}</w:tc></w:tr></w:tbl>"
    + paragraph(
        run(
            f'<mc:AlternateContent><mc:Choice Requires="v">{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback>'
            "</mc:AlternateContent>"
        )
    )
    + '<w:sectPr><w:headerReference w:type="default" r:id="header"/></w:sectPr>',
    footnotes=f'<w:footnote w:id="2">{paragraph(run("<w:footnoteRef/>"), " Tia vary ny alika.")}</w:footnote>',
    header=paragraph("Ny boky"),
    comments=f'<w:comment w:id="1" w:author="A">{paragraph("Ny saka")}</w:comment>',
)


@pytest.fixture(scope="module")
def translated(tiny_model):
    return translate_document(Translator(tiny_model, 1), request_for(WHOLE), "docx", None)


def test_runs_are_joined_and_their_looks_links_and_notes_follow_their_words(translated):
    assert list(map(sketch, root(translated).findall("*/{*}p")[:-1])) == list(CASES)


def test_each_part_is_translated_and_the_others_are_copied(translated):
    assert texts(translated)[len(CASES) :] == ["The dog", "BookBook", "Book", "Book"]
    wanted = [[" The dog likes rice."], ["The book"], ["The cat"]]
    assert [texts(translated, own) for own in ("footnotes", "header", "comments")] == wanted
    before, after = (zipfile.ZipFile(BytesIO(own)) for own in (WHOLE, translated))
    assert before.namelist() == after.namelist() and before.read("_rels/.rels") == after.read("_rels/.rels")


@pytest.mark.parametrize("seed", range(5))
def test_any_translation_keeps_each_element_in_its_parent(seed):
    def shape(content):
        found = (own for own in root(content).iterfind(".//*") if own.getparent().tag.rpartition("}")[2] != "rPr")
        names = ((etree.QName(own.getparent()).localname, etree.QName(own).localname) for own in found)
        return Counter(own for own in names if own[1] not in ("r", "rPr", "t", "proofErr"))

    assert shape(scramble(WHOLE, "docx", seed, ["<", "&", "\x0b"])) == shape(WHOLE)


def test_a_translation_from_right_to_left_turns_its_paragraph():
    content = docx(paragraph('<w:pPr><w:keepNext/><w:jc w:val="both"/></w:pPr>', run("Saka", BOLD)))
    (document := DOCUMENTS["docx"](request_for(content))).flows[0].items = ["قطة."]
    assert sketch(root(document.write())[0][0]) == "pPr(keepNext()bidi()jc())b,bCs,rtl(قطة.)"


def test_it_is_monolingual_text_with_a_text_box_once():
    rows = [row.cells[0] for row in read_rows(request_for(WHOLE, ["mg"]))]
    assert rows[0] == "Mahita vary ny alika." and rows[len(CASES) :][:3] == ["Ny alika", "Boky", "Tia vary ny alika."]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (WHOLE[:-99], "a.docx is damaged"),
        (WHOLE[:80] + bytes(9) + WHOLE[89:], "a.docx is damaged"),
        (b"Saka", "is no Word document"),
        (docx("<w:p>"), "a.docx/word/document.xml, line 1: not well-formed XML"),
        (docx(paragraph("&a;"), '<!DOCTYPE d [<!ENTITY a "Saka">]>'), "declares a document type"),
    ],
    ids=range(5),
)
def test_a_damaged_one_is_named_and_leaves_no_output(adika, tiny_model, write, tmp_path, content, message):
    assert message in adika("translate", tiny_model, "-i", write("a.docx", content), "-o", tmp_path / "b", fails=True)
    assert [own.name for own in tmp_path.iterdir()] == ["a.docx"]


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice's soffice on the PATH")
def test_libreoffice_opens_it(adika, tiny_model, write, tmp_path):
    adika("translate", tiny_model, "-i", write("a.docx", WHOLE), "-o", tmp_path / "b.docx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "fodt", "b.docx"], cwd=tmp_path, check=True)
    text = re.sub("<.*?>", "", (tmp_path / "b.fodt").read_text())
    assert all(own in text for own in ("The dog sees rice.", "The dog likes rice.", "The book", "Book"))
