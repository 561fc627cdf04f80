// Draws all terrains' patches as instances of one grid, which reads its heights from textures.
//
// A ring of vertices hangs down around each patch. It hides the cracks between patches of
// different strides, and at a terrain's edge it is the wall down to the bedrock.

const GROUND_VERTEX = `
layout(location = 0) in vec2 aPoint;
layout(location = 1) in vec3 aPatch;   // Its first cell, and its stride.
layout(location = 2) in vec4 aTerrain; // Its corner, its cell and its depth.
layout(location = 3) in vec2 aCells;
uniform sampler2D uRelief, uChange, uField;
uniform float uQuads, uShowsHeight;
uniform vec4 uCut; // What lies beyond this plane is cut away.
out vec3 vPoint, vNormal;
out float vValue, vWall, vCell, vDrop;

float read(sampler2D samples, vec2 point) {
  return texelFetch(samples, ivec2(dot(point + 1.0, vec2(1, uQuads + 3.0)), gl_InstanceID), 0).r;
}

float height(vec2 point) {
  return read(uRelief, point) + read(uChange, point);
}

void main() {
  vec2 point = clamp(aPoint, 0.0, uQuads), cell = aPatch.xy + point * aPatch.z;
  vec2 isFirst = step(cell, vec2(0)), isLast = step(aCells - 1.0, cell) * (1.0 - isFirst);
  // The outermost centres move out to the terrain's edge.
  vec2 place = mix(cell + 0.5, isLast * aCells, isFirst + isLast);
  vec2 outward = aPoint - point;
  float top = height(point), spacing = aPatch.z * aTerrain.z;
  vWall = min(dot(max(-outward, 0.0), isFirst) + dot(max(outward, 0.0), isLast), 1.0);
  float bedrock = min(read(uRelief, point) - aTerrain.w, top);
  // A skirt that met the wall would show through it.
  bool hangs = outward != vec2(0) && isFirst + isLast == vec2(0);
  float z = vWall > 0.0 ? bedrock : hangs ? top - 2.0 * spacing : top;
  vPoint = vec3(aTerrain.xy + place * aTerrain.z, z);
  // What is cut away folds onto the plane: the nearest points top a wall, the rest foot it.
  float beyond = dot(vPoint, uCut.xyz) - uCut.w;
  if (beyond > 1.42 * spacing) {
    vPoint.z = bedrock;
    vWall = 1.0;
  }
  if (beyond > 0.0) vPoint -= uCut.xyz * (dot(vPoint, uCut.xyz) - uCut.w);
  vDrop = read(uRelief, point) - vPoint.z;
  vPoint -= uTarget;
  vCell = aTerrain.z;
  gl_Position = uMatrix * vec4(vPoint, 1);
#ifndef DEPTH_ONLY
  vec2 x = vec2(1, 0), y = vec2(0, 1);
  vec2 fall = vec2(height(point - x) - height(point + x), height(point - y) - height(point + y));
  vNormal = normalize(vec3(fall * (1.0 + isFirst + isLast), 2.0 * spacing));
  vValue = mix(read(uField, point), top, uShowsHeight);
#endif
}`;

/** The most solids that leave holes in the terrains. */
const MAX_HOLES = 32;

const HOLES_GLSL = `
// For each solid that is ground, the rows of a matrix to its own axes, and then its half sizes
// along x and y, the least z of its base, and its depth.
uniform vec4 uHoles[${4 * MAX_HOLES}];
uniform float uHoleCount;
in vec3 vPoint, vNormal;
in float vValue, vWall, vCell, vDrop;

// The terrain overlaps a solid a little, to hide the top of its walls. A bank that runs to a solid
// at another level stays for half a cell.
bool isInHole() {
  vec4 point = vec4(vPoint, 1);
  bool isBank = abs(normalize(cross(dFdx(vPoint), dFdy(vPoint))).z) < 0.7 && vWall == 0.0;
  for (int at = 0; at < 4 * int(uHoleCount); at += 4) {
    vec3 own = point * mat3x4(uHoles[at], uHoles[at + 1], uHoles[at + 2]);
    vec2 inset = uHoles[at + 3].xy - abs(own.xy);
    bool isBeneath = own.z < uHoles[at + 3].z - 1e-3 || (vWall > 0.0 && vDrop > uHoles[at + 3].w);
    if (min(inset.x, inset.y) > (isBank ? 0.5 : 0.15) * vCell && !isBeneath) return true;
  }
  return false;
}
`;

const GROUND_DEPTH_FRAGMENT = `${HOLES_GLSL}
void main() {
  if (isInHole()) discard;
}`;

