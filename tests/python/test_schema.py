"""The schema of scene files, against real scenes and against the engine."""

import copy
import json
import re

import pytest
import tomllib
from host import ROOT
from host import gault as command
from jsonschema import Draft7Validator

import gault

SCHEMA = json.loads((ROOT / "scenes/scene.schema.json").read_text(encoding="utf-8"))
DEFINITIONS = SCHEMA["definitions"]
VALIDATOR = Draft7Validator(SCHEMA)
KINDS = tomllib.loads((ROOT / "docs/reference/kinds.toml").read_text(encoding="utf-8"))
# Too far from any key or word for the engine to suggest one, so it lists them all.
STRANGER = "zzzzzzzzzzzz"
ITEM = 0


def faults(text):
    errors = VALIDATOR.iter_errors(tomllib.loads(text))
    return [f"{error.json_path}: {error.message}" for error in errors]


def forms(schema):
    """The alternatives that a schema allows, without the groups of a section."""
    if "anyOf" in schema:
        return [form for choice in schema["anyOf"] for form in forms(choice)]
    if "$ref" not in schema:
        return [schema]
    _, place, name = schema["$ref"].split("/")
    return forms(DEFINITIONS[name]) if place == "definitions" else []


def walk(schema, path=()):
    """Every place in a scene, with each form that a value may have there."""
    for form in forms(schema):
        yield path, form
        if "properties" in form:
            for key, inner in form["properties"].items():
                yield from walk(inner, (*path, key))
        elif "items" in form:
            yield from walk(form["items"], (*path, ITEM))
        elif len(path) == 1 and "additionalProperties" in form:
            yield from walk(form["additionalProperties"], (*path, "it"))


def places(keyword):
    """A place for each form with `keyword`. The engine lists no formats, and soils elsewhere."""
    found = {}
    for path, form in walk(SCHEMA):
        if keyword in form and path != ("format",) and form is not DEFINITIONS["library_soil"]:
            name = ".".join(map(str, path)) or "top"
            found.setdefault(id(form), pytest.param(path, form, id=name))
    return list(found.values())


@pytest.fixture
def refusal(tmp_path):
    """What the engine says of a scene that has only `value` at `path`."""

    def refuse(path, value):
        for step in reversed(path):
            value = [value] if step == ITEM else {step: value}
        # These are read before the keys beside them that have several forms.
        needed = {"solid": {"soil": "sand-1"}, "rock": {"shape": {"box": [1, 1, 1]}}}
        for section in needed.keys() & value.keys():
            value[section]["it"] = needed[section] | value[section]["it"]
        scene = tmp_path / "scene.toml"
        lines = (
            f"{key} = {json.dumps(inner, separators=(', ', ' = '))}\n"
            for key, inner in ({"format": 1} | value).items()
        )
        scene.write_text("".join(lines))
        result = command("check", scene)
        assert result.returncode == 2
        return result.stderr.strip()

    return refuse


def test_schema_is_valid():
    Draft7Validator.check_schema(SCHEMA)


def test_every_key_has_a_description_and_a_default_of_its_own_type():
    for path, form in walk(SCHEMA):
        for key, schema in form.get("properties", {}).items():
            assert schema["description"], (path, key)
            if "default" in schema:
                VALIDATOR.evolve(schema=schema).validate(schema["default"])


def assert_all_valid(folder):
    scenes = [path for path in folder.rglob("*.toml") if path.name != "Cargo.toml"]
    assert scenes
    for scene in scenes:
        assert faults(scene.read_text(encoding="utf-8")) == [], scene


@pytest.mark.parametrize("folder", ["scenes", "cli/starters", "tests", "docs"])
def test_scenes_are_valid(folder):
    assert_all_valid(ROOT / folder)


def test_shared_scenes_are_valid(shared):
    assert_all_valid(shared / "scenes")


INCLUDE = "include.a.file = 'a.toml'\n"


