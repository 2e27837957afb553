"""A sheet's own XML: how far its data reach, and adding cells to it while all else stays as it is."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, Any

from lxml import etree
from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from lemmaflow.errors import LemmaflowError

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


@dataclass
class Extent:
    """How far a sheet's data reach. Rows and columns count from 1. A cell that has only a style is no data."""

    rows: int = 0
    columns: int = 0
    filled: int = 0  # cells
    merged: list[CellRange] = field(default_factory=list)
    uncomputed: dict[int, dict[int, str]] = field(default_factory=dict)  # formulas without a value, by row and column


def _cells(row: Any) -> Iterator[tuple[int, Any]]:
    """Yields each cell of a row with its column. A cell need not state its coordinate."""
    column = 0
    for cell in row.iterchildren("{*}c"):
        column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
        yield column, cell


def measure(sheet: IO[bytes]) -> Extent:
    extent, number = Extent(), 0
    for _, element in etree.iterparse(sheet, tag=("{*}row", "{*}mergeCell"), resolve_entities=False):
        if element.get("ref"):
            extent.merged.append(CellRange(element.attrib["ref"]))
            continue
        number = int(element.get("r", number + 1))
        for column, cell in _cells(element):
            if len(cell):
                extent.rows, extent.columns = max(extent.rows, number), max(extent.columns, column)
                extent.filled += 1
            if len(cell) and cell[0].tag.endswith("}f") and not cell.findtext("{*}v") and cell.get("t") != "str":
                extent.uncomputed.setdefault(number, {})[column] = f"={cell[0].text or ''}"
        element.clear()
    return extent


def _set_value(cell: Any, value: object) -> None:
    """Puts a value into a cell, which keeps its style. Text stands in the cell itself, so it is never a formula."""
    namespace = cell.tag.removesuffix("c")
    del cell[:]
    cell.attrib.pop("t", None)
    if not isinstance(value, str):
        etree.SubElement(cell, f"{namespace}v").text = repr(value)
    elif value:
        cell.set("t", "inlineStr")
        etree.SubElement(etree.SubElement(cell, f"{namespace}is"), f"{namespace}t", {_SPACE: "preserve"}).text = value


def _fill_row(name: str, row: Any, number: int, values: dict[int, object]) -> None:
    cells = dict(_cells(row))
    row.attrib.pop("spans", None)  # a hint about its columns, which would now be wrong
    for column, value in values.items():
        location = f"{get_column_letter(column)}{number}"
        if column not in cells:
            position = sum(other < column for other in cells)
            cells[column] = row.makeelement(row.tag.removesuffix("row") + "c", r=location)
            row.insert(position, cells[column])
        if cells[column].find("{*}f") is not None:
            raise LemmaflowError(f"{name}: cell {location} holds a formula. Name a new column with --lemma-column.")
        _set_value(cells[column], value)


def with_cells(name: str, sheet: IO[bytes], values: dict[int, dict[int, object]]) -> bytes:
    """Rewrites the sheet's XML with these values in it, which are keyed by row and column."""
    root: Any = etree.parse(sheet, etree.XMLParser(resolve_entities=False)).getroot()
    number = 0
    for row in root.iterfind("{*}sheetData/{*}row"):
        number = int(row.get("r", number + 1))
        if number in values:
            _fill_row(name, row, number, values[number])
    for merge in root.findall("{*}mergeCells/{*}mergeCell"):  # one that would hide a lemma is undone
        area, merges = CellRange(merge.get("ref")), merge.getparent()
        filled = (column for number in range(area.min_row, area.max_row + 1) for column in values.get(number, ()))
        if any(area.min_col <= column <= area.max_col for column in filled):
            merges.remove(merge)
            merges.attrib.pop("count", None)
            if not len(merges):
                root.remove(merges)
    last_column = max((max(columns) for columns in values.values()), default=1)
    for dimension in root.iterfind("{*}dimension"):
        area = CellRange(dimension.get("ref"))
        area.max_col = max(area.max_col, last_column)
        dimension.set("ref", area.coord)
    return etree.tostring(root.getroottree(), xml_declaration=True, encoding="UTF-8", standalone=True)
