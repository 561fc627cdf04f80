// Draws each solid as the six faces of a box of its particles. A cut-away shrinks the box.

const SOLID_VERTEX = `
layout(location = 0) in vec4 aPoint; // Where it is, and its value.
layout(location = 1) in vec3 aNormal;
out vec3 vPoint, vNormal;
out float vValue;

void main() {
  vPoint = aPoint.xyz - uTarget;
  vNormal = aNormal;
  vValue = aPoint.w;
  gl_Position = uMatrix * vec4(vPoint, 1);
}`;

const SOLID_FRAGMENT = `${PALETTE_GLSL}
in vec3 vPoint, vNormal;
in float vValue;

void main() {
  vec3 normal = normalize(vNormal);
  vec4 lit = shade(painted(vValue) * gridded(vPoint, normal), vPoint, normal, 0.0);
  // A section is there to be read against the legend, so shadow only tints it.
  float upright = 1.0 - smoothstep(0.1, 0.5, abs(normal.z));
  pixel = mix(lit, vec4(painted(vValue), 1) * lit.a, 0.7 * upright);
}`;

/** The solids' particles at any time, and the plane that cuts them. */
class SolidMotion {
  /** `null`, or the section's direction, "x" or "y", and its coordinate across that. */
  cut = null;

  constructor(run) {
    Object.assign(this, { run, solids: run.solids, starts: run.starts });
    this.channels = run.channels.map((channel) => new FieldMotion(channel, run.starts.length / 3));
  }

  /** Across a section `along` an axis of the first solid. */
  normal(along) {
    return this.solids[0].axes[along === "x" ? 1 : 0];
  }

  /** The least and the greatest coordinate that a section can have, and the most telling one. */
  reach(along) {
    const normal = this.normal(along);
    const ends = this.solids.flatMap((solid) => solid.corners.map((it) => dot(it, normal)));
    const [low, high] = [Math.min(...ends), Math.max(...ends)];
    return { low, high, best: this.middleOfRut(normal) ?? (low + high) / 2 };
  }

  /** The coordinate along `normal` of the rut with the most deep soil in it at the end, if any. */
  middleOfRut(normal) {
    const sinking = this.channels[2];
    const { time } = sinking;
    sinking.seek(Infinity);
    const deep = sinking.values.reduce((a, b) => Math.min(a, b), 0) / 2;
    const places = [];
    sinking.values.forEach((change, at) => {
      if (change < deep) places.push(dot(this.starts.subarray(at * 3, at * 3 + 3), normal));
    });
    sinking.seek(time ?? 0);
    const [xs] = this.solids[0].coordinates;
    const ruts = [];
    places
      .sort((a, b) => a - b)
      .forEach((place, at) => {
        if (!at || place - places[at - 1] > 2.5 * (xs[1] - xs[0])) ruts.push([]);
        ruts.at(-1).push(place);
      });
    const largest = ruts.reduce((a, b) => (b.length > a.length ? b : a), []);
    return largest[largest.length >> 1];
  }

  /** The cut as a plane whose normal points at the viewer, and at what is removed. */
  plane(back) {
    if (!this.cut) return [0, 0, 0, 1];
    const normal = this.normal(this.cut.along);
    return scaled([...normal, this.cut.at], dot(normal, back) < 0 ? -1 : 1);
  }

  /** Along each axis, the first and the last particle that `plane` leaves; `null` if none. */
  box({ position, axes, coordinates }, plane) {
    const box = coordinates.map((along) => [0, along.length - 1]);
    if (!this.cut) return box;
    const leans = axes.map((axis) => dot(axis, plane));
    const axis = leans.map(Math.abs).indexOf(Math.max(...leans.map(Math.abs)));
    const [along, at] = [coordinates[axis], (plane[3] - dot(position, plane)) / leans[axis]];
    const [first, second, share] = bracket(along, at);
    box[axis][leans[axis] > 0 ? 1 : 0] = share < 0.5 ? first : second;
    return box[axis][0] < box[axis][1] ? box : null;
  }
}

