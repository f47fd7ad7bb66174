import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def environment():
    """The Python of an environment that `make test-slow` builds: "colab" or "oldest"."""

    def find(name):
        python = Path(__file__).parents[1] / "build" / name / "bin/python"
        if not python.exists():
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs: make build/{name}/.made")
        return str(python)

    return find


@pytest.fixture(scope="session")
def data_file():
    """Find a data set that may not be committed. With SVMLESSON_TEST_DATA set, a missing one fails."""

    def find(name):
        folder = os.environ.get("SVMLESSON_TEST_DATA")
        if not folder:
            pytest.skip(f"needs {name}: set SVMLESSON_TEST_DATA to a folder that holds it")
        path = Path(folder, name)
        assert path.exists(), f"{name} is not in SVMLESSON_TEST_DATA"
        return path

    return find
