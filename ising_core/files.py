"""Users' files as bytes and text, within the limits of size."""

import gzip
import io
import json
import os
import unicodedata
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any, TypeAlias

from ising_core.inputs import IsingError

MAX_BYTES = 256 * 2**20  # of a file, and of what it unpacks to

# A path, an open file, a file's bytes, or pasted text, which is told from a path by its line break.
Source: TypeAlias = "str | os.PathLike[str] | bytes | IO[Any] | File"
Target: TypeAlias = "str | os.PathLike[str]"


@dataclass(frozen=True)
class File:
    """A file's bytes, unpacked, and its name."""

    data: bytes
    name: str
    encoding: str | None = None

    @cached_property
    def text(self) -> str:
        """The text, in the encoding given or else in Unicode, with ``\\n`` ending its lines."""
        try:
            text = self.data.decode(self.encoding or json.detect_encoding(self.data))
        except LookupError:
            raise IsingError(f"Unknown encoding {self.encoding!r}. Try utf-8 or cp1252.") from None
        except UnicodeError as error:
            line = self.data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise IsingError(
                f"Line {line:,} of {self.name} is not {self.encoding or 'UTF-8'} text. "
                "Save the file as UTF-8, or give its encoding, such as cp1252."
            ) from None
        if "\0" in text:
            raise IsingError(f"{self.name} holds binary data, not text. Save it as CSV or xlsx.")
        return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")

    @property
    def is_zip(self) -> bool:
        """Whether this is an archive, as xlsx and npz files are."""
        return self.data.startswith(b"PK\3\4")

    def members(self) -> list[str]:
        """The names in an archive, which is refused if it would unpack past the limit."""
        with damaged(self.name, "an archive"):
            members = zipfile.ZipFile(io.BytesIO(self.data)).infolist()
        _require_small(sum(member.file_size for member in members), f"Unpacked, {self.name}")
        return [member.filename for member in members]


def read_file(source: Source, *, name: str | None = None, encoding: str | None = None) -> File:
    """The contents of any source, gzipped or not. ``name`` is what messages call it."""
    if isinstance(source, File):
        return source
    if isinstance(source, os.PathLike) or (isinstance(source, str) and not {"\n", "\r"} & set(source[:9999])):
        name, data = name or Path(source).name, _read_path(Path(source))
    elif hasattr(source, "read"):
        name, data = name or Path(str(getattr(source, "name", ""))).name, source.read(MAX_BYTES + 1)
    else:
        data = source  # type: ignore[assignment]
    if isinstance(data, str):
        data, encoding = data.encode(errors="replace"), None
    if not isinstance(data, bytes):
        raise IsingError(f"Expected a path, an open file, bytes or text, not a {type(source).__name__}.")
    name = name or "the input"
    _require_small(len(data), name)
    if data.startswith(b"\x1f\x8b"):
        with damaged(name, "gzip"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        _require_small(len(data), f"Unpacked, {name}")
    return File(data, name, encoding)


@contextmanager
def damaged(name: str, kind: str) -> Iterator[None]:
    """Turn whatever a library's parser raises on a broken file into a message."""
    try:
        yield
    except IsingError:
        raise
    except Exception as error:
        raise IsingError(
            f"Cannot read {name} as {kind}: {str(error)[:200].rstrip('.')}. Mend it, or export it again."
        ) from None


def require_target(path: Target, suffixes: Collection[str]) -> str:
    """The kind of file that a path asks for. Call it before long work, so that none is wasted."""
    target = Path(path)
    suffix = target.suffix.lower().lstrip(".")
    if suffix not in suffixes:
        raise IsingError(f"Cannot write {target.name}. End its name in one of: .{', .'.join(suffixes)}.")
    if target.is_dir() or not os.access(target.parent, os.W_OK):
        raise IsingError(f"Cannot write {target}. Name a file in a folder that exists and is writable.")
    return suffix


def write_file(path: Target, data: bytes) -> None:
    """Write a file, or say why that cannot be done."""
    try:
        Path(path).write_bytes(data)
    except OSError as error:
        raise IsingError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None


def _read_path(path: Path) -> bytes:
    try:
        _require_small(path.stat().st_size, path.name)
        with path.open("rb") as stream:
            return stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise IsingError(f"Cannot open {str(path)[:200]}: {error.strerror}. Check the path.") from None


def _require_small(size: int, what: str) -> None:
    if size > MAX_BYTES:
        raise IsingError(f"{what} is larger than the limit of {MAX_BYTES >> 20} MB. Use a part of it.")
