"""The Python package: batches, threads, forks and the interpreter's exit."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from host import PYTHON_ENVIRONMENT, STRIP
from numpy.testing import assert_array_equal

import gault

COHESIONS = (0, 2000, 9000)


@pytest.fixture
def worlds():
    scene = gault.Scene(STRIP)
    return [scene.build({"soil.loam.cohesion": cohesion}) for cohesion in COHESIONS]


def states(worlds):
    return [world.snapshot().to_bytes() for world in worlds]


def in_new_process(program):
    start = f"import gault, os, threading, time\nSTRIP = {str(STRIP)!r}\n"
    command = [sys.executable, "-c", start + program]
    return subprocess.run(
        command, env=PYTHON_ENVIRONMENT, capture_output=True, text=True, timeout=120
    )


@pytest.mark.parametrize("threads", [1, 2, None])
def test_each_world_of_a_batch_steps_as_it_would_alone(worlds, threads):
    alone = [world.clone() for world in worlds]
    worlds[0].threads = 2
    with gault.Batch(worlds, threads=threads) as batch:
        for _ in range(25):
            batch.step(follow_paths=True)
            for world in alone:
                world.step(follow_paths=True)
        assert_array_equal(batch.read("blade.force"), [world["blade.force"] for world in alone])
        assert len(set(batch.read("blade.force[1]").flat)) == len(batch) == 3
        assert states(batch) == states(alone)
        batch.reset()
    assert [world.time for world in worlds] == [0, 0, 0]
    with pytest.raises(gault.ClosedError, match="the batch is closed"):
        batch.step()


def test_a_batch_writes_to_all_of_its_worlds_or_to_none(worlds):
    batch, speeds = gault.Batch(worlds), np.arange(9.0).reshape(3, 3)
    batch.write("blade.velocity", speeds)
    with pytest.raises(ValueError, match=r"world 2: .*NaN"):
        batch.write("blade.velocity", [[9, 9, 9], [9, 9, 9], [9, 9, np.nan]])
    with pytest.raises(ValueError, match=r"shape \(3,\).*\(3, 3\)"):
        batch.write("blade.velocity", [1, 2, 3])
    assert_array_equal([world["blade.velocity"] for world in worlds], speeds)
    batch.write("blade.velocity[2]", [7, 8, 9])
    assert_array_equal(batch.read("blade.velocity[2]"), [[7], [8], [9]])


def test_a_batch_and_a_ground_are_pickled_with_their_worlds(worlds):
    batch, ground = pickle.loads(pickle.dumps((gault.Batch(worlds), worlds[1].terrain())))
    batch.step()
    ground.set_heights(0.5)
    assert [world.terrain().height_at(0, 0) for world in batch] == pytest.approx([0, 0.5, 0])
    assert (batch[1].time, worlds[1].time) == (0.02, 0)


def test_a_world_that_fails_stops_no_other_in_its_batch(worlds):
    worlds[1]["blade.orientation"] = 0, 0, 0, 0
    batch = gault.Batch([*worlds, gault.load(STRIP, {"terrain.ground.cell": 1.5})])
    with (
        pytest.warns(gault.SimulationWarning, match="cutting edge"),
        pytest.raises(gault.BatchError, match=r"world 1: .*orientation") as raised,
    ):
        batch.step()
    assert list(pickle.loads(pickle.dumps(raised.value)).errors) == [1]
    assert [world.time for world in batch] == [0.02, 0, 0.02, 0.02]
    assert [len(world.warnings) for world in batch] == [0, 0, 0, 1]


def test_a_batch_refuses_what_it_cannot_step(worlds):
    for bad in ([], [worlds[0], worlds[0]]):
        with pytest.raises(ValueError, match="at least one world, and none twice"):
            gault.Batch(bad)
    with pytest.raises(ValueError, match="steps differ"):
        gault.Batch([*worlds, gault.load(STRIP, {"simulation.step": 0.01})]).step()
    worlds[1].close()
    with pytest.raises(gault.ClosedError, match="the world is closed"):
        gault.Batch(worlds).step()
    with ThreadPoolExecutor(1) as other:
        assert other.submit(lambda: worlds[0].time + worlds[2].time).result(60) == 0


@pytest.mark.filterwarnings("ignore::gault.SimulationWarning")
@pytest.mark.parametrize("is_batch", [False, True])
def test_a_step_releases_the_gil(worlds, is_batch):
    stepper = gault.Batch(worlds[:1]) if is_batch else worlds[0]
    counts, stop = [0], threading.Event()

    def count():
        while not stop.is_set():
            counts[0] += 1
            time.sleep(0.0005)

    worlds[0].run(0.5, [])
    counter = threading.Thread(target=count)
    counter.start()
    before = counts[0]
    stepper.step(5.0)
    during = counts[0] - before
    stop.set()
    counter.join()
    assert during > 10


def test_threads_that_share_worlds_and_batches_take_turns(worlds):
    serial = [world.clone() for world in worlds]
    forwards, backwards = gault.Batch(worlds), gault.Batch(worlds[::-1])

    def singly():
        for world in worlds:
            world.step(follow_paths=True)
            world.particles()
            world.terrain().heights()

    ways = [singly, *(lambda it=it: it.step(follow_paths=True) for it in (forwards, backwards))]
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda way: [way() for _ in range(15)], ways, timeout=120))
    for world in serial:
        for _ in range(45):
            world.step(follow_paths=True)
    assert states(worlds) == states(serial)


@pytest.mark.parametrize("is_batch", [False, True])
def test_a_world_closed_under_a_stepping_thread_stops_it_with_an_error(worlds, is_batch):
    worlds[0].threads = 2
    stepper = gault.Batch(worlds) if is_batch else worlds[0]

    def step_forever():
        while True:
            stepper.step(follow_paths=True)

    with ThreadPoolExecutor(1) as other:
        stepping = other.submit(step_forever)
        while worlds[0].time < 0.5 and not stepping.done():
            pass
        worlds[0].close()
        with pytest.raises(gault.ClosedError):
            stepping.result(60)


def test_interrupts_leave_a_world_usable_from_any_thread(worlds):
    def interrupt(*_):
        raise InterruptedError

    world, before = worlds[0], signal.signal(signal.SIGALRM, interrupt)
    for delay in np.linspace(1e-5, 1e-4, 2000):
        with contextlib.suppress(InterruptedError):
            signal.setitimer(signal.ITIMER_REAL, delay)
            while True:
                world.terrain("ground")
    signal.signal(signal.SIGALRM, before)
    other = threading.Thread(target=world.step, daemon=True)
    other.start()
    other.join(30)
    assert world.time == 0.02


def test_the_interpreter_exits_cleanly_while_a_thread_steps():
    result = in_new_process("""
worlds = [gault.load(STRIP, threads=2) for _ in range(3)]
for stepper in (worlds[0], gault.Batch(worlds[1:], threads=2)):
    threading.Thread(target=stepper.step, args=[1e4], daemon=True).start()
time.sleep(0.1)
""")
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_after_a_fork_plain_worlds_go_on_and_those_with_threads_say_why_not():
    result = in_new_process("""
plain, threaded = gault.load(STRIP), gault.load(STRIP, threads=2)
batch = gault.Batch([plain, plain.clone()], threads=2)
if os.fork():
    batch.step()
    raise SystemExit(os.wait()[1])
plain.step()
for stepper in (threaded, batch):
    try:
        stepper.step()
    except gault.ClosedError as error:
        print(error)
""")
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("a fork left behind") == 2