@pytest.mark.parametrize(
    "text",
    [
        INCLUDE + "[body.a.b.bucket]\nmass = 1",
        INCLUDE + "[joint.a.swing]\nmotor.speed = { file = 'a.csv', column = 'Swing' }",
        INCLUDE + "[joint.'a.swing']\ndamping = 1",
        INCLUDE + "[include.a.trailer]\nposition = [1, 0, 0]",
        "[include.a]\nfile = 'a.urdf'\nstart = { boom = 1 }\npackage_path = ['ros']",
        "[body.a]\npath = { file = 'a.csv', columns.position = ['e', 'n', 'h'] }",
        "[soil.mine]\n[terrain.a]\nsoil = 'mine'",
    ],
)
def test_other_forms_are_valid(text):
    assert faults(f"format = 1\n{text}") == []


@pytest.mark.parametrize(
    "text",
    [
        "[bodies.a]",
        "[simulation]\nstep = '0.01'",
        "[simulation]\nseed = 0.5",
        "[body.a]\nmas = 1",
        "[body.a]\nmotion = 'fixed'",
        "[body.a]\nposition = [0, 0]",
        "[body.a]\nshapes = [{ cube = [1, 1, 1] }]",
        "[body.a]\npath = [{ time = 0 }]",
        "[body.a.whel]",
        "[soil.a]\nbase = 'sand'",
        "[terrain.a]\nsize = [1, 1]",
        "[include.a]\nfile = 'a.toml'\npositon = [0, 0, 0]",
        INCLUDE + "[body.a.bucket]\nmas = 1",
        INCLUDE + "[body.a.bucket]\nmass = 'heavy'",
    ],
)
def test_mistakes_are_not_valid(text):
    assert faults(f"format = 1\n{text}")


@pytest.mark.parametrize(("path", "table"), places("properties"))
def test_keys_are_the_engines(refusal, path, table):
    # The engine tells a command's file by its column.
    marks = {"column": "a"} if "column" in table["properties"] else {}
    said = refusal(path, {STRANGER: 1} | marks)
    assert "the keys here are " in said
    assert set(said.partition("the keys here are ")[2].split(", ")) == set(table["properties"])


@pytest.mark.parametrize(("path", "choice"), places("enum"))
def test_choices_are_the_engines(refusal, path, choice):
    rule = refusal(path, STRANGER).partition("it must be ")[2].partition(" or a table")[0]
    assert set(map(json.loads, re.split(", | or ", rule))) == set(choice["enum"])


def test_soils_are_the_librarys():
    assert sorted(DEFINITIONS["library_soil"]["enum"]) == sorted(gault.soil_library())


def fill_defaults(value, schema, filled):
    """Writes out the defaults that `value` leaves unsaid, and notes which in `filled`."""
    for form in forms(schema):
        if isinstance(value, list) and "items" in form:
            for item in value:
                fill_defaults(item, form["items"], filled)
        elif isinstance(value, dict) and form.get("type") == "object":
            keys = form.get("properties", {})
            for key, inner in value.items():
                fill_defaults(inner, keys.get(key, form["additionalProperties"]), filled)
            for key in keys.keys() - value.keys():
                if "default" in keys[key]:
                    value[key] = keys[key]["default"]
                    filled.add((form["description"], key))


def test_defaults_are_the_engines():
    def state(scene):
        return gault.Scene.parse(scene).build().snapshot().to_bytes()

    explicit, filled = copy.deepcopy(KINDS), set()
    fill_defaults(explicit, SCHEMA, filled)
    is_same = state(explicit) == state(KINDS)
    assert is_same, "writing out the schema's defaults changes the world of kinds.toml"

    untried = {
        f"{name}.{key}"
        for name, table in DEFINITIONS.items()
        for key, schema in table.get("properties", {}).items()
        if "default" in schema and (table["description"], key) not in filled
        if name not in ("include", "mesh", "path_file", "command_file")  # these need files
    }
    assert not untried
