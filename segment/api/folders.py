"""Files and folders that appear whole or not at all, and never in place of something of the user's."""

import os
import re
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from segment.errors import SegmentError

RUNS = Path("runs")


def into_next_run_folder(name: str, save: Callable[[Path], Path]) -> Path:
    while True:
        taken = (re.fullmatch(rf"{re.escape(name)}-(\d+)", path.name) for path in RUNS.glob("*"))
        folder = RUNS / f"{name}-{max((int(match[1]) for match in taken if match), default=0) + 1}"
        try:
            return save(folder)
        except SegmentError:
            if not folder.exists():  # otherwise another run has just taken the number
                raise


def refuse_used_folder(folder: Path) -> None:
    with _explained(folder):
        if os.path.lexists(folder) and not (folder.is_dir() and not any(folder.iterdir())):
            raise SegmentError(
                f"{folder} already exists and is not an empty folder. Choose a new one: nothing is overwritten."
            )


def refuse_used_file(path: Path) -> None:
    if os.path.lexists(path):
        raise SegmentError(f"{path} already exists. Choose another name, or move it away: nothing is overwritten.")


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """A hidden folder to fill, which then takes the name of `folder`."""
    refuse_used_folder(folder)
    target = folder.resolve()
    if target == Path.cwd().resolve():
        raise SegmentError("The run folder cannot be the current folder. Name a new one, such as `out`.")
    with _staged(target) as staging:
        staging.mkdir()
        yield staging
        refuse_used_folder(folder)
        if target.exists():
            shutil.copymode(target, staging)  # a folder made private for the results stays private
            target.rmdir()
        staging.rename(target)


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    refuse_used_file(path)
    with _staged(path) as staging:
        yield staging
        refuse_used_file(path)
        staging.rename(path)


@contextmanager
def _staged(path: Path) -> Iterator[Path]:
    staging = path.with_name(f".partial-{secrets.token_hex(6)}")
    with _explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield staging
        finally:
            shutil.rmtree(staging) if staging.is_dir() else staging.unlink(missing_ok=True)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SegmentError(
            f"Cannot write {path}: {error.strerror or error}. Choose another place, or make room."
        ) from None
