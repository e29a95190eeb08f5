"""Tables in a spreadsheet's own file: .xlsx, .xls or .ods."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from io import BytesIO

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from adika.formats.columns import Cells, chosen_cells, filled, find_header
from adika.formats.reading import Request, Row
from adika.support.errors import AdikaError, FileError


def _text(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _sheets(request: Request) -> Iterator[tuple[str, list[Cells]]]:
    with request.open() as stream, CalamineWorkbook.from_filelike(BytesIO(stream.read())) as book:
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
