// Where the replay is seen from, and how the pointer changes that.

const HALF_FIELD_OF_VIEW = (17 * Math.PI) / 180;
/** Follows the middle of all moving bodies. No body can have this name. */
const ALL = "*";

/** The axes of a viewer at `yaw` from x, anticlockwise, and `pitch` above level. */
function viewAxes(yawDegrees, pitchDegrees) {
  const [yaw, pitch] = scaled([yawDegrees, pitchDegrees], Math.PI / 180);
  const back = [Math.cos(yaw) * Math.cos(pitch), Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch)];
  const right = [-Math.sin(yaw), Math.cos(yaw), 0];
  return { right, up: cross(back, right), back };
}

/** A matrix for WebGL from its four rows. */
const fromRows = (...rows) => [0, 1, 2, 3].flatMap((column) => rows.map((row) => row[column]));

/**
 * What is worth seeing: all the places that moving bodies go to. If those are too far apart, it
 * follows bodies that keep together, and otherwise stays near where they started.
 */
function findAction(run, motion) {
  const [LOOKS, TOO_FAR] = [12, 4];
  const looks = Array.from({ length: LOOKS + 1 }, (_, look) => {
    motion.seek((run.duration * look) / LOOKS);
    return motion.enclose(motion.moving);
  });
  const around = (boxes) => boxes.reduce((all, box) => all.join(box), new Bounds());
  const [start] = looks;
  const isNear = (box) => box.radius <= TOO_FAR * start.radius || start.radius === 0;
  if (!isNear(around(looks)) && looks.every(isNear)) {
    motion.seek(0);
    const offset = add(start.center, scaled(middleOf(motion, motion.moving), -1));
    return { follow: ALL, offset, radius: 1.4 * Math.max(...looks.map((look) => look.radius)) };
  }
  const whole = around(looks.filter((look) => isNear(around([start, look]))));
  // The first particles only, since later ones may fall for ever.
  const { balls = [] } = run.particles.frames[0] ?? {};
  for (let at = 0; at < balls.length; at += 4) whole.add(balls.subarray(at, at + 3), balls[at + 3]);
  // Free solids are part of the action, and the others are all of it where nothing else moves.
  for (const { corners } of run.solids.filter((solid) => whole.isEmpty || !solid.isGround))
    corners.forEach((corner) => whole.add(corner));
  if (whole.isEmpty) encloseGround(run.relief, whole);
  if (whole.isEmpty) whole.join(motion.enclose(run.bodies));
  return { follow: "", offset: whole.center, radius: whole.radius || 1 };
}

function encloseGround({ patches, side, heights }, bounds) {
  patches.forEach(({ terrain: { corner, cells, cell } }, patch) => {
    const height = heights[patch * side * side];
    bounds.add([...corner, height]);
    bounds.add([...add(corner, scaled(cells, cell)), height]);
  });
}

function middleOf(motion, bodies) {
  const sum = bodies.reduce((sum, body) => add(sum, motion.origin(body)), [0, 0, 0]);
  return scaled(sum, 1 / Math.max(bodies.length, 1));
}

class Camera {
  constructor(run, motion) {
    this.run = run;
    this.motion = motion;
    this.action = findAction(run, motion);
    this.reset();
  }

  reset() {
    this.yaw = -60;
    this.pitch = 26;
    this.distance = (0.9 * this.action.radius) / Math.tan(HALF_FIELD_OF_VIEW);
    this.follow(this.action.follow);
    this.offset = this.action.offset;
  }

  /** A body's name, `ALL`, or anything else to stay where it is. */
  follow(name) {
    const target = this.followed ? this.target : [0, 0, 0];
    const named = this.run.bodies.filter((body) => name && body.name === name);
    this.followed = name === ALL ? this.motion.moving : named;
    this.name = this.followed.length ? name : "";
    /** Of the target, from what it follows. */
    this.offset = this.name ? [0, 0, 0] : target;
  }

  get target() {
    return add(middleOf(this.motion, this.followed), this.offset);
  }

  orbit(yaw, pitch) {
    this.yaw = (this.yaw + yaw) % 360;
    this.pitch = clamp(this.pitch + pitch, -90, 90);
  }

  /** By shares of the view's height. */
  pan(rightward, upward) {
    const { right, up } = viewAxes(this.yaw, this.pitch);
    const height = 2 * this.distance * Math.tan(HALF_FIELD_OF_VIEW);
    this.offset = add(
      this.offset,
      scaled(add(scaled(right, rightward), scaled(up, upward)), height),
    );
  }

  zoom(factor) {
    this.distance = clamp(this.distance * factor, 1e-4, 1e8);
  }

  /** Its axes, and the matrix for points measured from its target. It sees to infinity. */
  eye(aspect) {
    const axes = viewAxes(this.yaw, this.pitch);
    // A tall window sees as far to the sides as a square one.
    const focal = Math.min(aspect, 1) / Math.tan(HALF_FIELD_OF_VIEW);
    const [forward, near] = [scaled(axes.back, -1), this.distance / 50];
    const matrix = fromRows(
      [...scaled(axes.right, focal / aspect), 0],
      [...scaled(axes.up, focal), 0],
      [...forward, this.distance - 2 * near],
      [...forward, this.distance],
    );
    return { ...axes, matrix };
  }
}

function steerByPointer(canvas, camera, changed) {
  const DEGREES_PER_PIXEL = 0.35;
  const pointers = new Map();
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, [event.clientX, event.clientY]);
  };
  canvas.onlostpointercapture = (event) => pointers.delete(event.pointerId);
  canvas.onpointermove = (event) => {
    const [before, now] = [pointers.get(event.pointerId), [event.clientX, event.clientY]];
    if (!before) return;
    const other = [...pointers.values()].find((pointer) => pointer !== before);
    const [dx, dy] = add(now, scaled(before, -1));
    pointers.set(event.pointerId, now);
    if (other) {
      const spread = (from) => Math.hypot(from[0] - other[0], from[1] - other[1]) + 1;
      camera.zoom(spread(before) / spread(now));
    }
    if (other || event.shiftKey || event.buttons > 1) {
      camera.pan(...scaled([-dx, dy], 1 / pointers.size / canvas.clientHeight));
    } else {
      camera.orbit(-dx * DEGREES_PER_PIXEL, dy * DEGREES_PER_PIXEL);
    }
    changed();
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    camera.zoom(wheelFactor(event));
    changed();
  };
  canvas.oncontextmenu = (event) => event.preventDefault();
}

/** Above 1 to zoom out. */
function wheelFactor(event) {
  const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
  return Math.exp(clamp(pixels, -300, 300) / 600);
}