class SolidLayer {
  constructor(gl, motion) {
    Object.assign(this, { gl, motion });
    this.programs = programs(gl, SOLID_VERTEX, SOLID_FRAGMENT);
    this.palette = new Palette(gl);
    this.array = vertexArray(gl);
    this.buffer = attributes(gl, new Float32Array(7), 0, [4, 3]);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  }

  /** Finds the particle of each vertex, and the triangles, for a box of each solid. */
  weave(boxes) {
    const [{ gl }, particles, corners] = [this, [], []];
    this.motion.solids.forEach(({ first, coordinates: [xs, , zs] }, number) => {
      const [box, strides] = [boxes[number], [zs.length, zs.length * xs.length, 1]];
      for (let face = 0; box && face < 6; face++) {
        const [axis, end] = [face >> 1, face & 1];
        // In this order, the triangles wind anticlockwise from outside.
        const [u, v] = [(axis + 2 - end) % 3, (axis + 1 + end) % 3];
        const corner = first + box[axis][end] * strides[axis];
        const width = box[u][1] - box[u][0] + 1;
        for (let j = box[v][0]; j <= box[v][1]; j++) {
          for (let i = box[u][0]; i <= box[u][1]; i++) {
            const at = particles.length;
            particles.push(corner + i * strides[u] + j * strides[v]);
            if (i < box[u][1] && j < box[v][1])
              corners.push(at, at + 1, at + width + 1, at, at + width + 1, at + width);
          }
        }
      }
    });
    this.particles = Uint32Array.from(particles);
    this.corners = Uint32Array.from(corners);
    this.vertices = new Float32Array(particles.length * 7);
    gl.bindVertexArray(this.array);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, this.corners, gl.DYNAMIC_DRAW);
  }

  update({ time, colouring, plane }) {
    const { gl, motion } = this;
    this.palette.load(colouring);
    const boxes = motion.solids.map((solid) => motion.box(solid, plane));
    const [shape, state] = [JSON.stringify(boxes), `${time} ${colouring.name}`];
    if (shape !== this.shape) this.weave(boxes);
    else if (state === this.state) return;
    Object.assign(this, { shape, state });
    this.place(time, colouring.channel);
    this.findNormals();
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffer);
    gl.bufferData(gl.ARRAY_BUFFER, this.vertices, gl.DYNAMIC_DRAW);
  }

  /** A vertex's value is that of `channel`, or else its height. */
  place(time, channel) {
    const [{ particles, vertices }, { channels, starts }] = [this, this.motion];
    const shifts = channels.slice(0, 3);
    for (const it of channel ? [...shifts, channel] : shifts) it.seek(time);
    vertices.fill(0);
    particles.forEach((particle, vertex) => {
      for (let axis = 0; axis < 3; axis++)
        vertices[vertex * 7 + axis] = starts[particle * 3 + axis] + shifts[axis].values[particle];
      vertices[vertex * 7 + 3] = channel
        ? channel.expand(channel.values[particle])
        : vertices[vertex * 7 + 2];
    });
  }

  findNormals() {
    const { corners, vertices } = this;
    for (let at = 0; at < corners.length; at += 3) {
      const a = corners[at] * 7;
      const b = corners[at + 1] * 7;
      const c = corners[at + 2] * 7;
      for (let axis = 0; axis < 3; axis++) {
        const u = (axis + 1) % 3;
        const v = (axis + 2) % 3;
        const area =
          (vertices[b + u] - vertices[a + u]) * (vertices[c + v] - vertices[a + v]) -
          (vertices[b + v] - vertices[a + v]) * (vertices[c + u] - vertices[a + u]);
        vertices[a + 4 + axis] += area;
        vertices[b + 4 + axis] += area;
        vertices[c + 4 + axis] += area;
      }
    }
  }

  draw(pass, uniforms) {
    const { gl } = this;
    this.programs[pass].use({ ...uniforms, ...this.palette.uniforms });
    gl.bindVertexArray(this.array);
    gl.drawElements(gl.TRIANGLES, this.corners.length, gl.UNSIGNED_INT, 0);
  }
}
