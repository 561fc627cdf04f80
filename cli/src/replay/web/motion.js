// The run's state at any time, between its frames.

class BodyMotion {
  constructor(run) {
    this.run = run;
    this.moving = run.bodies.filter((body) => body.moves);
    /** A position and a quaternion for every body. */
    this.poses = Float32Array.from(run.bodies.flatMap((body) => body.start));
  }

  seek(time) {
    const { times, frames } = this.run.poses;
    if (!frames.length) return;
    const [first, second, share] = bracket(times, time);
    const [a, b] = [frames[first], frames[second]];
    this.moving.forEach((body, index) => {
      const [from, pose] = [index * 7, this.pose(body)];
      let alignment = 0;
      for (let part = 3; part < 7; part++) alignment += a[from + part] * b[from + part];
      for (let part = 0; part < 7; part++) {
        const sign = part >= 3 && alignment < 0 ? -1 : 1;
        pose[part] = a[from + part] * (1 - share) + sign * b[from + part] * share;
      }
      const length = Math.hypot(pose[3], pose[4], pose[5], pose[6]);
      for (let part = 3; part < 7; part++) pose[part] /= length;
    });
  }

  pose(body) {
    return this.poses.subarray(body.number * 7, body.number * 7 + 7);
  }

  origin(body) {
    return [...this.pose(body).subarray(0, 3)];
  }

  /** The bounds of the shapes of `bodies` as they now stand. */
  enclose(bodies) {
    const bounds = new Bounds();
    for (const body of bodies) {
      const [origin, orientation] = [this.origin(body), [...this.pose(body).subarray(3)]];
      if (!body.shapes.length) bounds.add(origin);
      for (const shape of body.shapes) {
        const { low, high, isEmpty } = this.run.meshes[shape.mesh].bounds;
        for (let corner = 0; corner < 8 && !isEmpty; corner++) {
          const point = shape.scale.map(
            (by, axis) => by * ((corner >> axis) & 1 ? high : low)[axis],
          );
          const inBody = add(shape.position, turn(shape.orientation, point));
          bounds.add(add(origin, turn(orientation, inBody)));
        }
      }
    }
    return bounds;
  }
}

/** Fills `out` with each particle's centre, radius and a number from 0 to 1; returns how many. */
function particlesAt({ times, frames }, time, out) {
  if (!frames.length) return 0;
  const [first, second, share] = bracket(times, time);
  const [a, b] = [frames[first], frames[second]];
  // Those that come or go between two frames do so half-way.
  const shown = share < 0.5 ? a : b;
  shown.ids.forEach((id, index) => {
    for (let part = 0; part < 4; part++) out[index * 5 + part] = shown.balls[index * 4 + part];
    out[index * 5 + 4] = (id * 0.6180339887) % 1;
  });
  for (let index = 0; share > 0 && index < b.ids.length; index++) {
    const same = b.earlier[index];
    for (let part = 0; same >= 0 && part < 4; part++) {
      const value = a.balls[same * 4 + part] * (1 - share) + b.balls[index * 4 + part] * share;
      out[(shown === a ? same : index) * 5 + part] = value;
    }
  }
  return shown.ids.length;
}

/**
 * One field's value at every sample of the ground or of the solids.
 * Whole changes add and subtract exactly.
 */
class FieldMotion {
  constructor(field, samples) {
    this.field = field;
    this.quanta = new Int32Array(samples);
    this.values = new Float32Array(samples);
    /** How many frames `quanta` holds. `values` also holds a share of the next. */
    this.applied = 0;
    this.extremes = this.findExtremes();
  }

  /** What one of `values` stands for. */
  expand(value) {
    const { knee } = this.field;
    return knee ? knee * Math.sinh(value) : value;
  }

  findExtremes() {
    const quanta = new Int32Array(this.quanta.length);
    let [low, high] = [0, 0];
    for (const { samples, changes } of this.field.frames) {
      samples.forEach((sample, index) => {
        quanta[sample] += changes[index];
        low = Math.min(low, quanta[sample]);
        high = Math.max(high, quanta[sample]);
      });
    }
    return [low, high].map((quanta) => this.expand(quanta * this.field.quantum));
  }

  /** Returns the first and the last sample that may have changed. */
  seek(time) {
    const { times, frames, quantum } = this.field;
    const dirty = [Infinity, -1];
    if (time === this.time) return dirty;
    this.time = time;
    const apply = (frame, whole, share) => {
      const { samples, changes } = frames[frame] ?? {};
      if (!samples?.length) return;
      samples.forEach((sample, index) => {
        this.quanta[sample] += whole * changes[index];
        this.values[sample] = (this.quanta[sample] + share * changes[index]) * quantum;
      });
      dirty[0] = Math.min(dirty[0], samples[0]);
      dirty[1] = Math.max(dirty[1], samples.at(-1));
    };
    const [first, , share] = bracket(times, time);
    apply(this.applied, 0, 0);
    while (this.applied <= first) apply(this.applied++, 1, 0);
    while (this.applied > first + 1) apply(--this.applied, -1, 0);
    apply(this.applied, 0, share);
    return dirty;
  }
}
