"""Today's gault serves the header, the program and the names that tests/abi keeps of each release.

Run by itself, this prints today's names, for a new release's names.txt.
"""

import json
import re
import subprocess

import pytest
from host import BUILT, ROOT

CURRENT = (ROOT / "include/gault.h").read_text()
RELEASES = sorted((ROOT / "tests/abi").iterdir())
LIBRARY = BUILT / "libgault.so"
CC = "cc", "-std=c99", "-Wall", "-Wextra", "-Werror"


def printed(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def code(header):
    return re.sub(r"//.*|(?s:/\*.*?\*/)", "", header)


def functions(header):
    """Each one's declaration."""
    found = re.finditer(r"(?m)^\w[\w *]*?\b(gault_\w+)\([^;]*;", code(header))
    return {match[1]: match[0] for match in found}


def structs(header):
    """Each one's fields, as a name and its declaration."""
    found = re.findall(r"typedef struct \{([^}]*)\} (\w+);", code(header))
    return {
        name: [(re.search(r"(\w+)(\[.*)?$", it)[1], it.strip()) for it in fields.split(";")[:-1]]
        for fields, name in found
    }


def measure(old, header, folder):
    """The value under `header` of all that `old` promised. It must declare `old`'s types alike."""
    numbers = re.findall(r"(?m)^(?:#define| ) (GAULT_(?!VERSION|H\b)\w+) ", code(old))
    lines = [*functions(old).values(), "int main(void) {"]
    for name, fields in structs(old).items():
        numbers += [f"sizeof({name})", *(f"offsetof({name}, {field})" for field, _ in fields)]
        for field, declaration in fields:
            pointer = re.sub(rf"\b{field}(?=\[|$)", "(*same)", declaration)
            lines.append(f"{{ {name} it; {pointer} = &it.{field}; (void)same; }}")
    lines += [f'printf("%.17g\\n", (double)({number}));' for number in numbers]
    (folder / "a.c").write_text("\n".join([header, "#include <stdio.h>", *lines, "}"]))
    printed(*CC, folder / "a.c", "-o", folder / "a")
    return dict(zip(numbers, map(float, printed(folder / "a").split()), strict=True))


def breaks(old, new, folder):
    before, after = measure(old, old, folder), measure(old, new, folder)
    said = re.findall(r"(?s)never grow =.*?(?=\n/\* )|never grows\.\s*typedef.*?\} \w+;", old)
    fixed = structs("\n".join(said)).keys()
    within = {it.split()[0] for own in structs(old).values() for _, it in own if "*" not in it}
    growing = {f"sizeof({name})" for name in structs(old).keys() - fixed - within}
    changed = [
        key
        for key, value in before.items()
        if after[key] < value or (after[key] > value and key not in growing)
    ]
    return changed + sorted(functions(old).keys() - functions(new).keys())


def keys(name, schema):
    """Those within a part of the scenes' schema, with the words that each may be."""
    if isinstance(schema, list):
        return {key for part in schema for key in keys(name, part)}
    if not isinstance(schema, dict):
        return set()
    found = {f"{name} {word}" for word in schema.get("enum", [])}
    for key, inner in schema.get("properties", {}).items():
        found |= {f"{name}.{key}", *keys(f"{name}.{key}", inner)}
    within = "items", "additionalProperties", "anyOf", "oneOf", "allOf"
    return found | keys(name, [schema.get(it) for it in within])


def names():
    """Of scene keys, signals and flags."""
    schema = json.loads((ROOT / "scenes/scene.schema.json").read_text(encoding="utf-8"))
    parts = {"scene": schema} | schema["definitions"]
    found = {f"key {key}" for name, part in parts.items() for key in keys(name, part)}
    listing = printed(BUILT / "gault", "check", ROOT / "docs/reference/kinds.toml")
    signals = re.findall(r"(?m)^(\S+) +(input|output) +(\S+)", listing)
    found |= {"signal " + " ".join(it) for it in signals}
    for command in re.findall(r"(?m)^  (?!help)([a-z]+) ", printed(BUILT / "gault", "--help")):
        flags = re.findall(r"(?<= )--?[a-z][a-z-]*", printed(BUILT / "gault", command, "--help"))
        found |= {f"flag {command} {flag}" for flag in flags}
    return found


@pytest.mark.parametrize("release", RELEASES, ids=lambda it: it.name)
def test_every_key_signal_and_flag_is_kept(release):
    kept = set((release / "names.txt").read_text(encoding="utf-8").splitlines())
    assert len(kept) > 1000
    assert kept - names() == set()


@pytest.mark.parametrize("release", RELEASES, ids=lambda it: it.name)
def test_the_header_keeps_every_function_constant_and_field(release, tmp_path):
    assert breaks((release / "gault.h").read_text(), CURRENT, tmp_path) == []


@pytest.mark.parametrize("release", RELEASES, ids=lambda it: it.name)
def test_a_program_built_against_a_release_runs(release, tmp_path):
    link = f"-L{BUILT}", "-lgault", f"-Wl,-rpath,{BUILT}", "-lm"
    printed(*CC, f"-I{release}", release / "program.c", *link, "-o", tmp_path / "program")
    printed(tmp_path / "program")


def test_the_library_has_its_soname_and_exports_just_the_headers_functions():
    assert "soname: [libgault.so.1]" in printed("readelf", "-d", LIBRARY)
    assert set(printed("nm", "-Dj", "--defined-only", LIBRARY).split()) == functions(CURRENT).keys()


@pytest.mark.parametrize(
    ("old", "new", "broken"),
    [
        ("} gault_body_def;", "double later; } gault_body_def;", None),
        ("} gault_wrench;", "double later; } gault_wrench;", "sizeof(gault_wrench)"),
        (
            "  double cohesion;",
            "double early; double cohesion;",
            "offsetof(gault_soil_def, cohesion)",
        ),
        ("GAULT_ERROR_FILE = 6", "GAULT_ERROR_FILE = 60", "GAULT_ERROR_FILE"),
        ("const char *gault_version(void);", "", "gault_version"),
    ],
)
def test_a_break_is_seen_and_growth_is_none(old, new, broken, tmp_path):
    assert old in CURRENT
    found = breaks(CURRENT, CURRENT.replace(old, new), tmp_path)
    assert broken in found if broken else found == []


@pytest.mark.parametrize(
    ("old", "new"),
    [("  double cohesion;", "  int64_t cohesion;"), ("double duration)", "float duration)")],
)
def test_a_changed_type_is_seen(old, new, tmp_path):
    assert old in CURRENT
    with pytest.raises(AssertionError, match=r"incompatible|conflicting"):
        breaks(CURRENT, CURRENT.replace(old, new), tmp_path)


if __name__ == "__main__":
    print(*sorted(names()), sep="\n")
