"""Writing files: whole or not at all, and never over an input."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from mltrees.messages import InputError, listing

PathLike: TypeAlias = str | os.PathLike[str]

PLOT_SUFFIXES = (".png", ".svg", ".pdf")
CURVE_SUFFIXES = (".csv", *PLOT_SUFFIXES)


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
