"""Run tasks on Dask. Scheduling and retries are Dask's own."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from covary.errors import CovaryError, DataError, OptionError

CONNECT_SECONDS = 5
WORKER_SECONDS = 60


@contextmanager
def connected(client: Any) -> Iterator[Any]:
    """Give the user's own client, or one for an address or "local" that is closed afterwards."""
    try:
        import distributed
    except ImportError:
        raise OptionError(
            "A cluster needs Dask. Install it: pip install 'covary[cluster]'"
        ) from None
    if isinstance(client, distributed.Client):
        if client.status != "running":
            raise DataError(f"The Dask client is {client.status}. Connect a new one.")
        yield client
        return
    if not isinstance(client, str):
        raise OptionError("The client is a Dask Client, a scheduler's address or 'local'.")
    with ExitStack() as stack:
        address = stack.enter_context(_local_cluster(distributed)) if client == "local" else client
        try:
            opened = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError):
            raise DataError(
                f"No Dask scheduler answered at {client!r}. Check that it is running, and give "
                "its address as in tcp://HOST:8786."
            ) from None
        stack.enter_context(opened)
        try:
            opened.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError:
            raise DataError(f"The Dask scheduler at {client!r} has no workers.") from None
        yield opened


def _local_cluster(distributed: Any) -> Any:
    import polars as pl

    return distributed.LocalCluster(
        n_workers=pl.thread_pool_size(),
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        env={"POLARS_MAX_THREADS": "1", "COVARY_THREADS": "1"},
        silence_logs=logging.CRITICAL,
    )


def results(client: Any, futures: Sequence[Any], names: Sequence[str]) -> Iterator[Any]:
    """Yield each future's result in order. If one fails, name its part and cancel the rest."""
    try:
        for future, name in zip(futures, names, strict=True):
            try:
                answer = future.result()
            except CovaryError:
                raise
            except Exception as error:
                raise failure(name, error) from error
            yield answer
    finally:
        if client.status == "running":
            client.cancel(futures)


def failure(name: str, error: Exception) -> DataError:
    """Return the error for a part that Dask could not compute."""
    reason = str(error).partition("\n")[0][:300].rstrip(".")
    return DataError(f"Dask failed on {name}: {type(error).__name__}: {reason}.")
