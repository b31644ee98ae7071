import gzip
import io
import zipfile

import openpyxl
import pytest

from ising_core import IsingError, files
from ising_core.tables import name_lines, read_table, splitting, spreadsheet_text

CLEAN = "name,p\n007,0.5\nNA,-1.25\n"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace(",", "\t").encode("utf-16"),
        gzip.compress(CLEAN.encode(), mtime=0),
        io.StringIO(CLEAN),
        "sep=;\nname;p\n007;0,5\nNA;−1,25\n",
        "name p\n007   0,5 # a remark\n NA -1,25",
        '"name" , "p"\n"007","0,5"\n"NA","-1,25"\n',
        "My table,\nBy:,me\n\nname,p,\n007,0.5,\n,,\n# later\nNA,-1.25,\n\n",
        "A table of two rows\nname p\n007 0.5\nNA -1.25\n",
    ],
)
def test_a_table_is_the_same_however_it_was_saved(data):
    table = read_table(data)
    assert table.header == ("name", "p")
    assert table.cells[:, 0].tolist() == ["007", "NA"]
    assert table.numbers(1).tolist() == [0.5, -1.25]


def test_rows_keep_their_lines_and_what_is_left_out_is_named():
    table = read_table('Title\n# remark\nname,p\n"two\nlines",1\n\nb,2\n')
    assert table.lines.tolist() == [4, 7]
    assert table.notes == ("Took line 2 as a comment.", "Took line 1 as a title.")
    assert name_lines(range(1, 40, 2)) == "lines 1, 3, 5, 7, 9, 11, 13, 15 and 12 more"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("a,p\nx,1\ny,n/a\nz,2\nw,3\n", "Line 3 .* 'n/a' is not a number"),
        ("a,p\nx,1\ny,nan\nz,2\nw,3\n", "Line 3 .* 'nan' is not a number"),
        ("p,q\n1,1\n#N/A,2\n1,3\n1,4\n", "Line 3 .* '#N/A' is not a number"),
        ('a,p\nx,"1,250"\n', "Line 2 .* fraction or thousands"),
        ("a;p\nx;0,5\ny;1.250\n", "Line 3 .* fraction or thousands"),
        ('a,p\n"x,1\ny,2\n', "Line 2 .* quote"),
        ("a,p\né,1\n".encode("cp1252"), "Line 2 .* encoding"),
        (b"", "empty"),
        (b"\1\2\3\4\0\5\6", "binary"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "gzip"),
        ("no-such-file.csv", "Cannot open"),
        (7, "Expected a path"),
    ],
)
def test_a_fault_is_named(data, message):
    with pytest.raises(IsingError, match=message):
        table = read_table(data, header=True)
        table.numbers(table.column(["p"]))


def test_a_workbook_gives_the_sheet_that_holds_a_table():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Data")
    for row in (["Title"], [], [None, "name", "p"], [None, "007", 0.5], [None, 12, 2]):
        sheet.append(row)
    book.save(buffer)
    table = read_table(buffer.getvalue())
    assert (table.cells.tolist(), table.lines.tolist()) == ([["", "007", "0.5"], ["", "12", "2"]], [4, 5])
    with pytest.raises(IsingError, match="Choose from: Sheet, Data"):
        read_table(buffer.getvalue(), sheet="Other")


def test_the_limits_hold_for_unpacked_size_too(monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 5000)
    monkeypatch.setattr(splitting, "MAX_CELLS", 1000)
    large, archive = b"1,2\n" * 2000, io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("xl/workbook.xml", large)
    ragged = b"1,2\n" * 100 + b"1," * 100
    for data in (large, gzip.compress(large, mtime=0), archive.getvalue(), large[:4000], ragged):
        with pytest.raises(IsingError, match="limit"):
            read_table(data)


def test_a_formula_is_disarmed_and_a_number_is_not():
    assert list(map(spreadsheet_text, ["=1+1", "@a", "-a", "-1", "a=b"])) == [
        "'=1+1",
        "'@a",
        "'-a",
        "-1",
        "a=b",
    ]
