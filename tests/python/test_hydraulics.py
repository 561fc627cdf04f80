"""The hydraulic lift of docs/power.md, packed as an FMU."""

import math
from pathlib import Path

import fmpy
import numpy as np
import pytest
from fmpy.validation import validate_fmu
from host import ROOT, pack


@pytest.fixture(scope="module")
def lift(tmp_path_factory: pytest.TempPathFactory) -> Path:
    manual = (ROOT / "docs" / "power.md").read_text(encoding="utf-8")
    scene = tmp_path_factory.mktemp("lift") / "lift.toml"
    scene.write_text(manual.split("```toml")[1].split("```")[0], encoding="utf-8")
    return pack(scene, scene.with_suffix(".fmu"))


def test_pressures_flows_and_powers_have_defined_units(lift: Path) -> None:
    assert validate_fmu(str(lift)) == []
    units = {unit.name: unit.baseUnit for unit in fmpy.read_model_description(lift).unitDefinitions}
    exponents = [(units[name].kg, units[name].m, units[name].s) for name in ("Pa", "m3/s", "W")]
    assert exponents == [(1, -1, -2), (0, 3, -1), (1, 2, -3)]


def test_a_valve_input_lifts_the_load_at_the_pumps_flow(lift: Path) -> None:
    opening = np.array([(0.0, 1.0), (3.0, 1.0)], [("time", float), ("lift.opening", float)])
    end = fmpy.simulate_fmu(str(lift), stop_time=3.0, output_interval=0.01, input=opening)[-1]
    flow = 40e-6 * end["diesel.speed"] / math.tau
    assert end["ram.speed"] == pytest.approx(flow / (math.pi * 0.04**2), rel=0.01)
    assert end["ram.force"] == pytest.approx(2000 * 9.81, rel=0.01)
