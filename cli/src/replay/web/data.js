// Reads the page's sections. Each reader mirrors a writer in the folder above.

class Reader {
  constructor(buffer) {
    this.bytes = new Uint8Array(buffer);
    this.view = new DataView(buffer);
    this.at = 0;
  }

  // Bitwise operators would cut numbers to 32 bits.
  count() {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = this.view.getUint8(this.at++);
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  integer() {
    const value = this.count();
    return value % 2 ? -(value + 1) / 2 : value / 2;
  }

  integers(count) {
    const values = new Float64Array(count);
    for (let index = 0; index < count; index++) values[index] = this.integer();
    return values;
  }

  differences(count) {
    return accumulate(this.integers(count));
  }

  secondDifferences(count) {
    return accumulate(this.differences(count));
  }

  singles(count) {
    return this.list(() => this.view.getFloat32((this.at += 4) - 4, true), count);
  }

  double() {
    return this.view.getFloat64((this.at += 8) - 8, true);
  }

  list(readItem, length = this.count()) {
    return Array.from({ length }, readItem);
  }
}

function accumulate(values) {
  for (let index = 1; index < values.length; index++) values[index] += values[index - 1];
  return values;
}

async function openSection(name) {
  const text = atob(byId(`data-${name}`).textContent);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Reader(await new Response(stream).arrayBuffer());
}

function readMesh(reader) {
  const [marking, count] = [reader.count(), reader.count()];
  const vertices = new Float32Array(count * 3);
  for (let axis = 0; axis < 3; axis++) {
    const [low, spacing] = reader.singles(2);
    reader.differences(count).forEach((steps, index) => {
      vertices[index * 3 + axis] = low + steps * spacing;
    });
  }
  const bounds = new Bounds();
  for (let at = 0; at < vertices.length; at += 3) bounds.add(vertices.subarray(at, at + 3));
  return {
    marking,
    vertices,
    bounds,
    corners: Uint32Array.from(reader.differences(reader.count())),
  };
}

function readShapes(reader, header) {
  const readShape = () => ({
    mesh: reader.count(),
    position: reader.singles(3),
    orientation: reader.singles(4),
    scale: reader.singles(3),
  });
  const bodies = header.bodies.map((body, number) => ({
    ...body,
    number,
    start: reader.singles(7),
    shapes: reader.list(readShape),
  }));
  return { bodies, meshes: reader.list(() => readMesh(reader)) };
}

/** Each frame has a position and a quaternion for each of `bodies` moving bodies. */
function readPoses(reader, bodies) {
  const times = reader.list(() => reader.double());
  const frames = times.map(() => new Float32Array(bodies * 7));
  for (let part = 0; part < 7; part++) {
    const quantum = reader.double();
    for (let body = 0; body < bodies; body++) {
      reader.secondDifferences(times.length).forEach((quanta, frame) => {
        frames[frame][body * 7 + part] = quanta * quantum;
      });
    }
  }
  return { times, frames };
}

/** `balls` are centres and radii. `earlier` is each one's place in the frame before, or -1. */
function readParticles(reader) {
  const quantum = reader.double();
  const times = [];
  let last = { ids: [], quanta: [] };
  const frames = reader.list(() => {
    times.push(reader.double());
    const ids = Uint32Array.from(reader.differences(reader.count()));
    const earlier = new Int32Array(ids.length);
    for (let index = 0, at = 0; index < ids.length; index++) {
      while (last.ids[at] < ids[index]) at++;
      earlier[index] = last.ids[at] === ids[index] ? at : -1;
    }
    const [quanta, balls] = [new Float64Array(ids.length * 4), new Float32Array(ids.length * 4)];
    for (let part = 0; part < 4; part++) {
      for (let index = 0, at = part; index < ids.length; index++, at += 4) {
        const same = earlier[index];
        const reference = same >= 0 ? last.quanta[same * 4 + part] : index ? quanta[at - 4] : 0;
        quanta[at] = reference + reader.integer();
        balls[at] = quanta[at] * quantum;
      }
    }
    last = { ids, quanta };
    return { ids, earlier, balls };
  });
  return { times, frames };
}

/** `heights` has a row of `side` by `side` samples for each patch. */
function readRelief(reader) {
  const quads = reader.count();
  const side = quads + 3;
  const [patches, rows] = [[], []];
  reader.list(() => {
    const [x, y, cell, depth] = reader.singles(4);
    const terrain = { corner: [x, y], cell, depth, cells: [reader.count(), reader.count()] };
    reader.list(() => {
      patches.push({ terrain, first: [reader.count(), reader.count()], stride: reader.count() });
      const [low, quantum] = [reader.double(), reader.double()];
      rows.push(reader.secondDifferences(side * side).map((quanta) => low + quanta * quantum));
    });
  });
  const heights = new Float32Array(rows.length * side * side);
  rows.forEach((row, patch) => heights.set(row, patch * side * side));
  return { quads, side, patches, heights };
}

/** For each field and frame, the samples that changed and by how many quanta. */
function readChanges(reader, header) {
  const fields = header.fields.map((field) => ({ ...field, frames: [] }));
  const times = reader.list(() => {
    const time = reader.double();
    for (const field of fields) {
      const samples = Uint32Array.from(reader.differences(reader.count()));
      field.frames.push({ samples, changes: Int32Array.from(reader.integers(samples.length)) });
    }
    return time;
  });
  return fields.map((field) => ({ ...field, times }));
}

/** `starts` has the first position of every solid's particles: z fastest, then x, then y. */
function readLattices(reader) {
  const starts = [];
  const solids = reader.list(() => {
    const [position, orientation] = [reader.singles(3), reader.singles(4)];
    const isGround = reader.count() > 0;
    const axes = [0, 1, 2].map((axis) =>
      turn(
        orientation,
        [0, 1, 2].map((other) => Number(other === axis)),
      ),
    );
    const coordinates = axes.map(() => reader.singles(reader.count()));
    const [[xs, ys, zs], quantum, first] = [coordinates, reader.double(), starts.length / 3];
    const inWorld = (x, y, z) =>
      position.map((part, at) => part + x * axes[0][at] + y * axes[1][at] + z * axes[2][at]);
    const rises = reader.secondDifferences(xs.length * ys.length).map((it) => it * quantum);
    rises.forEach((rise, column) => {
      const [x, y] = [xs[column % xs.length], ys[Math.floor(column / xs.length)]];
      for (const z of zs) starts.push(...inWorld(x, y, z + rise));
    });
    const half = [xs.at(-1), ys.at(-1)];
    const furthest = (pick) => rises.reduce((a, b) => pick(a, b));
    const ends = [zs[0] + furthest(Math.min), furthest(Math.max)];
    const corners = Array.from({ length: 8 }, (_, corner) =>
      inWorld(corner & 1 ? half[0] : -half[0], corner & 2 ? half[1] : -half[1], ends[corner >> 2]),
    );
    return { position, axes, isGround, coordinates, first, half, base: ends[0], corners };
  });
  return { solids, starts: Float32Array.from(starts) };
}

/** As `readChanges`, for the numbers of the solids' particles. */
function readSolids(reader, header) {
  const channels = header.channels.map((channel) => ({ ...channel, frames: [] }));
  const times = reader.list(() => {
    const [time, samples] = [reader.double(), Uint32Array.from(reader.differences(reader.count()))];
    for (const { frames } of channels)
      frames.push({ samples, changes: new Int32Array(reader.integers(samples.length)) });
    return time;
  });
  return channels.map((channel) => ({ ...channel, times }));
}

function readTraces(reader, header) {
  const [step, rowsPerBin] = [reader.double(), reader.count()];
  const signals = header.signals.map((signal) => {
    const [low, quantum, count] = [reader.double(), reader.double(), reader.count()];
    const times = reader.differences(count).map((steps) => Math.min(steps * step, header.duration));
    const values = reader.differences(count).map((quanta) => low + quanta * quantum);
    return { ...signal, quantum, times, values };
  });
  return { step, rowsPerBin, signals };
}

async function readRun() {
  const header = JSON.parse(new TextDecoder().decode((await openSection("header")).bytes));
  const moving = header.bodies.filter((body) => body.moves).length;
  return {
    ...header,
    ...readShapes(await openSection("shapes"), header),
    ...readTraces(await openSection("traces"), header),
    poses: readPoses(await openSection("poses"), moving),
    particles: readParticles(await openSection("particles")),
    relief: readRelief(await openSection("relief")),
    fields: readChanges(await openSection("changes"), header),
    ...readLattices(await openSection("lattices")),
    channels: readSolids(await openSection("solids"), header),
  };
}
