import numpy as np
import pytest

import ising_core as ic
from ising_core.formats.laws import read_law

CLEAN = "sky,road,weight\nclear,dry,4\nclear,wet,0.5\nrain,dry,1\nrain,wet,3\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ",,").replace("\n", ",ok\n"),
        "My table\n\n" + CLEAN.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
        CLEAN.replace(",", " ").replace("rain wet", "Rain WET"),
        "Count,sky,road\n4,clear,dry\n3,rain,wet\n1,rain,dry\n0.5,clear,wet\n",
        ",sky,road,p\n0,clear,dry,4\n1,clear,wet,0.5\n2,rain,dry,1\n3,rain,wet,3\n",
    ],
)
def test_a_law_is_read_however_it_was_saved(text):
    law = read_law(text)
    assert (law.names, law.values) == (["sky", "road"], [["clear", "rain"], ["dry", "wet"]])
    assert law.table.tolist() == [[4, 0.5], [1, 3]]


def test_numbers_need_no_header_and_no_one_spelling():
    law = read_law("-1 -1 1\n-1 +1 2\n1 -1.0 3\n1 1 4\n")
    assert law.names == ["X1", "X2"] and np.array_equal(law.table, [[1, 2], [3, 4]])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.5", "0", "Line 3 .* sky = clear, road = wet has the weight 0. The theorem needs a positive law"),
        ("0.5", "-2", "Line 3 .* has the weight -2"),
        ("0.5", "lots", "Line 3 .* not a number"),
        ("rain,dry,1\n", "", "no row for sky = rain, road = dry"),
        ("rain,dry", "clear,dry", "Line 4 .* also on line 2"),
        ("rain,dry", "rain,", "Line 4 .* value of road is missing"),
        ("road", "sky", "Two columns"),
    ],
)
def test_a_fault_is_named(old, new, message):
    with pytest.raises(ic.IsingError, match=message):
        read_law(CLEAN.replace(old, new))
