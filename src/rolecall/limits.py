"""The sizes past which input is refused, and the memory and cores that a process may use."""

import math
import os
from contextlib import suppress
from pathlib import Path

#: In characters. A record is labelled in memory, at about 200 bytes a character.
MAX_RECORD = 10_000_000
MAX_WORD = 1_000_000
#: Of a file to label. A line of JSONL may hold much beside its text.
MAX_LINE = 100_000_000

#: The entries of each cache of words. A stream fills them early, and its memory then barely grows.
CACHED_WORDS = 10_000

_CGROUP = Path("/sys/fs/cgroup")


def n_cores(cgroup: Path = _CGROUP) -> int:
    """Those that the process is pinned to, and no more than its container's CPU quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        # Without a quota, version 2 of cgroups says "max", and version 1 says -1.
        with suppress(OSError, ValueError):
            quota, period = map(int, " ".join((cgroup / name).read_text() for name in names).split())
            cores = min(cores, math.ceil(quota / period)) if quota > 0 else cores
    return cores
