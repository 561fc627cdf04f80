"""Writes the reference pages from the schema, the header and the `gault` program."""

import argparse
import json
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
KINDS = HERE / "kinds.toml"

Schema = dict[str, Any]


def page(title: str, source: str, introduction: str, sections: Iterable[str]) -> str:
    note = f"<!-- Written by `make references` from {source}; do not edit. -->"
    return "\n\n".join([f"# {title}", note, introduction, *sections]) + "\n"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"

    return "\n".join([line(header), "|---" * len(header) + "|", *map(line, rows)])


def type_of(schema: Schema, definitions: Schema) -> str:
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        if "properties" in definitions[name]:
            return f"[{name}](#{name})"
        if name in ("command", "library_soil", "soil_name"):
            return f"[{name}](#values)"
        return type_of(definitions[name], definitions)
    if "anyOf" in schema:
        return ", or ".join(type_of(choice, definitions) for choice in schema["anyOf"])
    if "enum" in schema or "examples" in schema:
        return ", ".join(map(literal, schema.get("enum") or schema["examples"]))
    if schema["type"] == "object":
        return f"table of {type_of(schema['additionalProperties'], definitions)}"
    if schema["type"] == "array":
        least, most = schema.get("minItems"), schema.get("maxItems")
        count = f"{least} × " if least and least == most else ""  # noqa: RUF001
        return f"list of {count}{type_of(schema['items'], definitions)}"
    return str(schema["type"])


def literal(value: object) -> str:
    return f"`{value:g}`" if isinstance(value, float) else f"`{json.dumps(value)}`"


def key_rows(keys: Schema, definitions: Schema) -> Iterator[list[str]]:
    for key, schema in keys.items():
        meaning = schema["description"].removeprefix("Required. ")
        default = literal(schema["default"]) if "default" in schema else ""
        default = default if meaning == schema["description"] else "required"
        yield [f"`{key}`", type_of(schema, definitions), default, meaning]


def keys_page() -> str:
    root = json.loads((ROOT / "scenes/scene.schema.json").read_text(encoding="utf-8"))
    definitions = root["definitions"]
    index = (
        [f"[`[{name}{'' if '$ref' in section else '.NAME'}]`](#{name})", section["description"]]
        for name, section in root["properties"].items()
        if name in definitions
    )
    values = (
        [name, type_of(definitions[name], definitions)]
        for name in ("command", "soil_name", "library_soil")
    )
    tables = (
        f"## {name}\n\n{schema['description']}.\n\n"
        + table(["Key", "Type", "Default", "Meaning"], key_rows(schema["properties"], definitions))
        for name, schema in definitions.items()
        if "properties" in schema
    )
    return page(
        "Scene keys",
        "scenes/scene.schema.json",
        "Every key of a scene file, which also needs `format = 1`. [Scenes](../scenes.md) is the "
        "guide.",
        [
            table(["Section", "Holds"], index),
            "## Values\n\n" + table(["Type", "Is"], values),
            *tables,
        ],
    )


FUNCTION = re.compile(r"((?:^///.*\n)*)^(?!typedef)(\w[\w *]*?\b(gault_\w+)\([^;]*\));", re.M)


def object_of(function: str) -> str:
    """What a function belongs to: its first word, or what the world adds, finds or removes."""
    words = function.removeprefix("gault_")
    if words.endswith("_def_default"):
        return "Defaults of definitions"
    if match := re.match(r"world_(?:add|find|remove|list)_", words):
        return f"world: {match[0].split('_')[1]}"
    return words.partition("_")[0]


