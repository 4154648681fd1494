"""Writing a bundled set's files, as its course hands them out."""

from pathlib import Path

from mltrees._util.files import PathLike, write_files
from mltrees._util.messages import InputError, listing
from mltrees.data.adapters import ADAPTERS


def export(name: str, folder: PathLike, force: bool = False) -> list[Path]:
    """Write the files into a folder, making it if need be, and return their paths.

    A file that is there with other content is replaced only with `force`.
    """
    if name not in ADAPTERS:
        raise InputError(f"there is no bundled set {name!r}; they are {listing(ADAPTERS)}")
    contents = {
        Path(folder, file): content.encode() if isinstance(content, str) else content
        for file, content in ADAPTERS[name].handouts()
    }
    changed = [p for p, content in contents.items() if p.is_file() and p.read_bytes() != content]
    if changed and not force:
        raise InputError(
            f"will not write over {listing(changed)}, whose content differs; "
            "choose another folder, or add --force"
        )
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from error
    write_files(contents)
    return list(contents)
