"""Random tables in random dialects read back as written, and damage never gives a traceback."""

import csv
import gzip
import io
import random

import polars as pl
import pytest

import covary
from covary import DataError
from covary.inputs.files import open_bytes, text

WORDS = ["Zoë", "van Dijk", "a,b", "c;d", 'say "hi"', "two\nlines", "Total Wine", "Max", "5 Ash Rd"]


def spelled(rng, decimal):
    """Return a way to write a column's numbers, which are given in hundredths."""
    group = rng.choice(["", "", "\xa0", "." if decimal == "," else ","])
    negative = rng.choice(["-{}", "-{}", "−{}", "({})"])
    dress = rng.choice(["{}", "{}", "{}", "${}", "{} €", "{}%", " {} "])
    marker = rng.choice(["", "NA", "?", "***", "#N/A"])

    def spell(cents):
        if cents is None:
            return marker
        digits = f"{abs(cents) // 100:_}".replace("_", group) + f"{decimal}{abs(cents) % 100:02}"
        return dress.format(negative.format(digits) if cents < 0 else digits)

    return spell


def random_file(rng, height):
    """Return the bytes of a file, and the numbers in it by column."""
    separator, decimal = rng.choice(",;\t|"), rng.choice(".,")
    columns = {}
    for name in rng.sample(["x", "größe", "Rate, 2020", "t (s)", "n"], rng.randint(2, 4)):
        size = 10 ** rng.randint(3, 9)
        cents = [rng.randrange(-size, size) // 2 * 2 for _ in range(height)]
        gaps = 0.1 if columns else 0
        columns[name] = [None if k > 2 and rng.random() < gaps else v for k, v in enumerate(cents)]
    spellers = [spelled(rng, decimal) for _ in columns]
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    if rng.random() < 0.3:
        rows.append([sum(filter(None, cells)) for cells in columns.values()])
    rows[1:] = [[spell(v) for spell, v in zip(spellers, row, strict=True)] for row in rows[1:]]
    if rng.random() < 0.5 or len(rows) > height + 1:
        labels = ["name", *rng.choices(WORDS, k=height - 1), "Last", "Total"]
        rows = [[label, *row] for label, row in zip(labels, rows, strict=False)]
    for row in rng.choice([[], [[]], [rows[0]]]):
        rows.insert(rng.randint(2, height), row)
    above = rng.choice([[], [["Survey of 2024"], []], [["# a comment"]], [["Run", "7"], []]])
    below = rng.choice([[], [[], ["Source: table 5"]], [[""] * len(rows[0])]])
    written = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    end = rng.choice(["\n", "\r\n", "\r"])
    writer = csv.writer(written, delimiter=separator, lineterminator=end, quoting=quoting)
    writer.writerows([[cell.replace("\n", end) for cell in row] for row in above + rows + below])
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    data = written.getvalue().replace("−", "–" if encoding == "cp1252" else "−").encode(encoding)
    numbers = {name: [v and v / 100 for v in cents] for name, cents in columns.items()}
    return gzip.compress(data, mtime=0) if rng.random() < 0.2 else data, numbers


@pytest.mark.parametrize("seed", range(120))
def test_a_random_table_reads_back(seed):
    rng = random.Random(seed)
    data, numbers = random_file(rng, rng.randint(3, 30))
    assert open_bytes(data, "file").frame(list(numbers)).to_dict(as_series=False) == numbers


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.usefixtures("small_blocks")
def test_a_random_table_reads_back_in_blocks(seed):
    data, numbers = random_file(random.Random(seed), 900)
    source = open_bytes(data, "file")
    assert source.streams
    assert source.frame(list(numbers)).to_dict(as_series=False) == numbers


def nearly_plain_file(rng):
    """Return a file of plain numbers, but for a few odd cells and rows anywhere in it."""
    height = rng.choice([5, 30, 130])
    makers = [
        lambda: str(rng.randrange(-50, 5000)),
        lambda: f"{rng.uniform(0, 90):.2f}",
        lambda: f"{rng.uniform(1, 9):.3f}",
        lambda: rng.choice(["north", "south", "Max"]),
    ]
    columns = rng.choices(makers, k=rng.randint(2, 4))
    names = list("abcd")[: len(columns)]
    rows = [[make() for make in columns] for _ in range(height)]
    odd = ["", "NA", "NA", "-999", "1e400", "+5", "007", " 3", "inf", "NaN", "1,5", "2.5", "9" * 17]
    for _ in range(rng.randint(0, 3)):
        rng.choice(rows)[rng.randrange(len(names))] = rng.choice(odd)
    for _ in range(rng.randint(0, 2)):
        first = rng.choice(["", "NA", "Total", "Source: the survey of 2020", "# note", "7"])
        row = rng.choice([[first] + [rng.choice(["", "NA"])] * (len(names) - 1), names])
        rows.insert(rng.choice([len(rows), rng.randrange(len(rows))]), row)
    separator = rng.choice(",;\t")
    return "".join(separator.join(row) + "\n" for row in [names, *rows]).encode()


def outcome(data):
    try:
        result = covary.correlate(1, 2, data=open_bytes(data, "file"))
    except DataError as error:
        return str(error)
    return result.to_dict()


@pytest.mark.parametrize("seed", range(150))
def test_numbers_that_polars_parses_follow_the_rules_for_text(seed, monkeypatch):
    data = nearly_plain_file(random.Random(seed))
    parsed = outcome(data)
    monkeypatch.setattr(text, "typed_rows", lambda *_: None)
    assert parsed == outcome(data)


def damaged(rng, data):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(data) + 1)
        stop = rng.choice([start, start + 1, start + rng.randint(1, 40), len(data)])
        filling = [b"", b'"', b"\n", b",", b"\r", b"#", b"e9", rng.randbytes(3), data[:30]]
        data[start:stop] = rng.choice(filling)
    return bytes(data)


@pytest.mark.parametrize("kind", ["text", "blocks", "json", "ndjson", "parquet", "excel"])
def test_damage_gives_a_result_or_a_data_error(kind, request):
    if kind == "blocks":
        request.getfixturevalue("small_blocks")
    refusals = 0
    for seed in range(40):
        rng = random.Random(seed)
        data, numbers = random_file(rng, 500 if kind == "blocks" else 8)
        if kind not in ("text", "blocks"):
            getattr(pl.DataFrame(numbers, strict=False), f"write_{kind}")(written := io.BytesIO())
            data = written.getvalue()
        try:
            result = covary.correlate(
                *list(numbers)[:2], data=open_bytes(damaged(rng, data), "file")
            )
            assert -1 <= result.estimate <= 1
        except DataError:
            refusals += 1
    assert refusals
