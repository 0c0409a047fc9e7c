"""Finding the table, and the rows of it that are data."""

import pytest

import covary
from covary import DataError
from covary.inputs.files import open_file

X, Y = [1, 3, 4, 5, 8], [4, 2, 1, 0.5, 7]
BODY = "1,4\n3,2\n4,1\n5,0.5\n8,7\n"
NAMED = "name,x,y\nAl,1,4\nBo,3,2\nCy,4,1\nDi,5,0.5\nEd,8,7\n"

SAME_TABLE = {
    "title": f"Survey, 2024\n\nx,y\n{BODY}",
    "details": f"Operator,Bob\nVersion,2\nx,y\n{BODY}",
    "details in pairs": f"Analyst:,JM,Date:,2026-03-04\nx,y\n{BODY}",
    "details set apart": f"Analyst,JM\n\nx,y\n(mg/L),(AU)\n{BODY}",
    "details that are wider": f"Analyst,JM,Date,2026-03-04\nx,y\n{BODY}",
    "numeric details": f"Runs,2\nGain,3.5\n\nx,y\n{BODY}",
    "padded details": "Report,,\nYear,2020,\nPages,3,\n" + NAMED,
    "comments": f"# made, by hand\n# 1,2\nx,y\n1,4\n#9,9\n{BODY[4:]}",
    "header as a comment": f"# Run 7\n# x y\n{BODY.replace(',', ' ')}",
    "header as a comment, with commas": f"#x,y\n{BODY}",
    "units": f"x,y\ncm,kg\n{BODY}",
    "units in brackets": f"x,y\n[furlong],[stone]\n{BODY}",
    "units that repeat": f"x,y\nfurlong,furlong\n{BODY}",
    "groups above": f"Size,\nx,y\n{BODY}",
    "rule": f"x    y\n---  ---\n{BODY.replace(',', '    ')}",
    "markdown": "| x | y |\n|---|--:|\n"
    + "".join(f"| {x} | {y} |\n" for x, y in zip(X, Y, strict=True)),
    "aligned names": NAMED.replace(",", "   ").replace("Al", "Al van Dijk").replace("Bo", "B B"),
    "row names from R": '"x" "y"\n' + "".join(f'"{k}" {X[k]} {Y[k]}\n' for k in range(5)),
    "decimal commas and spaces": "x y\n1,0 4,0\n3,0 2,0\n4,0 1,0\n5,0 0,5\n8,0 7,0\n",
    "numbers in a name": NAMED.replace("Al", "Flat 1 2 3").replace("Bo", "Flat 4 5 6"),
    "blank lines": "\n\nx,y\n\n" + BODY.replace("\n", "\n\n"),
    "repeated header": f"x,y\n{BODY[:8]}x,y\n{BODY[8:]}",
    "repeated header after a gap": f"x,y\n{BODY[:8]}\nSite B\nx,y\n{BODY[8:]}",
    "footer": f"x,y\n{BODY}\nSource: ONS, table 5, 2020\n© 2021\n",
    "padded footer": NAMED + "Source: the 2020 census,,\n",
    "section titles": NAMED.replace("Al", "North\nAl").replace("Di", "South\nDi"),
    "second table": f"x,y\n{BODY}\na,b\n100,200\n300,100\n",
    "wider second table": f"x,y\n{BODY}\nTable 2\nname,a,b\nq,100,200\nr,300,100\n",
    "second table of years": NAMED + "\nname,2020,2021\nAl,5,6\nBo,7,8\n",
    "total": NAMED + "Total,21,14.5\n",
    "total of rates": NAMED + "Total,4.4,3\n",
    "total first": NAMED.replace("Al", "All people,21,14.5\nAl"),
    "total in another language": NAMED + "Yhteensä,21,14.5\n",
    "total with an empty label": NAMED + ",21,14.5\n",
    "a column called *": NAMED.replace("name", "*"),
    "total of one column": NAMED + ",21,3\n",
    "total with no label": f"x,y\n{BODY}21,14.5\n",
    "total among numbers": f"x,y\n{BODY}Total,14.5\n",
    "subtotals": NAMED.replace("Cy", "North total,4,6\nCy") + "South total,17,8.5\nTotal,21,14.5\n",
    "subtotals with no label": NAMED.replace("Cy", ",4,6\nCy") + ",17,8.5\n",
    "statistics": NAMED + "Mean,4.2,2.9\nSD,2.6,2.6\nMax,8,7\n",
    "statistics after a gap": NAMED + "\nMin,1,0.5\nMax,8,7\n",
    "a firm called Total Wine": NAMED.replace("Ed", "Total Wine"),
    "the same, above a total": NAMED.replace("Cy", "Total Wine") + "Total,21,14.5\n",
    "a firm called Total": NAMED.replace("Cy", "Total"),
    "a boy called Max": NAMED.replace("Ed", "Max"),
    "labels with hashes": NAMED.replace("Al", "#1").replace("Di", "#4"),
    "a stray quote": NAMED.replace("Bo", '5" pipe').replace("Di", '7" pipe'),
    "a cell of two lines": NAMED.replace("Bo", '"Bo,\n9,9"'),
    "a column called #": NAMED.replace("name", "#"),
}


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
@pytest.mark.parametrize("wanted", [(), ("x", "y")])
def test_finds_the_same_five_points(write, text, wanted):
    frame = open_file(write(text), wanted=wanted).frame(["x", "y"])
    assert frame.to_dict(as_series=False) == {"x": X, "y": Y}


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (BODY, ("column 1", "column 2"), 5),
        ("Al,1,4\nBo,3,2\n", ("column 1", "column 2", "column 3"), 2),
        ("2001,2005\n2002,1500\n2003,1700\n", ("column 1", "column 2"), 3),
        ("0,1\n1,3\n2,5\n", ("column 1", "column 2"), 3),
        ("0,1\n0.5,1.5\n2.5,3.5\n", ("0", "1"), 2),
        ("land,2010,2020\nA,1,4\nB,3,2\n", ("land", "2010", "2020"), 2),
        ("2010,2020\n1,4\n3,2\n", ("2010", "2020"), 2),
        ("year,1,2,3\n2001,5,6,7\n2002,4,3,2\n", ("year", "1", "2", "3"), 2),
        ("1st,2nd\n1,4\n3,2\n", ("1st", "2nd"), 2),
        (",a,b\n0,1,4\n1,3,2\n", ("column 1", "a", "b"), 2),
        (" a ,a,A\n1,2,3\n4,5,7\n", ("a", "a (2)", "A"), 2),
        ("Men,,Women,\nx,y,x,y\n1,2,3,4\n5,6,7,9\n", ("Men x", "Men y", "Women x", "Women y"), 2),
        ("x,y\nNA,NA\n1,2\n3,5\n", ("x", "y"), 3),
        ("x,y\n1,2\n2,4\n3,6\n6,12\n", ("x", "y"), 4),
        ("x,y\n-1,-2\n-2,1\n3,1\n0,0\n", ("x", "y"), 4),
        ("a,b\nlow,high\nhigh,low\n", ("a", "b"), 2),
        ("name,x,y\nAl,,\nBo,3,2\nCy,1,5\nDi,,\n", ("name", "x", "y"), 4),
    ],
)
def test_tells_names_from_data(write, text, names, rows):
    frame = covary.read(write(text))
    assert (tuple(frame.columns), frame.height) == (names, rows)


