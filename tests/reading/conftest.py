import itertools
from pathlib import Path

import pytest

from scoregrid.reading import read_matches


@pytest.fixture
def cases():
    return Path(__file__).parents[1] / "cases"


@pytest.fixture
def clean(cases):
    return read_matches(cases / "clean.csv")


@pytest.fixture
def saved(tmp_path):
    """Write text or bytes to a new file."""
    numbers = itertools.count()

    def save(contents):
        path = tmp_path / f"results{next(numbers)}.csv"
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    return save


@pytest.fixture
def read(saved):
    return lambda *contents, **options: read_matches(*map(saved, contents), **options)
