"""A workbook that is written back gains our cells, and nothing else changes."""

import resource
import zipfile

import openpyxl
import pytest
from helpers import STORED, fail, run_program, succeed
from lxml import etree
from openpyxl.cell.rich_text import CellRichText, InlineFont, TextBlock
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font

MODEL = STORED / "1/ranker.lemmaflow"
SHEET = "xl/worksheets/sheet1.xml"


def saved(path, *rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(path)
    return path


def parts(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repack(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def test_all_that_we_do_not_add_is_unchanged(tmp_path):
    def add_chart(sheet):
        chart = BarChart()
        chart.add_data(Reference(sheet, 2, 2, 2, 3))
        sheet.add_chart(chart)

    rich = CellRichText("the ", TextBlock(InlineFont(b=True), "cats"))
    source = saved(tmp_path / "a.xlsm", ["body", "n"], [rich, "=1+1"], ["dogs", 5], change=add_chart)
    before = parts(source) | {"xl/vbaProject.bin": b"macros"}
    before[SHEET] = etree.tostring(etree.fromstring(before[SHEET])).replace(b"</f><v/>", b"</f><v>2</v>")
    repack(source, before)
    succeed("lemmatize", MODEL, source, "--text-column", "body", "-o", target := tmp_path / "b.xlsm")
    after = parts(target)
    sheet = etree.fromstring(after.pop(SHEET))
    for cell in sheet.xpath("//*[local-name() = 'c'][starts-with(@r, 'C')]"):
        cell.getparent().remove(cell)
    assert etree.tostring(sheet).replace(b"A1:C3", b"A1:B3") == before.pop(SHEET)
    assert after == before
    assert list(openpyxl.load_workbook(target, data_only=True).active.values)[1] == ("the cats", 2, "the cat")
    assert ".xlsm" in fail("lemmatize", MODEL, source, "--text-column", "body", "-o", tmp_path / "b.xlsx")


def test_a_styled_cell_far_away_costs_nothing(tmp_path):
    def style(sheet):
        sheet["XFD1"].font = sheet["A1000000"].font = Font(bold=True)

    source = saved(tmp_path / "a.xlsx", ["form"], *[["cats"]] * 100, change=style)
    arguments = ["lemmatize", MODEL, source, "-o", tmp_path / "b.xlsx"]
    result = run_program(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2_000_000_000,) * 2))
    sheet = openpyxl.load_workbook(tmp_path / "b.xlsx").active
    assert result.returncode == 0
    assert (sheet["B1"].value, sheet["B101"].value) == ("lemma", "cat")
    assert sheet["XFD1"].font.b


def test_the_first_free_column_is_free_in_every_row(tmp_path):
    source = saved(tmp_path / "a.xlsx", ["form"], *[["cats"]] * 40, ["dogs", "mine", "=1+1"])
    succeed("lemmatize", MODEL, source, "-o", tmp_path / "b.xlsx")
    assert list(openpyxl.load_workbook(tmp_path / "b.xlsx").active.values)[-1] == ("dogs", "mine", "=1+1", "dog")
    assert succeed("lemmatize", MODEL, source).endswith("dogs,mine,'=1+1,dog\r\n")


def test_cells_need_not_state_their_places(tmp_path):
    members = parts(source := saved(tmp_path / "a.xlsx", ["n", "form"], [1, "cats"]))
    sheet = etree.fromstring(members[SHEET])
    etree.strip_attributes(sheet, "r")
    repack(source, members | {SHEET: etree.tostring(sheet)})
    succeed("lemmatize", MODEL, source, "-o", tmp_path / "b.xlsx")
    assert list(openpyxl.load_workbook(tmp_path / "b.xlsx").active.values)[1] == (1, "cats", "cat")


@pytest.mark.parametrize(
    "row, message", [(["=C2", ""], "without a stored value"), (["cats", "=A2"], "cell B2 holds a formula")]
)
def test_a_formula_is_neither_read_as_nothing_nor_replaced(tmp_path, row, message):
    assert message in fail(
        "lemmatize", MODEL, saved(tmp_path / "a.xlsx", ["form", "lemma"], row), "-o", tmp_path / "b.xlsx"
    )