def test_a_first_row_with_a_word_in_it_is_still_data(write):
    with pytest.warns(UserWarning, match="Took 'pending' in 'x' as missing"):
        assert covary.read(write("x,y\npending,9\n" + BODY))["y"].to_list() == [9, *Y]


def test_names_that_are_numbers_are_found_when_asked_for(write):
    result = covary.correlate("0.5", "2.5", data=write("0.5,2.5\n" + BODY))
    assert result.n == 5


def test_the_table_with_the_named_columns_is_chosen(write):
    path = write(f"x,y\n{BODY}\na,b\n1,2\n3,5\n4,4\n")
    assert covary.correlate("a", "b", data=path).n == 3
    assert "another table begins (line 8)" in covary.correlate("x", "y", data=path).note


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,5,2,5\n3,5,4,5\n6,1,2,2\n", "line 2: it has 4 cells.*decimal commas"),
        ("x,y\n1,2,5\n2,4,5\n3,2,2\n", "line 2: it has 3 cells"),
        ("1,5,2,5\n3,4,5\n6,1,2,2\n", "line 2: it has 3 cells"),
        (NAMED.replace("Bo", "Bo, Jr"), "line 3: it has 4 cells"),
        (NAMED.replace("Ed", "Ed, Jr"), "line 6: it has 4 cells"),
        ("a b c\n1 2 3\n4   6\n7 8 9\n2 2 1\n", "line 3: it has 2 cells"),
        (NAMED + "Flo,3", "line 7: .*cut short"),
        (NAMED + '"Flo,3,4\nGus,1,2\n', "line 7: a quote opens"),
        (NAMED.replace("Bo", '"Bo').replace("Di", '"Di"'), "line 3: a quote opens"),
        (f"x,y\n{BODY}a,b\n100,200\n", "line 7: 'a', 'b' stand where numbers should"),
        (f"x,y\n<0.5,<0.5\n{BODY}", "line 2: 'x' holds '<0.5'"),
        (f"x,y\nBDL,BDL\n{BODY}", "line 2: 'x' holds 'BDL'"),
        ("x,y\n", "no rows of data"),
        ("\n \n", "is empty"),
    ],
)
def test_refuses_rows_that_could_be_misread(write, text, message):
    with pytest.raises(DataError, match=message):
        covary.correlate(data=write(text))


def test_the_note_says_what_was_skipped(write):
    text = "Survey\nname,x,y\n,cm,kg\nAl,1,4\nBo,3\nCy,4,1\nDi,5,0\nTotal,13,5\nSource: me\n"
    assert covary.correlate("x", "y", data=write(text)).note == (
        "Dropped 1 row with a missing value. Skipped 1 line above the table, a row of units, "
        "a summary row ('Total', line 8) and a line of notes. "
        "Took the last cells of a short row as missing (line 5)."
    )


@pytest.mark.parametrize("above", ["", "Analyst,JM\n\n"])
def test_double_spacing_does_not_set_the_names_apart_from_their_units(above, tmp_path):
    # Python's csv module ends lines so on Windows, in a file opened without newline="".
    path = tmp_path / "spaced.csv"
    path.write_bytes(f"{above}x,y\ncm,kg\n{BODY}".replace("\n", "\r\r\n").encode())

    assert covary.read(path).to_dict(as_series=False) == {"x": X, "y": Y}
