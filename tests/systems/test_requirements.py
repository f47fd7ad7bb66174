"""pyproject.toml, environment.yml and constraints.txt describe one set of packages, for every system."""

import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
refusal = runpy.run_path(str(ROOT / "scripts/check_python.py"))["refusal"]

# uv's name for each system, then what Python says there of its build and its machine.
SYSTEMS = {
    "x86_64-manylinux_2_28": ("linux-x86_64", "x86_64"),
    "aarch64-manylinux_2_28": ("linux-aarch64", "aarch64"),
    "x86_64-pc-windows-msvc": ("win-amd64", "AMD64"),
    "aarch64-apple-darwin": ("macosx-10.13-universal2", "arm64"),
    "x86_64-apple-darwin": ("macosx-10.13-universal2", "x86_64"),
}
SUPPORTED = [
    (system, f"3.{minor}.0")
    for system, build in SYSTEMS.items()
    for minor in range(8, 20)
    if not refusal((3, minor), *build)
]


def requirements(lines):
    """By name, those that hold here. Of two with one name, the later counts."""
    parsed = (Requirement(line) for line in lines if not line.startswith(("#", "-", "svmlesson")))
    here = (wanted for wanted in parsed if not wanted.marker or wanted.marker.evaluate())
    return {canonicalize_name(wanted.name): wanted.specifier for wanted in here}


def pins(path):
    listed = requirements(path.read_text(encoding="utf-8").splitlines())
    return {name: str(pin).removeprefix("==") for name, pin in listed.items()}


def test_conda_installs_what_make_does():
    *by_conda, by_pip = yaml.safe_load((ROOT / "environment.yml").read_bytes())["dependencies"]
    conda = requirements(line.replace("matplotlib-base", "matplotlib") for line in by_conda + by_pip["pip"])
    everywhere = [line for line in PROJECT["dependencies"] + EXTRAS["teach"] if ";" not in line]
    assert conda == requirements([*everywhere, "pip", "python>=3.11,<3.14"])


def test_every_dependency_is_pinned_to_a_version_that_it_allows():
    pinned = pins(ROOT / "constraints.txt")
    for name, allowed in requirements(PROJECT["dependencies"] + EXTRAS["teach"] + EXTRAS["test"]).items():
        assert name in pinned and pinned[name] in allowed, f"{name}: run `make constraints`"


def test_a_students_install_accepts_colabs_versions():
    wanted, colab = requirements(PROJECT["dependencies"]), pins(ROOT / "tests/systems/colab-versions.txt")
    assert not [name for name in wanted.keys() & colab.keys() if colab[name] not in wanted[name]]
    assert not wanted.keys() & {"voila", "sphinx", "nbgrader"}


@pytest.mark.parametrize(
    ("version", "build", "machine", "cure"),
    [
        ((3, 10), "linux-x86_64", "x86_64", "Python 3.11 to 3.14, and this is 3.10"),
        ((3, 15), "win-amd64", "AMD64", "py -3.13"),
        ((3, 14), "macosx-10.15-universal2", "x86_64", "3.11 to 3.13 on an Intel Mac"),
        ((3, 13), "win-arm64", "ARM64", "the x64 build"),
        ((3, 13), "win32", "AMD64", "the x64 build"),
    ],
)
def test_an_unsupported_python_is_told_what_works(version, build, machine, cure):
    assert cure in refusal(version, build, machine)


def test_the_cures_are_accepted_and_pip_is_told_the_same_range():
    assert not refusal((3, 13), "win-amd64", "ARM64")
    allowed = SpecifierSet(PROJECT["requires-python"]).filter(f"3.{minor}.0" for minor in range(8, 20))
    assert set(allowed) == {version for _, version in SUPPORTED}


def test_a_changed_lesson_changes_the_wheels_version(tmp_path):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    for name in "pyproject.toml", "svmlesson/__init__.py", "notebooks/00_start.ipynb":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)

    def version():
        code = "from build_version import build_version; print(build_version())"
        return subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path / "scripts")

    first = version()
    (tmp_path / "notebooks/.ipynb_checkpoints").mkdir()
    (tmp_path / "notebooks/.ipynb_checkpoints/00_start.ipynb").touch()
    assert version() == first
    (tmp_path / "notebooks/00_start.ipynb").write_bytes(b"mended")
    assert version() != first


@pytest.mark.slow
@pytest.mark.parametrize(("system", "python"), SUPPORTED)
def test_the_pins_resolve_to_wheels(system, python):
    """This asks the package index. 3.11.0 stands for Debian 12's 3.11.2 too."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--no-config", "--quiet"]
    command += ["--extra=test", "--constraints=constraints.txt", "--only-binary=:all:", "--no-annotate"]
    command += [f"--python-platform={system}", f"--python-version={python}", "--no-header"]
    chosen = subprocess.check_output(command, cwd=ROOT, text=True).split()
    assert set(chosen) <= set((ROOT / "constraints.txt").read_text(encoding="utf-8").split())
