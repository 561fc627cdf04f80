"""CMake and Cargo, given only a git URL."""

import subprocess

import pytest
from outside import ROOT, TARGET, assert_dug, execute, repository

# Both builds keep the compiled dependencies here, apart from the checkout's own.
CACHE = TARGET / "from-git"
PROJECT = """
cmake_minimum_required(VERSION 3.16)
project(host C)
include(FetchContent)
FetchContent_Declare(gault GIT_REPOSITORY {url} GIT_TAG main)
FetchContent_MakeAvailable(gault)
foreach(kind gault static)
  add_executable(dig_${{kind}} ${{gault_SOURCE_DIR}}/examples_c/push_blade.c)
  target_link_libraries(dig_${{kind}} PRIVATE gault::${{kind}})
endforeach()
"""


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    return repository(tmp_path_factory.mktemp("source"))


def test_a_fetch_content_project_digs(url, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(PROJECT.format(url=url))
    execute("cmake", "-B", "build", f"-DGAULT_CARGO_TARGET_DIR={CACHE}", cwd=tmp_path)
    execute("cmake", "--build", "build", cwd=tmp_path)
    for kind in ("gault", "static"):
        assert_dug(execute(tmp_path / f"build/dig_{kind}"))


def test_cargo_installs_a_command_that_runs_and_names_what_it_lacks(url, tmp_path):
    execute("cargo", "install", "--locked", "--git", url, "--root", tmp_path, "--target-dir", CACHE)
    program = tmp_path / "bin/gault"
    execute(program, "new", "grading", cwd=tmp_path)
    execute(program, "run", "grading.toml", "--out", "out", cwd=tmp_path)
    assert (tmp_path / "out/report.html").is_file()
    pack = program, "fmu", "grading.toml", "-o", "a.fmu"
    refusal = subprocess.run(pack, cwd=tmp_path, env={}, capture_output=True, text=True)
    assert refusal.returncode == 2
    assert f'`make install PREFIX="{tmp_path}"`' in refusal.stderr
    execute("make", "install", f"PREFIX={tmp_path}", cwd=ROOT, CARGO_TARGET_DIR=str(TARGET))
    execute(*pack, cwd=tmp_path)
