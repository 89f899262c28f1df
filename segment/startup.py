"""Settings for a process that is ours alone: the command line's. Together they save a third of a small run."""

import gc
import os
import sys
from importlib.abc import MetaPathFinder
from typing import Any


def tune_process() -> None:
    # Looking for garbage among the libraries' objects as they load finds none.
    gc.set_threshold(200_000, 50, 100)
    # A run holds BLAS to one thread; told early, it does not start the others at all.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


class _NoPandas(MetaPathFinder):
    def find_spec(self, name: str, *_: Any) -> None:
        if name == "pandas":
            raise ImportError(name)


def load_arrow_without_pandas() -> None:
    """Arrow imports pandas at its first array, only to recognise pandas' objects, and files hold none of those."""
    import pyarrow

    sys.meta_path.insert(0, finder := _NoPandas())
    try:
        pyarrow.array([0])
    finally:
        sys.meta_path.remove(finder)
