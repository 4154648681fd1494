"""Writing files: whole or not at all, and never over an input."""

import io
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from mltrees._util.messages import InputError, listing

PathLike: TypeAlias = str | os.PathLike[str]

PLOT_SUFFIXES = (".png", ".svg", ".pdf")
CURVE_SUFFIXES = (".csv", *PLOT_SUFFIXES)
TUNING_SUFFIXES = (".json", *CURVE_SUFFIXES)


def standard_stream(path: Path) -> io.TextIOWrapper | None:
    """Standard output or error, if that is what the path names: "-", /dev/stdout or the like."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            with suppress(OSError, ValueError):
                if path == Path("-") or os.path.samestat(path.stat(), os.fstat(stream.fileno())):
                    return stream
    return None


def check_outputs(
    outputs: Iterable[PathLike],
    inputs: Iterable[PathLike | None] = (),
    suffixes: Sequence[str] = (),
) -> None:
    """Refuse outputs that cannot or must not be written. Call it early to fail before slow work."""
    sources = [Path(source) for source in inputs if source and Path(source).is_file()]
    seen = set()
    for output in map(Path, outputs):
        if suffixes and output.suffix.lower() not in suffixes:
            raise InputError(f"cannot write {output}; end its name in one of {listing(suffixes)}")
        if output.is_dir():
            raise InputError(f"cannot write {output}: it is a folder; give a file name")
        if not output.parent.is_dir():
            raise InputError(f"cannot write {output}: there is no folder {output.parent}")
        if output.exists() and any(output.samefile(source) for source in sources):
            raise InputError(f"will not write over {output}: it is an input; choose another name")
        if not _is_writable(output):
            raise InputError(f"cannot write {output}: it or its folder is read-only")
        if output.resolve() in seen:
            raise InputError(f"{output} is named twice as an output; give each its own name")
        seen.add(output.resolve())


def write_files(contents: Mapping[Path, str | bytes], inputs: Iterable[PathLike] = ()) -> None:
    """Write the files, text as UTF-8. None is replaced until all are safely on disk."""
    check_outputs(contents, inputs)
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            payload = content.encode() if isinstance(content, str) else content
            if stream := standard_stream(path):  # Replacing its file would lose what >> kept.
                stream.flush()
                stream.buffer.write(payload)
                stream.flush()
                continue
            if path.exists() and not path.is_file():  # A pipe or a device is not ours to replace.
                path.write_bytes(payload)
                continue
            drafts[path] = path.resolve().with_name(f".mltrees-{os.urandom(6).hex()}.part")
            drafts[path].touch()
            if path.exists():
                drafts[path].chmod(path.stat().st_mode)
            drafts[path].write_bytes(payload)
        for path, draft in drafts.items():
            draft.replace(path.resolve())
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def write_file(path: PathLike, content: str | bytes, inputs: Iterable[PathLike] = ()) -> None:
    """Write one file, as `write_files` does."""
    write_files({Path(path): content}, inputs)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from error


def _is_writable(path: Path) -> bool:
    """Renaming a draft would replace even a read-only file, so that is asked about first."""
    return bool(standard_stream(path)) or os.access(path if path.exists() else path.parent, os.W_OK)
