import pytest
from outside import unpack


@pytest.fixture(scope="session")
def linux(tmp_path_factory):
    return unpack("*-linux-*.tar.gz", tmp_path_factory.mktemp("an sdk"))


@pytest.fixture(scope="session")
def windows(tmp_path_factory):
    return unpack("*-windows-*.zip", tmp_path_factory.mktemp("an sdk"))
