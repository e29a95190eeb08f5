"""Formats that adika has no reader for. It knows them so as not to translate them as plain lines, which ruins them."""

import re

from adika.formats.reading import Format


def _foreign(title: str, endings: str, start: bytes = rb"(?!)") -> Format:
    return Format(title, None, endings.split(), re.compile(start).match)


FOREIGN = {
    "ass": _foreign("a SubStation file of subtitles", "ass ssa", rb"\[Script Info\]\r?\n"),
    "mdx": _foreign("MDX, which is Markdown with a program in it", "mdx"),
    "doc": _foreign(
        "a Word document of the kind before .docx", "doc", rb"(?s)\xd0\xcf\x11\xe0(?:.{512})*?.{508}\xec\xa5"
    ),
    "slides": _foreign("a PowerPoint file", "pptx ppt", rb"(?s)PK\x03\x04.*ppt/"),
    "odt": _foreign("an OpenDocument file", "odt odp fodt", rb"(?s)PK\x03\x04.{26}mimetype[\w/.]+opendocument"),
    "epub": _foreign("an EPUB book", "epub", rb"(?s)PK\x03\x04.{26}mimetypeapplication/epub"),
    "rtf": _foreign("RTF", "rtf", rb"\{\\rtf\d"),
    "pdf": _foreign("PDF", "pdf", rb"%PDF-\d"),
    "latex": _foreign("LaTeX", "tex", rb"(?:%.*\s+)*+\\documentclass\b"),
    "verses": _foreign("USFM with no \\id line, which needs --format usfm", "", rb"\\[cv] \d|\\(?:p|q1?|s1?|mt1?|h)\s"),
    "messages": _foreign("a program's file of messages", "ftl properties strings resx yaml yml"),
    "xml": _foreign("XML", "xml usx svg", rb"<\?xml\s"),
}
