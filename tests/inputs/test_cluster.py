"""Jobs on a real scheduler, with worker processes on loopback."""

import logging
import multiprocessing
import os
import pickle
import socket
import sys

import numpy as np
import pandas as pd
import pytest

import covary
from covary import DataError, OptionError
from covary.inputs import cluster
from covary.inputs.files import open_file, parquet, text

distributed = pytest.importorskip("distributed")
dd = pytest.importorskip("dask.dataframe")

_rng = np.random.default_rng(3)
X = (1e6 + _rng.normal(0, 10, 40_000)).round(3)
FRAME = pd.DataFrame({"x": X, "y": (X - 1e6 + _rng.normal(50, 10, len(X))).round(3)})
FRAME["g"] = _rng.choice(["a", "b"], len(X))
R = np.corrcoef(FRAME.x, FRAME.y)[0, 1]


@pytest.fixture(scope="module")
def client():
    loopback = {"host": "127.0.0.1", "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    options = {"threads_per_worker": 1, "dashboard_address": None, "silence_logs": logging.CRITICAL}
    with (
        distributed.LocalCluster(n_workers=2, **loopback, **options) as workers,
        distributed.Client(workers, set_as_default=False) as connected,
    ):
        yield connected


@pytest.fixture
def path(tmp_path, monkeypatch):
    for name, size in (("SMALL", 50_000), ("EDGE", 10_000), ("SHARD", 100_000)):
        monkeypatch.setattr(text, f"{name}_BYTES", size)
    monkeypatch.setattr(parquet, "SMALL_CELLS", 100)
    monkeypatch.setattr(parquet, "SHARD_ROWS", 9_000)
    (tmp_path / "big.csv").write_text("Title\n" + FRAME.to_csv(index=False) + "Total,1,\n")
    return tmp_path / "big.csv"


def test_the_same_answer_and_note_as_on_one_machine(client, path):
    result = covary.correlate("x", "y", data=path, client=client)
    assert (result.n, result.estimate) == (len(X), pytest.approx(R, rel=1e-12))
    assert result.note == covary.correlate("x", "y", data=path).note
    assert "line 40,003" in pickle.loads(pickle.dumps(result)).note


def test_workers_read_their_own_parts(client, path):
    workers = list(open_file(path, client=client).summarise(["x"], lambda _: os.getpid()))
    assert len(workers) > 5
    assert os.getpid() not in workers


def test_every_kind_of_data_keeps_its_positions(client, path):
    FRAME.to_parquet(path.with_name("all.parquet"))
    for k in range(4):
        FRAME[k * 10_000 :][:10_000].to_csv(path.with_name(f"part{k}.csv"), index=False)
    kept = FRAME.drop([5, 33_333]).query("g == 'a'")
    slope = np.polyfit(kept.x - 1e6, kept.y, 1)[0]
    assert set(FRAME.g[[5, 33_333]]) >= {"a"}
    for data in (
        path,
        path.with_name("all.parquet"),
        path.with_name("part*"),
        dd.from_pandas(FRAME, 5),
    ):
        result = covary.fit(
            "x", "y", data=data, client=client, exclude=[5, 33_333], where="g = 'a'"
        )
        assert (result.n, result.slope) == (len(kept), pytest.approx(slope, rel=1e-12))


def test_groups_and_the_matrix(client, path):
    table = covary.groups("x", "y", "g", data=path, client=client).table.sort("group")
    expected = [part.x.corr(part.y) for _, part in FRAME.groupby("g")]
    assert table["estimate"].to_list() == pytest.approx(expected, rel=1e-11)
    assert covary.matrix(path, client=client).estimates[0, 1] == pytest.approx(R, rel=1e-11)


def test_a_dask_dataframe_needs_no_client():
    data = dd.from_pandas(FRAME, 3)
    assert covary.correlate(data=data).estimate == pytest.approx(R, rel=1e-12)
    ranked = covary.correlate("x", "y", data=data, method="spearman")
    assert ranked.estimate == pytest.approx(FRAME.x.corr(FRAME.y, method="spearman"), rel=1e-12)


def test_a_bad_part_is_named(client, path):
    lines = path.read_text().splitlines()
    path.write_text("\n".join([*lines[:30_000], "1000000,<5,a", *lines[30_000:]]))
    with pytest.raises(DataError, match=r"big\.csv', line 30,001: 'y' holds '<5'"):
        covary.correlate("x", "y", data=path, client=client)
    broken = FRAME.assign(y=FRAME.y.mask(FRAME.index == 25_000, np.inf))
    with pytest.raises(DataError, match="In partition 2: 'y' holds infinity"):
        covary.correlate("x", "y", data=dd.from_pandas(broken, 4), client=client)


def test_a_worker_killed_midway_changes_nothing(client, path):
    marker = path.with_name("killed")

    def total_or_die(batch):
        if batch.positions.start > 20_000 and not marker.exists():
            marker.touch()
            os._exit(1)
        return batch.columns[0].values.tolist()

    parts = open_file(path, client=client).summarise(["y"], total_or_die)
    assert [value for part in parts for value in part] == FRAME.y.tolist()
    assert marker.exists()


def test_the_command_by_address_and_on_local_workers(client, path, run):
    client.wait_for_workers(2, timeout=60)
    before = set(multiprocessing.active_children())
    for address in (client.scheduler.address, "local"):
        result = run("correlate", path, "x", "y", "--cluster", address, "--json").json
        assert result["estimate"] == pytest.approx(R, rel=1e-12)
    assert set(multiprocessing.active_children()) <= before


def test_an_unreachable_scheduler(path, run, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
    with socket.socket() as unheard:  # Our own port, on which nothing listens.
        unheard.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unheard.getsockname()[1]}"
        outcome = run("correlate", path, "x", "y", "--cluster", address)
    assert outcome.status == 1
    assert f"No Dask scheduler answered at '{address}'" in outcome.err


def test_without_dask_or_without_files(path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(OptionError, match=r"covary\[cluster\]"):
        covary.correlate("x", "y", data=path, client="local")
    with pytest.raises(OptionError, match="files or on a Dask dataframe"):
        covary.correlate("x", "y", data=FRAME, client="local")
