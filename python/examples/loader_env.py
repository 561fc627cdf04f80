"""A Gymnasium environment: a wheel loader fills its bucket from a pile of unknown soil.

Run this file to see a hand-written policy play it. Importing it registers "GaultLoader-v0".
"""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

import gault

Vector = NDArray[np.float32]

ACTION_TIME = 0.1
EPISODE_TIME = 15.0
# The turn of the arms (rad) at which the bucket is clear of the pile, and the episode ends.
CARRYING = 0.7
# In tonnes of load for a joule of digging.
ENERGY_COST = 2e-6

# Each episode draws these evenly. The pile's sides slope at 34°, and stand in all of them.
SOIL = {
    "density": (1300.0, 1900.0),
    "friction_angle_deg": (35.0, 45.0),
    "cohesion": (0.0, 4000.0),
}

INPUTS = (
    "loader.engine.throttle",
    "loader.gearbox.gear",
    "loader.brake.engagement",
    "loader.lift_valve.opening",
    "loader.tilt_valve.opening",
)
# What the machine senses, and a typical size of each, by which it is divided.
SENSORS = {
    "loader.front_frame.position[1]": 2.0,
    "loader.front_frame.velocity[1]": 2.0,
    "loader.arm_pin.position": 1.0,
    "loader.arm_pin.speed": 1.0,
    "loader.bucket_pin.position": 1.0,
    "loader.bucket_pin.speed": 1.0,
    "loader.crank.speed": 200.0,
    "loader.lift_cap.pressure": 20e6,
    "loader.tilt_cap.pressure": 20e6,
    "loader.bucket.payload": 3000.0,
}
# It also sees the ground's height (m) at these distances ahead of its front axle.
AHEAD = np.linspace(2.5, 6.0, 8)
LIMIT = 5.0


class LoaderEnv(gymnasium.Env[Vector, Vector]):
    """Actions are from -1 to 1: throttle, drive (in first gear above 0, braking below), lift, tilt.

    An episode's rewards sum to the tonnes in the bucket, less the cost of digging them. Soil counts
    by half until it is lifted.
    """

    def __init__(self) -> None:
        self.action_space = gymnasium.spaces.Box(-1.0, 1.0, (4,), np.float32)
        size = len(SENSORS) + len(AHEAD)
        self.observation_space = gymnasium.spaces.Box(-LIMIT, LIMIT, (size,), np.float32)
        self.scene = gault.Scene(
            gault.SCENES / "wheel_loader.toml",
            {"soil.pile.base": "gravel-1", "terrain.ground.soil": "pile"},
        )
        self.world = self.scene.build()
        self._score = 0.0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Vector, dict[str, Any]]:
        """`options={"soil": {...}}` fixes some of the soil's numbers."""
        super().reset(seed=seed)
        soil = {key: self.np_random.uniform(*bounds) for key, bounds in SOIL.items()}
        soil |= (options or {}).get("soil", {})
        parameters = {f"soil.pile.{key}": value for key, value in soil.items()}
        parameters["simulation.seed"] = int(self.np_random.integers(2**32))
        # A world keeps its soil for life, so this is a new one rather than `world.reset()`.
        self.world = self.scene.build(parameters)
        self._score = 0.0
        return self._observe(), {"soil": soil}

    def step(self, action: Vector) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        world = self.world
        throttle, drive, lift, tilt = np.clip(action, -1.0, 1.0).tolist()
        world[INPUTS] = (throttle + 1) / 2, int(drive > 0), max(-drive, 0.0), lift, tilt
        world.step(ACTION_TIME)

        payload = world["loader.bucket.payload"]
        lifted = min(max(world["loader.arm_pin.position"] / CARRYING, 0.0), 1.0)
        cost = ENERGY_COST * world["loader.bucket.digging_energy"]
        before, self._score = self._score, payload / 1000 * (1 + lifted) / 2 - cost
        is_late = world.time > EPISODE_TIME - ACTION_TIME / 2
        return self._observe(), self._score - before, lifted == 1.0, is_late, {"payload": payload}

    def close(self) -> None:
        self.world.close()

    def _observe(self) -> Vector:
        sensed = self.world.read(SENSORS) / list(SENSORS.values())
        x, y, _ = self.world["loader.front_frame.position"]
        ground = self.world.terrain("ground")
        row = int(np.abs(ground.y - y).argmin())
        profile = np.interp(x + AHEAD, ground.x, ground.heights(np.s_[row : row + 1, :])[0])
        return np.array([*sensed, *profile], np.float32).clip(-LIMIT, LIMIT)


gymnasium.register("GaultLoader-v0", f"{__name__}:LoaderEnv")


def operator(observation: Vector) -> Vector:
    """Drives in until the pile slows it, rolls the bucket back as it pushes on, and then lifts."""
    _, speed, arms, _, bucket, *_, payload = observation[: len(SENSORS)] * list(SENSORS.values())
    if arms > 0.05 or bucket > 0.6:
        action = [0.6, -0.5, 1.0, 0.0]
    elif bucket > 0.1 or (payload > 500 and speed < 0.5):
        action = [0.0, 1.0, 0.0, 1.0]
    else:
        action = [-0.2, 1.0, 0.0, 0.0]
    return np.array(action, np.float32)


def main() -> None:
    with gymnasium.make("GaultLoader-v0") as env:
        for seed in range(5):
            observation, start = env.reset(seed=seed)
            total, is_over = 0.0, False
            while not is_over:
                observation, reward, is_lifted, is_late, info = env.step(operator(observation))
                total, is_over = total + float(reward), is_lifted or is_late
            soil = ", ".join(f"{key} {value:.0f}" for key, value in start["soil"].items())
            ending = "lifted" if is_lifted else "out of time"
            print(f"{soil}: {info['payload']:.0f} kg {ending}, return {total:.2f}")


if __name__ == "__main__":
    main()
