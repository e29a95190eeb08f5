"""A lexicon as a workbook. Words are stored as text, so a spreadsheet runs none as a formula and makes none a date."""

import io
from pathlib import Path

from xlsxwriter import Workbook

from adika.support.files import create, read_lines
from adika.support.progress import progress

# The most rows that a sheet can have, less its header.
_ROWS = 1_048_575


def write_workbook(lexicon: Path, out: Path) -> None:
    rows = (line.split("\t") for line in read_lines(lexicon))
    header, packed = next(rows), io.BytesIO()
    with Workbook(packed, {"constant_memory": True}) as book:
        for number, cells in enumerate(progress(rows, "rows")):
            if not number % _ROWS:
                sheet = book.add_worksheet()
                sheet.write_row(0, 0, header)
            for column, cell in enumerate(cells):
                if column < 2:
                    sheet.write_string(number % _ROWS + 1, column, cell)
                else:
                    sheet.write_number(number % _ROWS + 1, column, float(cell))
    with create(out) as stream:
        stream.write(packed.getvalue())
