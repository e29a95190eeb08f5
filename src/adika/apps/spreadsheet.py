"""A lexicon for a spreadsheet, which must run none of its words as a formula."""

import io
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from xlsxwriter import Workbook

from adika.support.files import read_lines
from adika.support.progress import progress

# The most rows that a sheet can have, less its header.
_ROWS = 1_048_575
# A spreadsheet takes a cell's quotes off before it looks for a formula.
_FORMULA = re.compile(r"""(?<![^\t])(?='*[-=+@"＝＋－＠])""")


def text_lines(lexicon: Path) -> Iterator[str]:
    """TSV, with an apostrophe before each word that starts as a formula does."""
    rows = (line.split("\t", 2) for line in read_lines(lexicon))
    return (_FORMULA.sub("'", f"{f}\t{e}") + f"\t{numbers}" for f, e, numbers in rows)


def workbook(lexicon: Path) -> bytes:
    """Words are stored as text, so none becomes a date either."""
    rows = (line.split("\t") for line in read_lines(lexicon))
    header, packed = next(rows), io.BytesIO()
    with Workbook(packed, {"constant_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # so that the same lexicon gives the same file
        for number, cells in enumerate(progress(rows, "rows")):
            if not number % _ROWS:
                sheet = book.add_worksheet()
                sheet.write_row(0, 0, header)
            for column, cell in enumerate(cells):
                if column < 2:
                    sheet.write_string(number % _ROWS + 1, column, cell)
                else:
                    sheet.write_number(number % _ROWS + 1, column, float(cell))
    return packed.getvalue()
