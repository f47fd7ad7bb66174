"""`svmlesson colab`: write lessons and sheets that open in Google Colab."""

from argparse import ArgumentParser, Namespace
from pathlib import Path, PurePosixPath

import nbformat

from svmlesson.course import workspace
from svmlesson.course.colab import Host, adapt, requirement_for
from svmlesson.course.errors import CommandError
from svmlesson.course.files import write_whole
from svmlesson.course.site import publish


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("address", metavar="ADDRESS", help="of your wheel or git repository, to install from")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="a new or empty folder, or an earlier result"
    )
    parser.add_argument("--at", metavar="URL", help="the folder on GitHub that DIR will be, for the links")
    parser.add_argument("--sheets", type=Path, metavar="DIR", help="your own, from `release --out DIR`")


def run(arguments: Namespace) -> int:
    requirement = requirement_for(arguments.address)
    host = Host(arguments.at) if arguments.at else None
    out = arguments.out.expanduser().resolve()
    sources = _sources(arguments.sheets)
    with publish.building(out) as built:
        links = []
        for name, source in sources.items():
            if name.suffix == ".ipynb":
                notebook = publish.read_for_publishing(source)
                adapt(notebook, name, requirement, host)
                write_whole(built / name, f"{nbformat.writes(notebook)}\n".encode())
                links.append(f"- [{name.stem}]({host.link(str(name)) if host else name})")
            else:
                write_whole(built / name, source.read_bytes())
        write_whole(built / "README.md", "\n".join(["# The course in Colab\n", *links, ""]).encode())
    print(f"Wrote {len(links)} notebooks to {out}. README.md there lists them.")
    return 0


def _sources(own_sheets: Path | None) -> dict[PurePosixPath, Path]:
    """Each file to write and where it comes from."""
    material = workspace.material()
    found = [material / name for name in workspace.lessons(start_page=True)]
    found += [*material.glob("docs/*.md"), *material.glob("docs/images/*")]
    sources = {PurePosixPath(path.relative_to(material).as_posix()): path for path in found}
    for folder in [material / "exercises", *([own_sheets] if own_sheets else [])]:
        if not (sheets := workspace.sheets(folder)):
            raise CommandError(f"{folder} has no NN/sheet_NN.ipynb. Give the folder that `release` wrote.")
        sources |= {PurePosixPath("exercises", path.parent.name, path.name): path for path in sheets}
    return sources
