import os
from pathlib import Path

import pytest
from hypothesis import settings

import rolecall
from rolecall.cli.main import main

settings.register_profile("seeded", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_data_folder(tmp_path_factory):
    """The developer's own glosses must not change what the tests see."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ROLECALL_DATA", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
def corpora():
    if not (folder := os.environ.get("ROLECALL_CORPORA")):
        pytest.skip("set ROLECALL_CORPORA to a folder of corpora")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def ewt(corpora, tmp_path_factory):
    """The folder that `rolecall data ewt` makes."""
    folder = tmp_path_factory.mktemp("prepared")
    assert main(["data", "ewt", "--from", str(corpora / "en"), "--output", str(folder)]) == 0
    return folder / "ewt"


@pytest.fixture(scope="session")
def labeler():
    return rolecall.load("en")


@pytest.fixture(scope="session")
def spanish():
    return rolecall.load("es")


@pytest.fixture(scope="session")
def japanese():
    pytest.importorskip("fugashi")
    return rolecall.load("ja")


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs the command in a fresh folder, and gives its exit status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run
