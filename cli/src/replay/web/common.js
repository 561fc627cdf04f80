// Small helpers for numbers, vectors and elements.

const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** Strings among `children` become text, never markup. */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Gives a canvas a pixel for each of the screen's. */
function fitCanvas(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((length) =>
    Math.max(1, Math.round(length * devicePixelRatio)),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

/** The last place in the rising `times` that is not after `time`, or 0. */
function indexAt(times, time) {
  let [low, high] = [0, times.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (times[middle] <= time) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The two places around `time`, and how far it is towards the second. */
function bracket(times, time) {
  const first = indexAt(times, time);
  const second = Math.min(first + 1, times.length - 1);
  const span = times[second] - times[first];
  return [first, second, span > 0 ? clamp((time - times[first]) / span, 0, 1) : 0];
}

/** With up to `digits` significant digits. */
function formatNumber(value, digits = 4) {
  const rounded = Number(value.toPrecision(clamp(digits, 1, 15)));
  const isPlain = rounded === 0 || (Math.abs(rounded) >= 1e-4 && Math.abs(rounded) < 1e7);
  const [plain, short] = [String(rounded), rounded.toExponential().replace("e+", "e")];
  return (isPlain || plain.length < short.length ? plain : short).replaceAll("-", "−");
}

/** Rounded to the power of ten at or below `resolution`. */
function formatTo(value, resolution) {
  const place = Math.floor(Math.log10(resolution) + 1e-9);
  if (Math.abs(value) < 10 ** place / 2) return "0";
  return formatNumber(value, Math.floor(Math.log10(Math.abs(value)) + 1e-9) - place + 1);
}

const add = (a, b) => a.map((part, axis) => part + b[axis]);
const scaled = (a, factor) => a.map((part) => part * factor);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** `vector` turned by the quaternion w, x, y, z. */
function turn([w, ...axis], vector) {
  return add(vector, scaled(cross(axis, add(cross(axis, vector), scaled(vector, w))), 2));
}

/** The smallest box around some balls. */
class Bounds {
  low = [Infinity, Infinity, Infinity];
  high = [-Infinity, -Infinity, -Infinity];

  add(center, radius = 0) {
    for (let axis = 0; axis < 3; axis++) {
      this.low[axis] = Math.min(this.low[axis], center[axis] - radius);
      this.high[axis] = Math.max(this.high[axis], center[axis] + radius);
    }
  }

  join(other) {
    if (!other.isEmpty) [other.low, other.high].forEach((corner) => this.add(corner));
    return this;
  }

  get isEmpty() {
    return this.low[0] > this.high[0];
  }

  get center() {
    return this.isEmpty ? [0, 0, 0] : scaled(add(this.low, this.high), 0.5);
  }

  get radius() {
    return this.isEmpty ? 0 : Math.hypot(...add(this.high, scaled(this.low, -1))) / 2;
  }
}
