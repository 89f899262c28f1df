"""What the tests may lack on a user's machine, but never in CI."""

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parents[1]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


def _absent(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="session")
def shared():
    """The folder of public data and R's values beside the project."""
    folder = ROOT.parent / "shared"
    return folder if (folder / "data").is_dir() else _absent("../shared")


@pytest.fixture(scope="session")
def program():
    """Finds a system program by name, on PATH or in the extra folders given."""

    def find(name, *folders):
        path = os.pathsep.join([os.environ["PATH"], *map(str, folders)])
        return shutil.which(name, path=path) or _absent(name)

    return find


@pytest.fixture(scope="session")
def browser(program):
    from playwright.sync_api import sync_playwright

    chromium = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
