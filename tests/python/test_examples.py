"""The Python examples: the loader's environment and the sweep."""

import csv
import os
import shutil
import signal
import subprocess
import sys
import time

import gymnasium
import loader_env
import numpy as np
import pytest
import sweep
from gymnasium.utils.env_checker import check_env
from host import PYTHON_ENVIRONMENT
from PIL import Image

FEW = ["--vary=depth=0.1", "--vary=cohesion=0,5000", "--vary=rake_deg=90"]


def play(env, policy, seed):
    observation, start = env.reset(seed=seed)
    total, is_over = 0.0, False
    while not is_over:
        observation, reward, is_lifted, is_late, info = env.step(policy(observation))
        assert observation in env.observation_space
        total, is_over = total + reward, is_lifted or is_late
    return start["soil"], info["payload"], is_lifted, total


@pytest.fixture
def env():
    with gymnasium.make("GaultLoader-v0") as made:
        yield made


@pytest.mark.filterwarnings("error")
def test_the_loader_passes_gymnasiums_checker(env):
    check_env(env.unwrapped)


def test_each_episode_draws_its_soil_from_the_seed(env):
    drawn = [env.reset(seed=seed)[1]["soil"] for seed in (1, 1, None)]
    assert drawn[0] == drawn[1] != drawn[2]
    assert drawn[2].items() <= env.unwrapped.world.soils["pile"].items()
    assert env.reset(options={"soil": {"cohesion": 7.0}})[1]["soil"]["cohesion"] == 7.0


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_an_operator_fills_the_bucket_and_lifts_it(env, seed):
    soil, payload, is_lifted, total = play(env, loader_env.operator, seed)
    # The bucket's side is 0.69 m² and it is 2.46 m wide inside, so it holds 1.7 m³ struck.
    assert payload / soil["density"] > 0.75 * 1.7
    assert is_lifted
    assert total > 1.0


@pytest.mark.slow
def test_lifting_an_empty_bucket_earns_nothing(env):
    _, payload, is_lifted, total = play(env, lambda _: np.float32([1, -1, 1, 0]), 0)
    assert (payload, is_lifted) == (0, True)
    assert abs(total) < 0.01


class Sweep:
    """The script in a process of its own, as a user runs it."""

    def __init__(self, out, *arguments):
        self.out = out
        command = [sys.executable, sweep.__file__, f"--out={out}", *arguments]
        self.process = subprocess.Popen(
            command,
            env=PYTHON_ENVIRONMENT,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def wait_for(self, runs):
        journal, deadline = self.out / "journal.jsonl", time.monotonic() + 300
        while (done := journal.read_text().count("\n") if journal.exists() else 0) < runs:
            assert self.process.poll() is None, self.process.stdout.read()
            assert time.monotonic() < deadline
            time.sleep(0.01)
        return done

    def finish(self, code=0):
        try:
            output = self.process.communicate(timeout=300)[0]
        finally:
            self.process.kill()
        assert self.process.returncode == code, output
        return output


def sweep_here(out, *arguments):
    sweep.sweep(sweep.parse_arguments([f"--out={out}", "--serial", *arguments]))
    return out


def table(out):
    return (out / "results.csv").read_text()


@pytest.fixture(scope="module")
def brief(tmp_path_factory):
    """The argument for a scene whose cuts are short."""
    scene = tmp_path_factory.mktemp("sweep") / "brief.toml"
    scene.write_text(sweep.SCENE.read_text().replace("duration = 3.0", "duration = 0.6"))
    return f"--scene={scene}"


@pytest.fixture(scope="module")
def serial(tmp_path_factory, brief):
    return sweep_here(tmp_path_factory.mktemp("serial"), brief)


def test_the_sweeps_force_grows_with_depth_cohesion_and_friction(serial):
    rows = list(csv.DictReader(table(serial).splitlines()))
    force = np.reshape([float(row["draft_force"]) for row in rows], (2, 4, 5, 5))
    for axis in range(3):
        assert (np.diff(force.mean(axis=3), axis=axis) > 0).all()
    assert Image.open(serial / "results.png").width > 1000


def test_a_cluster_gives_the_serial_results_though_a_worker_is_killed(
    serial, brief, tmp_path, monkeypatch
):
    monkeypatch.setenv("PYTHONPATH", PYTHON_ENVIRONMENT["PYTHONPATH"])
    with sweep.local_cluster(2) as cluster:
        victim = cluster.workers[0].pid
        run = Sweep(tmp_path, brief, f"--scheduler={cluster.scheduler_address}")
        done = run.wait_for(100)
        os.kill(victim, signal.SIGKILL)
        output = run.finish()
    assert done < 180
    assert "200/200" in output
    assert table(tmp_path) == table(serial)


@pytest.mark.slow
def test_the_scripts_own_cluster_goes_on_after_an_interrupt(serial, brief, tmp_path):
    # A job in the background ignores it, and would pass that on.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    first = Sweep(tmp_path, brief, "--workers=2")
    first.wait_for(20)
    first.process.send_signal(signal.SIGINT)
    assert "interrupted" in first.finish(1)
    kept = (tmp_path / "journal.jsonl").read_text().count("\n")
    assert 20 <= kept < 200
    assert f"200 runs, {200 - kept} new" in Sweep(tmp_path, brief, "--workers=2").finish()
    assert table(tmp_path) == table(serial)


def test_a_sweep_makes_only_the_runs_that_its_journal_lacks(serial, brief, tmp_path, capsys):
    lines = (serial / "journal.jsonl").read_text().splitlines(keepends=True)
    (tmp_path / "journal.jsonl").write_text("".join(lines[:190]) + lines[190][:90])
    assert table(sweep_here(tmp_path, brief)) == table(serial)
    assert "200 runs, 10 new, 0 failed" in capsys.readouterr().out
    sweep_here(tmp_path, brief, *FEW)
    assert "10 runs, 0 new" in capsys.readouterr().out


def test_a_failed_run_is_a_row_and_another_scenes_runs_do_not_count(serial, tmp_path, capsys):
    shutil.copy(serial / "journal.jsonl", tmp_path)
    sweep_here(tmp_path, *FEW, "--vary=friction_angle_deg=95,30")
    assert "4 runs, 4 new, 2 failed" in capsys.readouterr().out
    failed, passed, *_ = csv.DictReader(table(tmp_path).splitlines())
    assert "friction_angle_deg is 95" in failed["failure"]
    assert (failed["draft_force"], passed["failure"]) == ("", "")
    assert float(passed["draft_force"]) > 100
