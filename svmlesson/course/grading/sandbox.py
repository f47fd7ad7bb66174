"""The bubblewrap sandbox: Python and its libraries to read, a small scratch space, and nothing else."""

import shutil
import site
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from svmlesson.course.errors import CommandError

FILE_BYTES = 100 * 2**20

# Paths as they are seen from inside.
WRITABLE = ("/tmp/scratch", "/dev/shm")
HOME = WRITABLE[0]
CACHE = f"{HOME}/.cache"
SEED = "/cache"

_SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/sys/devices/system/cpu"]
_SYSTEM += ["/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache", "/etc/localtime"]

_CURES = """\
On Ubuntu 24.04, give it AppArmor's profile:
  sudo apt install apparmor-profiles
  sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/
  sudo apparmor_parser --replace /etc/apparmor.d/bwrap-userns-restrict
Docker's default profiles forbid namespaces too, so grade outside the container."""


@dataclass(frozen=True)
class Sandbox:
    """How to confine a process.

    Attributes
    ----------
    private : paths
        Covered up even if they lie inside a folder that Python needs.
    cache : path
        Compiled code and the font list, kept from run to run.
    trusted : bool
        Whether the cache may be written to. Only the instructor's own solutions are trusted.
    """

    private: tuple[Path, ...]
    cache: Path
    trusted: bool = False

    def command(self) -> list[str]:
        """The words to put before a command."""
        self.cache.mkdir(parents=True, exist_ok=True)
        words = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--as-pid-1", "--new-session"]
        words += ["--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev", *self._mounts()]
        for folder in WRITABLE:
            words += ["--size", str(FILE_BYTES), "--tmpfs", folder]
        words += ["--bind" if self.trusted else "--ro-bind", str(self.cache), SEED]
        return [*words, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", HOME, "--"]

    def environment(self) -> dict[str, str]:
        """All the variables inside: none of the instructor's get in."""
        cache = SEED if self.trusted else CACHE
        return {
            "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
            "PYTHONPATH": str(Path(__file__).parents[3]),
            "PYTHONUSERBASE": site.getuserbase(),
            "LANG": "C.UTF-8",
            "HOME": HOME,
            "TMPDIR": HOME,
            "MPLCONFIGDIR": f"{cache}/matplotlib",
            "NUMBA_CACHE_DIR": f"{cache}/numba",
        }

    def _mounts(self) -> list[str]:
        python = [sys.prefix, sys.base_prefix, site.getusersitepackages(), str(Path(__file__).parents[2])]
        shown = {Path(path) for path in [*_SYSTEM, *python]}
        shown |= {Path(path).resolve() for path in python}
        mounts = {path: ["--ro-bind-try", str(path), str(path)] for path in shown}
        seal = []
        for secret in {path.resolve() for path in (*self.private, Path.home()) if path.exists()}:
            for folder in (folder for folder in shown if secret.is_relative_to(folder.resolve())):
                inside = folder / secret.relative_to(folder.resolve())
                if secret.is_dir():
                    mounts[inside] = ["--tmpfs", str(inside)]
                    seal += ["--remount-ro", str(inside)]
                else:
                    mounts[inside] = ["--ro-bind", "/dev/null", str(inside)]
        return [word for path in sorted(mounts) for word in mounts[path]] + seal  # parents come first

    def require(self) -> None:
        """Stop with the cause and the cure unless bubblewrap works here."""
        otherwise = "Or pass --no-sandbox, which runs the students' code with all your rights."
        if not shutil.which("bwrap"):
            raise CommandError(
                "bubblewrap, which confines the students' code, is missing. On Linux, install it with "
                f"`apt install bubblewrap` or `conda install -c conda-forge bubblewrap`. {otherwise}"
            )
        trial = [*self.command(), sys.executable, "-S", "-c", ""]
        result = subprocess.run(trial, env=self.environment(), capture_output=True, text=True, timeout=60)
        if result.returncode:
            raise CommandError(
                f"bubblewrap cannot make a sandbox here ({result.stderr.strip()}). It must be version 0.7 "
                f"or later, on a system that allows user namespaces.\n{_CURES}\n{otherwise}"
            )
