import os

import pytest
from host import BUILT, ROOT, STRIP, open_slave, pack, run, unpack


def pytest_sessionstart():
    if not (BUILT / "gault").is_file():
        pytest.exit(f"{BUILT / 'gault'} is missing; run `cargo build --release --workspace`", 2)


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not (folder / "scenes").is_dir():
        missing = pytest.fail if "GAULT_REQUIRE_SHARED" in os.environ else pytest.skip
        missing(f"{folder} is missing")
    return folder


@pytest.fixture(scope="session")
def strip_fmu(tmp_path_factory):
    return pack(STRIP, tmp_path_factory.mktemp("fmu") / "strip.fmu")


@pytest.fixture(scope="session")
def strip(strip_fmu):
    """The folder that the FMU is unpacked in."""
    return unpack(strip_fmu)


@pytest.fixture(scope="session")
def rows(tmp_path_factory):
    """What `gault run` makes of the same scene."""
    return run(STRIP, tmp_path_factory.mktemp("run"))


@pytest.fixture
def instantiate():
    slaves = []

    def make(folder):
        slaves.append(open_slave(folder))
        return slaves[-1]

    yield make
    for slave in slaves:
        slave.fmu.freeInstance()


@pytest.fixture
def slave(instantiate, strip):
    return instantiate(strip)


@pytest.fixture
def variant(instantiate, tmp_path_factory):
    """Makes an instance of the strip's FMU packed with overrides."""

    def make(*overrides):
        fmu = tmp_path_factory.mktemp("variant") / "strip.fmu"
        return instantiate(unpack(pack(STRIP, fmu, *overrides)))

    return make