def c_page() -> str:
    header = (ROOT / "include/gault.h").read_text(encoding="utf-8")
    groups = defaultdict(list)
    for comment, signature, name in FUNCTION.findall(header):
        sentence = re.split(r"(?<=\.) ", " ".join(comment.replace("///", "").split()))[0]
        groups[object_of(name)].append([f"`{' '.join(signature.split())}`", sentence])
    loose = [name for name, rows in groups.items() if len(rows) == 1]
    groups["Others"] = [groups.pop(name)[0] for name in loose]
    return page(
        "C functions",
        "include/gault.h",
        "Every function of [`gault.h`](../../include/gault.h), which has their whole comments and "
        "the structs. [The C API](../c-api.md) is the guide.",
        (
            f"## {name.capitalize()}\n\n" + table(["Function", "What it does"], groups[name])
            for name in sorted(groups, key=lambda name: (name[0].isupper(), name))
        ),
    )


class Signal(NamedTuple):
    quantity: str
    direction: str
    unit: str
    description: str


SIGNAL = re.compile(r"^(.+)\.(\w+)(?:\[(\d+)\])? +(input|output) +(\S+) +(.*)$", re.M)

# When an object of kinds.toml has signals that the plain one of its kind lacks.
CONDITIONS = {
    "BODY_coupled": "coupled",
    "BODY_mass": "coupled with a mass",
    "BODY_loaded": "with `load_inputs`",
    "BODY_belt": "with `belt`",
    "BODY_wheel": "with `wheel`",
    "BODY_tool": "with `tool`",
    "BODY_bucket": "a bucket",
    "PROBE_patch": "with `heights`",
    "PROBE_solid": "on a solid",
    "PROBE_bed": "in a bed, with a `depth`",
    "TRACK_wheel": "with `wheel`",
} | {
    f"{joint}_{target}": f"with `motor.{target}`"
    for joint in ("HINGE", "SLIDER")
    for target in ("speed", "position", "effort")
}
NOTES = {
    "BODY": 'With `input = "pose"`, the velocities of a coupled body are outputs. Only one '
    "without a mass has stiffness and damping.",
    "HINGE": "Ball and lock joints have no signals.",
    "SLIDER": "A prismatic, cylindrical or distance joint.",
    "PROBE": "One in a bed has no `compaction`.",
    "BED": 'A terrain with `model = "granular"`.',
}


def list_signals(program: Path, scene: Path) -> dict[str, list[Signal]]:
    """By object, with each vector as one signal."""
    listing = subprocess.run(
        [program, "check", scene], stdout=subprocess.PIPE, encoding="utf-8", check=True
    )
    objects: dict[str, dict[str, Signal]] = defaultdict(dict)
    for name, quantity, count, *rest in SIGNAL.findall(listing.stdout):
        size = "[]" if quantity == "heights" else f"[{count}]" if count else ""
        objects[name][quantity] = Signal(quantity + size, *rest)
    return {name: list(signals.values()) for name, signals in objects.items()}


def signals_page(program: Path) -> str:
    kinds: dict[str, dict[Signal, str]] = defaultdict(dict)
    for name, signals in list_signals(program, KINDS).items():
        kind = re.sub("_[a-z]+$", "", name)
        for signal in signals:
            if signal not in kinds[kind]:
                kinds[kind][signal] = "" if name == kind else CONDITIONS[name]

    def section(kind: str) -> str:
        columns = 5 if any(kinds[kind].values()) else 4
        rows = (
            [f"`{kind}.{quantity}`", *rest, condition][:columns]
            for (quantity, *rest), condition in kinds[kind].items()
        )
        header = ["Signal", "Direction", "Unit", "Meaning", "When it is"][:columns]
        title = kind.replace("_", " ").capitalize()
        return "\n\n".join(filter(None, [f"## {title}", NOTES.get(kind), table(header, rows)]))

    return page(
        "Signals",
        "`gault check docs/reference/kinds.toml`",
        "The signals of every kind of object. Capitals stand for an object's name, and `[3]` for "
        "components that count from 1. [Scenes](../scenes.md#signals) is the guide.",
        map(section, kinds),
    )


def pages(program: Path) -> dict[str, str]:
    return {"keys.md": keys_page(), "c.md": c_page(), "signals.md": signals_page(program)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the gault program")
    for name, text in pages(parser.parse_args().program.resolve()).items():
        (HERE / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
