"""A corpus's files, from their makers or from the user's own copies, checked against a pinned digest."""

import hashlib
import http.client
import re
import tarfile
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rolecall.errors import InputError
from rolecall.formats.files import open_binary, replacing
from rolecall.progress import Progress, say


@dataclass(frozen=True)
class Resource:
    """A file, or the files of an archive whose paths end in a match of `members`.

    The digest is of names and contents. An archive's own bytes change when its host recompresses it.
    """

    name: str
    url: str
    digest: str
    members: str | None = None
    #: Git's id of the makers' own file, where `digest` is that of an equivalent copy.
    blob: str | None = None

    def matches(self, files: dict[str, bytes]) -> bool:
        blobs = (hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest() for content in files.values())
        return digest_of(files) == self.digest or (self.blob is not None and self.blob in blobs)


def obtain(resource: Resource, downloads: Path, local: Path | None = None) -> dict[str, bytes]:
    """Name to content. Nothing is unpacked to disk, so no path in an archive can do harm."""
    path = _local_copy(resource, local) if local else _download(resource, downloads)
    try:
        files = dict(_contents(resource, path))
        problem = None if resource.matches(files) else f"not the pinned version, which is at {resource.url}"
    except (tarfile.TarError, EOFError, OSError, ValueError) as error:
        problem = f"cannot be read: {str(error).splitlines()[0]}"
    if problem:
        if not local:
            path.unlink()
        raise InputError(problem, path)
    return files


def digest_of(files: dict[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name in sorted(files):
        # Git on Windows checks text out with CRLF.
        digest.update(name.encode() + b"\0" + hashlib.sha256(files[name].replace(b"\r\n", b"\n")).digest())
    return digest.hexdigest()


def _local_copy(resource: Resource, folder: Path) -> Path:
    if not folder.is_dir():
        raise InputError("no such folder", folder)
    for depth in ("", "*/"):
        if found := sorted(folder.glob(f"{depth}{resource.name}*")):
            return found[0]
    raise InputError(f"has no {resource.name}; it is at {resource.url}", folder)


def _download(resource: Resource, folder: Path) -> Path:
    path = folder / (resource.name + ".tar.gz" * bool(resource.members))
    if path.exists():
        return path
    say(f"Downloading {resource.url}")
    try:
        with (
            urllib.request.urlopen(resource.url, timeout=60) as response,
            replacing(path) as temporary,
            temporary.open("wb") as file,
            Progress(resource.name, "bytes", total=response.length) as progress,
        ):
            while chunk := response.read(1 << 16):
                progress.advance(file.write(chunk))
    except (OSError, http.client.HTTPException) as error:
        raise InputError(f"cannot download {resource.url} ({error}); --from FOLDER uses your own copy") from None
    return path


def _contents(resource: Resource, path: Path) -> Iterator[tuple[str, bytes]]:
    if resource.members is None:
        with open_binary(path) as file:
            yield resource.name, file.read()
        return
    wanted = re.compile(f"(?:^|/)({resource.members})$")
    if path.is_dir():
        yield from (
            (match[1], file.read_bytes()) for file in path.rglob("*") if (match := wanted.search(file.as_posix()))
        )
        return
    with tarfile.open(path, "r|*") as archive:
        for member in archive:
            if member.isfile() and (match := wanted.search(member.name)) and (content := archive.extractfile(member)):
                yield match[1], content.read()
