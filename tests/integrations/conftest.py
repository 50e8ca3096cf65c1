import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest


@pytest.fixture(scope="session")
def serving():
    """Runs `rolecall serve` on a free port of this machine, and gives its process and address."""
    pytest.importorskip("fastapi")

    @contextmanager
    def serve(*options):
        command = [sys.executable, "-m", "rolecall", "serve", "--port", "0", *map(str, options)]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            try:
                first = process.stderr.readline()
                assert first.startswith("Serving"), f"the server began with something else: {first}"
                yield process, re.search(r"http://(\S+)", first)[1]
            finally:
                process.kill()

    return serve


@pytest.fixture(scope="session")
def address(serving):
    with serving("--model", "en", "ja", "--max-body-bytes", 50_000) as (_, found):
        yield found


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (path := os.environ.get("CHROMIUM") or shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield (opened := driver.chromium.launch(executable_path=path))
        opened.close()
