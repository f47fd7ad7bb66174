"""Stop with the cure if this Python has no wheels of the course's dependencies.

make runs this before it makes an environment, and pip before it builds the course. So it keeps to old syntax.
"""

import platform
import sys
import sysconfig

OLDEST, NEWEST, NEWEST_ON_INTEL_MAC = 11, 14, 13


def refusal(version: "tuple[int, ...]", build: str, machine: str) -> str:
    """Why the course cannot be installed, or "". `build` is what Python was compiled for, such as "win32"."""
    if build in ("win-arm64", "win32"):
        return (
            "On Windows the course needs the x64 build of Python, which also runs on ARM. Get Python 3.13's "
            '"Windows installer (64-bit)" from python.org, delete .venv, and make it again with: '
            "py -3.13 -m venv .venv"
        )
    intel_mac = build.startswith("macosx") and machine == "x86_64"
    newest = NEWEST_ON_INTEL_MAC if intel_mac else NEWEST
    if (3, OLDEST) <= version[:2] <= (3, newest):
        return ""
    where = " on an Intel Mac" if intel_mac else ""
    cure = "py -3.13 -m venv .venv" if build.startswith("win") else "make lab PYTHON=python3.13"
    return (
        f"The course needs Python 3.{OLDEST} to 3.{newest}{where}, and this is {version[0]}.{version[1]}. "
        f"Install one of those, delete .venv if there is one, and name it, as in: {cure}"
    )


def check_python() -> None:
    """Exit with the refusal, if there is one."""
    reason = refusal(sys.version_info[:2], sysconfig.get_platform(), platform.machine())
    if reason:
        sys.exit(reason)


if __name__ == "__main__":
    check_python()