const GROUND_FRAGMENT = `${PALETTE_GLSL}${HOLES_GLSL}
void main() {
  vec3 normal = normalize(vNormal), facet = normalize(cross(dFdx(vPoint), dFdy(vPoint)));
  vec3 colour = painted(vValue) * gridded(vPoint, normal);
  if (isInHole()) discard;
  if (vWall > 0.0) {
    colour = mix(vec3(0.60, 0.51, 0.40), vec3(0.45, 0.38, 0.31), vWall);
    normal = facet;
  }
  pixel = shade(colour, vPoint, normal, 0.0);
}`;

class GroundLayer {
  /** `fields` are `FieldMotion`s, of which the first is the change in height. */
  constructor(gl, relief, fields, solids) {
    Object.assign(this, { gl, relief, change: fields[0] });
    this.holes = solids.filter((solid) => solid.isGround).slice(0, MAX_HOLES);
    const { quads, side, patches, heights } = relief;
    this.programs = programs(gl, GROUND_VERTEX, GROUND_FRAGMENT, GROUND_DEPTH_FRAGMENT);
    const samples = () => texture(gl, gl.R32F, side * side, patches.length);
    this.textures = new Map(fields.map((field) => [field, samples()]));
    this.heights = samples();
    this.upload(this.heights, heights, [0, heights.length - 1]);
    for (const [field, made] of this.textures)
      this.upload(made, field.values, [0, heights.length - 1]);
    this.palette = new Palette(gl);

    const [points, corners] = [[], []];
    for (let at = 0; at < side * side; at++) {
      const [x, y] = [(at % side) - 1, Math.floor(at / side) - 1];
      points.push(x, y);
      if (x <= quads && y <= quads)
        corners.push(at, at + 1, at + side + 1, at, at + side + 1, at + side);
    }
    const instances = patches.flatMap(
      ({ first, stride, terrain: { corner, cell, depth, cells } }) =>
        [first, stride, corner, cell, depth, cells].flat(),
    );
    this.array = vertexArray(gl);
    attributes(gl, Float32Array.from(points), 0, [2]);
    attributes(gl, Float32Array.from(instances), 1, [3, 4, 2], { perInstance: true });
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, Uint16Array.from(corners), gl.STATIC_DRAW);
    this.corners = corners.length;
  }

  /** Sends the rows that hold the samples from `first` to `last`. */
  upload(target, values, [first, last]) {
    if (first > last) return;
    const [{ gl }, width] = [this, this.relief.side ** 2];
    const row = Math.floor(first / width);
    const rows = Math.floor(last / width) + 1 - row;
    gl.bindTexture(gl.TEXTURE_2D, target);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, row, width, rows, gl.RED, gl.FLOAT, values, row * width);
  }

  update({ time, colouring: chosen, plane }) {
    const colouring = chosen.ofTerrains ?? chosen;
    for (const field of new Set([this.change, colouring.field ?? this.change])) {
      this.upload(this.textures.get(field), field.values, field.seek(time));
    }
    this.palette.load(colouring);
    // A solid is cut at its nearest particles, and that face must stay in front of the wall.
    const [xs] = this.holes[0]?.coordinates ?? [[0, 0]];
    const setback = dot(plane, plane) * 0.6 * (xs[1] - xs[0]);
    this.plane = [...plane.slice(0, 3), plane[3] - setback];
    this.colouring = colouring;
  }

  draw(pass, uniforms) {
    const { gl, relief, colouring } = this;
    const holes = new Float32Array(16 * MAX_HOLES);
    this.holes.forEach(({ position, axes, half, base, coordinates }, hole) => {
      const target = add(uniforms.uTarget, scaled(position, -1));
      const rows = axes.flatMap((axis) => [...axis, dot(axis, target)]);
      holes.set([...rows, ...half, base, -coordinates[2][0]], 16 * hole);
    });
    this.programs[pass].use({
      ...uniforms,
      uRelief: this.heights,
      uChange: this.textures.get(this.change),
      uField: this.textures.get(colouring.field ?? this.change),
      uShowsHeight: Number(!colouring.field),
      ...this.palette.uniforms,
      uHoles: holes,
      uHoleCount: this.holes.length,
      uCut: this.plane,
      uQuads: relief.quads,
    });
    gl.bindVertexArray(this.array);
    gl.drawElementsInstanced(
      gl.TRIANGLES,
      this.corners,
      gl.UNSIGNED_SHORT,
      0,
      relief.patches.length,
    );
  }
}
