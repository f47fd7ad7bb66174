"""The version that a build is given. This is the first of our code that pip runs."""

import hashlib
import runpy
from pathlib import Path

from check_python import check_python

ROOT = Path(__file__).parents[1]
PACKED = ("svmlesson", "notebooks", "exercises", "docs")


def build_version() -> str:
    """The release and a checksum of its files, since pip declines a wheel of the version that it has."""
    check_python()
    release = runpy.run_path(str(ROOT / "svmlesson/__init__.py"))["__version__"]
    files = [path for part in PACKED for path in (ROOT / part).rglob("*") if path.is_file()]
    checksum = hashlib.sha256((ROOT / "pyproject.toml").read_bytes())
    for name in sorted(path.relative_to(ROOT).as_posix() for path in files):
        if "/." not in name and "__pycache__" not in name:
            checksum.update(name.encode() + (ROOT / name).read_bytes())
    return f"{release}.post{int(checksum.hexdigest(), 16) % 10**7}"
