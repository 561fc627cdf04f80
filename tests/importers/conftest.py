import functools
import shutil

import pytest
from openmodelica import PACKAGES, Simulator


def pytest_sessionstart():
    if not (PACKAGES[0].is_file() and shutil.which("omc")):
        pytest.exit("the Modelica package or omc is missing; run `make test-importers`", 2)


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    @functools.cache
    def build(model, prelude=""):
        return Simulator(tmp_path_factory.mktemp("omc"), model, prelude)

    return build


@pytest.fixture(scope="session")
def simulate(build):
    """A model's results for its own experiment."""
    return functools.cache(lambda *model: build(*model).run())
