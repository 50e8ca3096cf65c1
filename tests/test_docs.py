"""The examples in the manual run as written."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from rolecall.cli.cluster import private_environment

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/labeling.md",
        "docs/formats.md",
        "docs/evaluation.md",
        "docs/training.md",
        "docs/allennlp.md",
        "docs/integrations.md",
        "docs/server.md",
    ],
)
def test_page(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    # Ray, left to itself, calls the clouds' metadata services.
    environment |= private_environment(tmp_path)
    blocks = re.findall(r"^```(sh|python|toml)\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)
    assert blocks
    for language, code in blocks:
        if language == "toml":
            (tmp_path / code.splitlines()[0].removeprefix("# ")).write_text(code)
        elif "pip install" not in code:
            command = ["bash", "-e", "-o", "pipefail", "-c", code] if language == "sh" else [sys.executable, "-c", code]
            done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
            assert done.returncode == 0, done.stderr
