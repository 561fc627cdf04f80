"""The Linux SDK, unpacked outside the checkout."""

import re
import shlex
import zipfile

import fmpy
import pytest
from fmpy.validation import validate_fmu
from outside import STRICT, TARGET, assert_dug, execute

BINARIES = ["bin/gault", "lib/libgault.so", "lib/gault/libgault_fmu.so"]


@pytest.mark.parametrize("is_static", [False, True])
def test_a_program_built_by_pkg_config_digs(linux, is_static, tmp_path):
    path, options = str(linux / "lib/pkgconfig"), ["--static"] * is_static
    flags = execute("pkg-config", "--cflags", "--libs", *options, "gault", PKG_CONFIG_PATH=path)
    flags = shlex.split(flags.replace("-lgault", "-l:libgault.a") if is_static else flags)
    source, program = linux / "share/gault/examples_c/push_blade.c", tmp_path / "dig"
    execute("cc", *STRICT, source, *flags, "-o", program)
    assert ("libgault.so.1" in execute("readelf", "-d", program)) != is_static
    assert_dug(execute(program))


def test_a_program_built_by_find_package_digs(linux, tmp_path):
    examples = linux / "share/gault/examples_c"
    execute("cmake", "-S", examples, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={linux}")
    execute("cmake", "--build", tmp_path)
    assert_dug(execute(tmp_path / "push_blade"))


def test_cmake_installs_the_library_itself_and_not_a_link(linux, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nproject(host C)\nfind_package(gault REQUIRED)\n"
        "install(FILES $<TARGET_FILE:gault::gault> DESTINATION lib)\n"
    )
    execute("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={linux}", cwd=tmp_path)
    execute("cmake", "--install", "build", "--prefix", tmp_path, cwd=tmp_path)
    assert (tmp_path / "lib/libgault.so.1").is_file()


def test_the_manuals_links_lead_somewhere(linux):
    for page in linux.glob("share/gault/**/*.md"):
        for link in re.findall(r"\]\(([^)#:\s]+)[#)]", page.read_text(encoding="utf-8")):
            assert (page.parent / link).exists(), f"{page.name}: {link}"


@pytest.mark.parametrize(
    ("fmi", "folders"), [(2, {"linux64", "win64"}), (3, {"x86_64-linux", "x86_64-windows"})]
)
def test_it_packs_an_fmu_for_both_platforms_that_fmpy_runs(linux, fmi, folders, tmp_path):
    scene, fmu = linux / "share/gault/scenes/excavation.toml", tmp_path / "dig.fmu"
    execute(linux / "bin/gault", "fmu", scene, f"--fmi={fmi}", "-o", fmu, PATH="")
    with zipfile.ZipFile(fmu) as archive:
        names = archive.namelist()
        assert b"nalgebra" in archive.read("documentation/licenses/THIRD-PARTY.txt")
    assert {name.split("/")[1] for name in names if name.startswith("binaries/")} == folders
    assert validate_fmu(str(fmu)) == []
    result = fmpy.simulate_fmu(str(fmu), stop_time=2, output=["bucket.force[1]"])
    assert result["bucket.force[1]"][-1] < -100


@pytest.mark.parametrize("platform", ["linux", "windows"])
def test_an_fmu_for_one_platform_is_under_5_mb(linux, platform, tmp_path):
    scene, fmu = linux / "share/gault/scenes/drop.toml", tmp_path / "a.fmu"
    execute(linux / "bin/gault", "fmu", scene, "--platform", platform, "-o", fmu)
    assert fmu.stat().st_size < 5e6


@pytest.mark.parametrize("name", BINARIES)
def test_it_needs_only_glibc_2_17(linux, name):
    dynamic = execute("readelf", "-d", linux / name)
    needed = set(re.findall(r"\(NEEDED\).*\[(.*?)\.so", dynamic))
    assert "libc" in needed
    assert needed <= {"libc", "libm", "libdl", "libpthread", "ld-linux-x86-64"}
    assert "PATH)" not in dynamic
    versions = re.findall(r"GLIBC_2\.(\d+)", execute("objdump", "-T", linux / name))
    assert max(map(int, versions)) <= 17


@pytest.mark.parametrize(("name", "prefix"), [(BINARIES[1], "gault_"), (BINARIES[2], "fmi")])
def test_a_library_exports_only_its_own(linux, name, prefix):
    listing = execute("nm", "--dynamic", "--defined-only", linux / name).splitlines()
    assert len(listing) > 100
    assert [line for line in listing if not line.split()[-1].startswith(prefix)] == []


def test_it_is_whole_and_nothing_in_it_names_the_build_folder(linux):
    share = linux / "share/gault"
    assert (share / "modelica/Gault/Resources/Library/linux64/libGaultEngine.a").is_file()
    assert (linux / "include/gault.hpp").is_file()
    assert "DejaVu" in (share / "THIRD-PARTY.txt").read_text()
    for path in [*linux.glob("lib/cmake/*/*"), *linux.glob("lib/pkgconfig/*")]:
        assert str(TARGET) not in path.read_text()
