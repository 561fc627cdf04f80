"""The generated pages of docs/reference."""

import json
import re
import runpy
from types import SimpleNamespace

import pytest
import tomllib
from host import BUILT, ROOT

FOLDER = ROOT / "docs/reference"
write = SimpleNamespace(**runpy.run_path(str(FOLDER / "write.py")))


@pytest.fixture(scope="module")
def pages():
    return write.pages(BUILT / "gault")


@pytest.mark.parametrize("name", ["keys.md", "c.md", "signals.md"])
def test_page_is_fresh(pages, name):
    if (FOLDER / name).read_text(encoding="utf-8") != pages[name]:
        pytest.fail(f"docs/reference/{name} is stale; run `make references`")


def test_every_c_function_is_listed_with_a_sentence(pages):
    header = (ROOT / "include/gault.h").read_text(encoding="utf-8")
    code = re.sub(r"///.*|(?s:/\*.*?\*/)", "", header)
    listed = re.findall(r"^\| `[^(]*\b(gault_\w+)\(.*` \| .+\. \|$", pages["c.md"], re.M)
    assert sorted(listed) == sorted(re.findall(r"\b(gault_\w+)\(", code))


def test_signals_come_from_a_scene_with_every_section():
    schema = json.loads((ROOT / "scenes/scene.schema.json").read_text(encoding="utf-8"))
    kinds = tomllib.loads(write.KINDS.read_text(encoding="utf-8"))
    assert set(schema["properties"]) - set(kinds) == {"include", "output"}


def test_every_signal_of_the_example_scenes_is_listed(pages):
    for scene in sorted((ROOT / "scenes").rglob("*.toml")):
        for name, signals in write.list_signals(BUILT / "gault", scene).items():
            for quantity, *rest in signals:
                row = " | ".join([f".{quantity}`", *rest])
                assert row in pages["signals.md"], f"kinds.toml has nothing like {name} of {scene}"
