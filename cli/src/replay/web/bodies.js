// Draws the bodies' shapes, as instances of a few meshes.

const BODY_VERTEX = `
layout(location = 0) in vec3 aVertex;
layout(location = 1) in vec3 aNormal;
layout(location = 2) in vec3 aPosition;
layout(location = 3) in vec4 aOrientation;
layout(location = 4) in vec3 aScale;
layout(location = 5) in vec3 aColour;
layout(location = 6) in vec2 aStyle; // Its mesh's marking, and whether it is static.
layout(location = 7) in vec3 aBodyPosition;
layout(location = 8) in vec4 aBodyOrientation;
out vec3 vPoint, vNormal, vLocal;
flat out vec3 vColour;
flat out vec2 vStyle;

vec3 turn(vec4 wxyz, vec3 vector) {
  return vector + 2.0 * cross(wxyz.yzw, cross(wxyz.yzw, vector) + wxyz.x * vector);
}

void main() {
  vec3 inBody = aPosition + turn(aOrientation, aVertex * aScale);
  vPoint = (aBodyPosition - uTarget) + turn(aBodyOrientation, inBody);
  vNormal = turn(aBodyOrientation, turn(aOrientation, normalize(aNormal / aScale)));
  vLocal = aVertex;
  vColour = aColour;
  vStyle = aStyle;
  gl_Position = uMatrix * vec4(vPoint, 1);
}`;

const BODY_FRAGMENT = `
in vec3 vPoint, vNormal, vLocal;
flat in vec3 vColour;
flat in vec2 vStyle;
const float EDGES = 1.0, SECTORS = 2.0;

void main() {
  vec3 normal = normalize(gl_FrontFacing ? vNormal : -vNormal);
  vec3 width = fwidth(vLocal) + 1e-9;
  // A unit box's edges, in pixels. The axis across a face does not vary, and is left out.
  vec3 isAcross = step(0.49999, abs(vLocal)) * step(width, vec3(1e-5));
  vec3 toEdge = (0.5 - abs(vLocal)) / width + 9.0 * isAcross;
  float edge = 1.0 - smoothstep(0.4, 1.5, min(min(toEdge.x, toEdge.y), toEdge.z));
  vec2 side = clamp(vLocal.xz / width.xz, -1.0, 1.0);
  float sector = 0.5 + 0.5 * side.x * side.y;
  float marked = vStyle.x == EDGES ? 0.3 * edge : vStyle.x == SECTORS ? 0.2 * sector : 0.0;
  vec3 colour = vColour * (1.0 - marked) * mix(1.0, gridded(vPoint, normal), vStyle.y);
  pixel = shade(colour, vPoint, normal, 0.25 * (1.0 - vStyle.y));
}`;

const PAINTS = ["#f2b01e", "#e8902a", "#f5c95c", "#d9a026"];
const ROUND = ["#565d68", "#69717d"];
const LINKS = ["#454a52", "#5b616b"];
const TOOL = "#7f93a8";
const STATIC = "#b4b9bf";

/** Machines are yellow, with dark wheels and links and steel tools. Neighbours differ in shade. */
function bodyColour(body, meshes) {
  const SECTORS = 2;
  if (!body.moves) return STATIC;
  if (body.isTool) return TOOL;
  const isWheel = ({ mesh, scale: [radius, length] }) =>
    meshes[mesh].marking === SECTORS && length !== radius && length < 2.5 * radius;
  const shades = !body.name ? LINKS : body.shapes.every(isWheel) ? ROUND : PAINTS;
  return shades[body.number % shades.length];
}

/** A point and a normal for each corner, smooth except across creases. */
function shadedCorners({ vertices, corners }) {
  const CREASE = Math.cos((30 * Math.PI) / 180);
  /** Beyond this many faces at a vertex, as in the middle of a disc, a corner is left flat. */
  const BUSIEST = 64;
  const point = (corner) => [...vertices.subarray(corners[corner] * 3, corners[corner] * 3 + 3)];
  const facesAt = Array.from({ length: vertices.length / 3 }, () => []);
  const normals = Array.from({ length: corners.length / 3 }, (_, face) => {
    const [a, b, c] = [0, 1, 2].map((corner) => point(face * 3 + corner));
    const area = cross(add(b, scaled(a, -1)), add(c, scaled(a, -1)));
    for (let corner = 0; corner < 3; corner++) facesAt[corners[face * 3 + corner]].push(face);
    return scaled(area, 1 / (Math.hypot(...area) || 1));
  });
  const shaded = new Float32Array(corners.length * 6);
  corners.forEach((vertex, corner) => {
    const own = normals[Math.floor(corner / 3)];
    const around =
      facesAt[vertex].length > BUSIEST ? [own] : facesAt[vertex].map((it) => normals[it]);
    const isSmooth = (other) => other[0] * own[0] + other[1] * own[1] + other[2] * own[2] > CREASE;
    // The two halves of a flat side count once.
    const isFirst = (it, index) =>
      !around.slice(0, index).some((b) => Math.hypot(...add(it, scaled(b, -1))) < 1e-3);
    const normal = around
      .filter((it, index) => isSmooth(it) && isFirst(it, index))
      .reduce(add, [0, 0, 1e-9]);
    shaded.set([...point(corner), ...normal], corner * 6);
  });
  return shaded;
}

class BodyLayer {
  constructor(gl, { bodies, meshes }, motion) {
    Object.assign(this, { gl, motion });
    this.programs = programs(gl, BODY_VERTEX, BODY_FRAGMENT);
    const users = meshes.map(() => ({ owners: [], instances: [] }));
    for (const body of bodies) {
      const colour = rgb(bodyColour(body, meshes));
      for (const { mesh, position, orientation, scale } of body.shapes) {
        const style = [meshes[mesh].marking, Number(!body.moves)];
        users[mesh].owners.push(body);
        users[mesh].instances.push(...position, ...orientation, ...scale, ...colour, ...style);
      }
    }
    this.batches = users.map(({ owners, instances }, mesh) => {
      const [array, poses] = [vertexArray(gl), new Float32Array(owners.length * 7)];
      attributes(gl, shadedCorners(meshes[mesh]), 0, [3, 3]);
      attributes(gl, Float32Array.from(instances), 2, [3, 4, 3, 3, 2], { perInstance: true });
      const buffer = attributes(gl, poses, 7, [3, 4], { perInstance: true });
      return { array, owners, poses, buffer, corners: meshes[mesh].corners.length };
    });
  }

  update() {
    const { gl } = this;
    for (const { owners, poses, buffer } of this.batches) {
      owners.forEach((body, index) => poses.set(this.motion.pose(body), index * 7));
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.bufferSubData(gl.ARRAY_BUFFER, 0, poses);
    }
  }

  draw(pass, uniforms) {
    const { gl } = this;
    this.programs[pass].use(uniforms);
    for (const { array, owners, corners } of this.batches) {
      gl.bindVertexArray(array);
      gl.drawArraysInstanced(gl.TRIANGLES, 0, corners, owners.length);
    }
  }
}
