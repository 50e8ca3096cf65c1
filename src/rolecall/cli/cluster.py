"""Joins a Ray cluster for `rolecall label --ray`, or starts a private one."""

import logging
import os
import site
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rolecall.errors import InputError, RolecallError, needs_extra
from rolecall.labeler.glosses import data_folder

#: Ray's own logs, bars and tips would garble the command's output.
_QUIET = {
    "RAY_BACKEND_LOG_LEVEL": "fatal",
    "RAY_DATA_DISABLE_PROGRESS_BARS": "1",
    "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "0",
}


@contextmanager
def cluster(address: str) -> Iterator[None]:
    """`auto` is the cluster that this machine is in, and `local` is one that lasts as long as the block."""
    quiet = {name: os.environ.get(name, value) for name, value in _QUIET.items()}
    with (
        tempfile.TemporaryDirectory() as home,
        warnings.catch_warnings(),
        _environment(quiet | (private_environment(Path(home)) if address == "local" else {})),
    ):
        with needs_extra("ray", "--ray"):
            import ray
            import ray.data
        options: dict[str, Any] = {"include_dashboard": False} if address == "local" else {}
        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **options)
        except (ConnectionError, ValueError) as error:
            raise InputError(f"cannot join the Ray cluster at {address}: {str(error).splitlines()[0]}") from None
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        # Its advice on tuning names settings that the command does not have.
        warnings.filterwarnings("ignore", category=UserWarning, module=r"ray\.data\.")
        try:
            yield
        except ray.exceptions.RayError as error:
            raise RolecallError(f"the Ray cluster failed: {str(error).strip().splitlines()[-1]}") from None
        finally:
            ray.shutdown()


def private_environment(home: Path) -> dict[str, str]:
    """Settings for a cluster that listens on loopback, and calls no one.

    Even with usage reports off, Ray asks the clouds' metadata services where it is, unless its home has this file.
    """
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    return {
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "HOME": str(home),
        "PYTHONUSERBASE": site.getuserbase(),
        "ROLECALL_DATA": str(data_folder()),
    }


@contextmanager
def _environment(changes: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in changes if name in os.environ}
    os.environ.update(changes)
    try:
        yield
    finally:
        for name in changes:
            del os.environ[name]
        os.environ.update(before)
