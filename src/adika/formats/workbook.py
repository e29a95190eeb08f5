"""Tables in a spreadsheet's own file: .xlsx, .xls or .ods."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from io import BytesIO

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from adika.formats.columns import Cells, chosen_cells, filled, find_header
from adika.formats.reading import Format, Request, Row
from adika.formats.sizes import MEGABYTE, MOST_OFFICE, ZIP, opened_zip, require_within, unpacked_size
from adika.support.errors import AdikaError, FileError
from adika.support.progress import progress

# The most rows that a sheet can have, less its header.
_ROWS = 1_048_575


def _text(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _sheets(request: Request) -> Iterator[tuple[str, list[Cells]]]:
    with request.open() as stream:
        content = stream.read(MOST_OFFICE * MEGABYTE + 1)
    require_within(request, len(content), MOST_OFFICE)
    if content.startswith(ZIP):
        with opened_zip(request, "workbook") as archive:
            require_within(request, unpacked_size(archive), MOST_OFFICE, "save its sheet as CSV")
    with CalamineWorkbook.from_filelike(BytesIO(content)) as book:
        for sheet in (own for own in book.sheets_metadata if own.visible == SheetVisibleEnum.Visible):
            values = book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            rows = [
                Cells([request.composed(_text(own)) for own in row], number, number)
                for number, row in enumerate(values, 1)
            ]
            yield from [(sheet.name, rows)] if any(filled(row.cells) for row in rows) else []


def _names_the_columns(request: Request, rows: list[Cells]) -> bool:
    with suppress(FileError):
        found = find_header(request, rows)
        return bool(found and (found[1] or not any(request.names)))
    return False


def workbook_rows(request: Request) -> Iterator[Row]:
    """The only sheet, or each one whose header names the wanted columns. A row's number stands for its line."""
    try:
        sheets = dict(_sheets(request))
    except CalamineError as error:
        raise AdikaError(f"{request.name} is damaged or locked, or is no workbook ({error})") from None
    chosen = [name for name, rows in sheets.items() if len(sheets) == 1 or _names_the_columns(request, rows)]
    if sheets and not chosen:
        cause = f"none of its sheets, {', '.join(sheets)}, has a header with the wanted columns"
        raise AdikaError(f"{request.name}: {cause}; add one, or save the sheet as a file of its own")
    for name, rows in sheets.items():
        if name in chosen:
            own = request if len(sheets) == 1 else replace(request, path=request.path / name)
            yield from chosen_cells(own, rows, "")
        else:
            request.say(f"{request.name}: the sheet {name} lacks the wanted columns, and is passed over")


def workbook_of(rows: Iterator[Sequence[str]], texts: int) -> bytes:
    """From a header and rows. The first `texts` columns are stored as text, so none becomes a formula or a date."""
    from xlsxwriter import Workbook

    header, packed = next(rows), BytesIO()
    with Workbook(packed, {"constant_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # so that the same lexicon gives the same file
        for number, cells in enumerate(progress(rows, "rows")):
            if not number % _ROWS:
                sheet = book.add_worksheet()
                sheet.write_row(0, 0, header)
            for column, cell in enumerate(cells):
                if column < texts:
                    sheet.write_string(number % _ROWS + 1, column, cell)
                else:
                    sheet.write_number(number % _ROWS + 1, column, float(cell))
    return packed.getvalue()


WORKBOOK = Format("a workbook", workbook_rows, ["xlsx", "xlsm", "xls", "ods"], re.compile(rb"\xd0\xcf\x11\xe0").match)
