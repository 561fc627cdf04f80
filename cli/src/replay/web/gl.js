// WebGL plumbing, and the light that all surfaces share.

/** Shaders work in points measured from the camera's target, where single precision is finest. */
const SHARED_GLSL = `
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DShadow;
uniform mat4 uMatrix;
uniform vec3 uTarget;
`;

const LIGHT_GLSL = `
uniform mat4 uSunMatrix;
uniform sampler2DShadow uShadow;
uniform vec3 uSun, uEye;
uniform float uShadowTexel;
uniform vec3 uGrid; // Where the target is within a square, and a square's width.
out vec4 pixel;

float sunlit(vec3 point, vec3 normal) {
  vec3 at = (uSunMatrix * vec4(point + (2.0 * normal + uSun) * uShadowTexel, 1)).xyz;
  float beyond = smoothstep(0.85, 1.0, max(max(abs(at.x), abs(at.y)), abs(at.z)));
  vec2 texel = 1.0 / vec2(textureSize(uShadow, 0));
  float lit = 0.0;
  for (int tap = 0; tap < 4; tap++) {
    vec2 offset = (vec2(tap & 1, tap >> 1) - 0.5) * 1.4 * texel;
    lit += texture(uShadow, at * 0.5 + 0.5 + vec3(offset, 0)) / 4.0;
  }
  return mix(lit, 1.0, beyond);
}

// Darkens lines of the world's x and y on what faces up, and fades them before they crowd.
float gridded(vec3 point, vec3 normal) {
  vec2 at = (point.xy + uGrid.xy) / uGrid.z, width = fwidth(at) + 1e-9;
  vec2 line = (1.0 - min(abs(fract(at + 0.5) - 0.5) / width, 1.0)) * max(1.0 - 6.0 * width, 0.0);
  return 1.0 - 0.11 * max(line.x, line.y) * smoothstep(0.3, 0.6, normal.z);
}

vec4 shade(vec3 colour, vec3 point, vec3 normal, float gloss) {
  vec3 toEye = normalize(uEye - point);
  float sun = max(dot(normal, uSun), 0.0) * sunlit(point, normal);
  vec3 sky = mix(vec3(0.17, 0.15, 0.13), vec3(0.30, 0.33, 0.39), normal.z * 0.5 + 0.5);
  vec3 light = sky + 0.14 * max(dot(normal, toEye), 0.0) + vec3(0.88, 0.83, 0.74) * sun;
  float glint = gloss * sun * pow(max(dot(normal, normalize(uSun + toEye)), 0.0), 40.0);
  vec3 lit = pow(pow(colour, vec3(2.2)) * light + glint, vec3(1.0 / 2.2));
  // Far things fade into the page's sky.
  float haze = 1.0 - exp(-0.04 * max(length(uEye - point) / length(uEye) - 1.5, 0.0));
  return vec4(min(lit, 1.0), 1) * (1.0 - haze);
}
`;

class Program {
  constructor(gl, vertex, fragment, defines = "") {
    this.gl = gl;
    this.program = gl.createProgram();
    const stages = [
      [gl.VERTEX_SHADER, vertex],
      [gl.FRAGMENT_SHADER, fragment],
    ];
    let log = "";
    for (const [stage, source] of stages) {
      const shader = gl.createShader(stage);
      gl.shaderSource(shader, `#version 300 es\n${defines}\n${SHARED_GLSL}${source}`);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
      log += gl.getShaderInfoLog(shader);
    }
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) {
      throw new Error(log + gl.getProgramInfoLog(this.program));
    }
    const length = gl.getProgramParameter(this.program, gl.ACTIVE_UNIFORMS);
    this.uniforms = Array.from({ length }, (_, index) => {
      const { name, type } = gl.getActiveUniform(this.program, index);
      const location = gl.getUniformLocation(this.program, name);
      return { name: name.replace("[0]", ""), type, location };
    });
  }

  /** Sets each of its uniforms from `values`, which may hold more. */
  use(values) {
    const { gl } = this;
    gl.useProgram(this.program);
    let unit = 0;
    for (const { name, type, location } of this.uniforms) {
      const value = values[name];
      if (value instanceof WebGLTexture) {
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(gl.TEXTURE_2D, value);
        gl.uniform1i(location, unit++);
      } else if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(location, false, value);
      else if (type === gl.FLOAT) gl.uniform1f(location, value);
      else if (type === gl.FLOAT_VEC4) gl.uniform4fv(location, value);
      else gl[`uniform${value.length}fv`](location, value);
    }
  }
}

/** One for the camera's pass, and one for the sun's, in which `DEPTH_ONLY` is defined. */
function programs(gl, vertex, fragment, depthFragment = "void main() {}") {
  return {
    colour: new Program(gl, vertex, LIGHT_GLSL + fragment),
    depth: new Program(gl, vertex, depthFragment, "#define DEPTH_ONLY"),
  };
}

/** Feeds attributes of the given `sizes`, from location `first` on, to the bound vertex array. */
function attributes(gl, data, first, sizes, { perInstance = false } = {}) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  gl.bufferData(gl.ARRAY_BUFFER, data, gl.DYNAMIC_DRAW);
  const stride = 4 * sizes.reduce((sum, size) => sum + size);
  let offset = 0;
  sizes.forEach((size, index) => {
    gl.enableVertexAttribArray(first + index);
    gl.vertexAttribPointer(first + index, size, gl.FLOAT, false, stride, offset);
    gl.vertexAttribDivisor(first + index, Number(perInstance));
    offset += 4 * size;
  });
  return buffer;
}

function vertexArray(gl) {
  const array = gl.createVertexArray();
  gl.bindVertexArray(array);
  return array;
}

/** Leaves it bound. */
function texture(gl, format, width, height, filter = gl.NEAREST) {
  const made = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, made);
  gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height);
  for (const key of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) {
    gl.texParameteri(gl.TEXTURE_2D, key, filter);
  }
  for (const key of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) {
    gl.texParameteri(gl.TEXTURE_2D, key, gl.CLAMP_TO_EDGE);
  }
  return made;
}

/** Red, green and blue from 0 to 1, for `#rrggbb`. */
const rgb = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16) / 255);
