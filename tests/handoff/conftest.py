"""The programs that run the handoff files."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest


@pytest.fixture(scope="session")
def postgres(program):
    """A connection to a server of our own, on a socket in a temporary folder."""
    binaries = Path(program("initdb", *Path("/usr/lib/postgresql").glob("*/bin"))).resolve().parent
    # PostgreSQL refuses to run as root; and a socket's path must be short, which pytest's folders are not.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(name, *arguments):
            command = [binaries / name, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, capture_output=True, timeout=120)

        run("initdb", "-U", "tester", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        options = f"-k {folder} -c listen_addresses= -c fsync=off -c jit=off"
        run("pg_ctl", "-w", "-l", f"{folder}/log", "-o", options, "start")
        try:
            with psycopg.connect(host=folder, user="tester", dbname="postgres", autocommit=True) as connection:
                yield connection
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


@pytest.fixture(scope="session")
def libreoffice(program, tmp_path_factory):
    """Converts files, all in one start of the program, and gives the new files."""
    soffice, profile = program("soffice"), tmp_path_factory.mktemp("profile")

    def convert(paths, suffix):
        folder = tmp_path_factory.mktemp("converted")
        options = [
            f"-env:UserInstallation={profile.as_uri()}",
            "--headless",
            "--convert-to",
            suffix,
            "--outdir",
            folder,
        ]
        subprocess.run([soffice, *options, *paths], check=True, capture_output=True, timeout=300)
        return [folder / f"{path.stem}.{suffix}" for path in paths]

    return convert
