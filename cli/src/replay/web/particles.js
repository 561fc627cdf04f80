// Draws each particle as a square that faces the viewer, and is shaded and sunk into a sphere.

const PARTICLE_VERTEX = `
layout(location = 0) in vec2 aCorner;
layout(location = 1) in vec4 aBall;
layout(location = 2) in float aShade;
uniform vec3 uRight, uUp;
out vec2 vCorner;
flat out vec4 vBall;
flat out float vShade;

void main() {
  vCorner = aCorner;
  vBall = vec4(aBall.xyz - uTarget, aBall.w);
  vShade = aShade;
  gl_Position = uMatrix * vec4(vBall.xyz + aBall.w * (aCorner.x * uRight + aCorner.y * uUp), 1);
}`;

const PARTICLE_FRAGMENT = `
in vec2 vCorner;
flat in vec4 vBall;
flat in float vShade;
uniform vec3 uRight, uUp;

void main() {
  float bulge = 1.0 - dot(vCorner, vCorner);
  if (bulge < 0.0) discard;
  vec3 normal = vCorner.x * uRight + vCorner.y * uUp + sqrt(bulge) * cross(uRight, uUp);
  vec3 point = vBall.xyz + vBall.w * normal;
  vec4 seen = uMatrix * vec4(point, 1);
  gl_FragDepth = 0.5 + 0.5 * seen.z / seen.w;
#ifndef DEPTH_ONLY
  pixel = shade(mix(vec3(0.52, 0.39, 0.27), vec3(0.70, 0.56, 0.40), vShade), point, normal, 0.03);
#endif
}`;

class ParticleLayer {
  constructor(gl, particles) {
    Object.assign(this, { gl, particles });
    this.programs = programs(gl, PARTICLE_VERTEX, PARTICLE_FRAGMENT, PARTICLE_FRAGMENT);
    const most = Math.max(0, ...particles.frames.map((frame) => frame.ids.length));
    this.instances = new Float32Array(most * 5);
    this.array = vertexArray(gl);
    attributes(gl, Float32Array.of(-1, -1, 1, -1, -1, 1, 1, 1), 0, [2]);
    this.buffer = attributes(gl, this.instances, 1, [4, 1], { perInstance: true });
  }

  update({ time }) {
    const { gl } = this;
    this.count = particlesAt(this.particles, time, this.instances);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffer);
    gl.bufferSubData(gl.ARRAY_BUFFER, 0, this.instances.subarray(0, this.count * 5));
  }

  draw(pass, uniforms) {
    const { gl } = this;
    this.programs[pass].use(uniforms);
    gl.bindVertexArray(this.array);
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, this.count);
  }
}
