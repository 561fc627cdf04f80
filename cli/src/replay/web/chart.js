// One plot: the components of one quantity of one object.

/** For w, x, y and z, and then for any other signal. */
const INKS = ["#8a4fc2", "#d6452c", "#2a9155", "#2563c9", "#1f6f8b"];
const MARGIN = { left: 56, right: 10, top: 6, bottom: 18 };

/** About `count` round numbers from `low` to `high`, each with its label. */
function ticks(low, high, count) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough * 0.999);
  const first = Math.ceil(low / step);
  return Array.from({ length: 2 * count }, (_, index) => (first + index) * step)
    .filter((value) => value <= high + step * 1e-6)
    .map((value) => [value, formatTo(value, step)]);
}

function valueAt({ times, values }, time) {
  const [first, second, share] = bracket(times, time);
  return values[first] + (values[second] - values[first]) * share;
}

class Chart {
  constructor({ object, quantity, signals }, run, redraw) {
    this.run = run;
    this.words = `${object}.${quantity} ${signals[0].unit}`.toLowerCase();
    this.isConstant = signals.every((signal) => signal.quantum === 0);
    this.series = signals.map((signal) => {
      const component = signal.index && signal.index - Number(quantity.endsWith("orientation"));
      const letter = "wxyz"[component] ?? signal.index ?? "";
      const [ink, value] = [INKS[component] ?? INKS.at(-1), element("span")];
      const label = element("b", {}, `━ ${letter}`);
      label.style.color = ink;
      const button = element("button", { title: signal.name, ariaPressed: "true" }, label, value);
      const series = { signal, ink, value, button, isShown: true };
      button.onclick = () => {
        button.ariaPressed = String((series.isShown = !series.isShown));
        this.drawn = null;
        redraw();
      };
      return series;
    });
    const { unit, description } = signals[0];
    const units = element("span", {}, unit === "1" ? "" : ` (${unit.replaceAll(".", "·")})`);
    const caption = [element("b", {}, object), ` ${quantity.replaceAll("_", " ")}`, units];
    const mark = (kind) => element("div", { className: `mark ${kind}`, hidden: true });
    this.marks = { selection: mark("selection"), hover: mark("hover"), cursor: mark("cursor") };
    this.canvas = element("canvas", { width: 0, height: 0 });
    this.area = element("div", { className: "area" }, this.canvas, ...Object.values(this.marks));
    this.moment = element("span", { className: "moment" });
    this.figure = element(
      "figure",
      {},
      element("figcaption", { title: description }, this.moment, ...caption),
      this.area,
      element("div", { className: "readout" }, ...this.series.map((it) => it.button)),
    );
  }

  /** The share of the time axis at a pointer. */
  shareAt(event) {
    const { left, width } = this.area.getBoundingClientRect();
    return (event.clientX - left - MARGIN.left) / (width - MARGIN.left - MARGIN.right);
  }

  /** Frees its pixels while it is out of sight. */
  release() {
    this.drawn = null;
    this.canvas.width = 0;
  }

  /** `size` is that of its area. `hover` and `selection` may be null. */
  show({ range, time, hover, selection }, size) {
    const key = [...range, ...size, devicePixelRatio].join();
    if (this.drawn !== key) this.draw(range, size);
    this.drawn = key;
    const x = this.axis(range, size);
    const place = (mark, from, to = from) => {
      mark.hidden = from == null || to < range[0] || from > range[1];
      Object.assign(mark.style, {
        left: `${x(from)}px`,
        width: `${Math.max(x(to) - x(from), 1)}px`,
      });
    };
    place(this.marks.cursor, time);
    place(this.marks.hover, hover);
    place(this.marks.selection, ...(selection ?? []));
    const moment = hover ?? time;
    this.moment.textContent = `at ${formatTo(this.run.start + moment, this.run.step / 10)} s`;
    for (const { signal, value } of this.series) {
      const number = valueAt(signal, moment);
      const resolution = Math.min(Math.abs(number) / 1e4, signal.quantum * 1e3);
      value.textContent = signal.quantum
        ? formatTo(number, Math.max(resolution, signal.quantum * 10))
        : formatNumber(number, 7);
    }
  }

  axis([from, to], [width]) {
    return (time) =>
      MARGIN.left + ((time - from) / (to - from)) * (width - MARGIN.left - MARGIN.right);
  }

  /** The least and the greatest value in `range`, with some room. */
  extent([from, to]) {
    let [low, high, quantum] = [Infinity, -Infinity, 0];
    const include = (value) => {
      low = Math.min(low, value);
      high = Math.max(high, value);
    };
    for (const { signal } of this.series.filter((series) => series.isShown)) {
      const [first, last] = [from, to].map((time) => indexAt(signal.times, time));
      signal.values.subarray(first + 1, last + 1).forEach(include);
      [from, to].forEach((time) => include(valueAt(signal, time)));
      quantum = Math.max(quantum, signal.quantum);
    }
    if (!(low <= high)) return [-1, 1];
    // Rounding errors are not worth a whole axis.
    const least = Math.max(Math.abs(high) * 1e-7, 20 * quantum, 1e-12);
    const room =
      high > low || quantum ? Math.max((high - low) * 0.06, least) : Math.abs(high) / 10 || 1;
    return [low - room, high + room];
  }

  draw(range, size) {
    const [[width, height], [low, high], { start }] = [size, this.extent(range), this.run];
    const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
    const x = this.axis(range, size);
    const y = (value) => bottom - ((value - low) / (high - low)) * (bottom - MARGIN.top);
    fitCanvas(this.canvas);
    const pen = this.canvas.getContext("2d");
    pen.reset();
    pen.scale(this.canvas.width / width, this.canvas.height / height);
    pen.font = "10px system-ui, sans-serif";
    const rule = (label, at, line) => {
      pen.fillStyle = "#e9ecf0";
      pen.fillRect(...line);
      pen.fillStyle = "#66707e";
      pen.fillText(label, ...at);
    };
    pen.textAlign = "right";
    for (const [value, label] of ticks(low, high, 5)) {
      const line = [MARGIN.left, Math.round(y(value)), right - MARGIN.left, 1];
      rule(label, [MARGIN.left - 5, y(value) + 4, MARGIN.left - 5], line);
    }
    pen.textAlign = "center";
    for (const [time, label] of ticks(start + range[0], start + range[1], start > 1e5 ? 3 : 7)) {
      const line = [Math.round(x(time - start)), MARGIN.top, 1, bottom - MARGIN.top];
      rule(label, [line[0], height - 5], line);
    }
    pen.rect(MARGIN.left, 0, right - MARGIN.left + 1, bottom + 1);
    pen.clip();
    Object.assign(pen, { lineWidth: 1.4, lineJoin: "round", lineCap: "round" });
    for (const { signal, ink } of this.series.filter((series) => series.isShown)) {
      pen.strokeStyle = ink;
      trace(pen, signal, range, x, y);
    }
  }
}

/** Strokes the first, least, greatest and last value in each column of pixels. */
function trace(pen, signal, [from, to], x, y) {
  const { times, values } = signal;
  const last = indexAt(times, to);
  pen.beginPath();
  pen.moveTo(x(from), y(valueAt(signal, from)));
  for (let index = indexAt(times, from) + 1; index <= last;) {
    const [across, first] = [x(times[index]), values[index]];
    let [low, high] = [first, first];
    while (++index <= last && x(times[index]) < across + 1 / devicePixelRatio) {
      low = Math.min(low, values[index]);
      high = Math.max(high, values[index]);
    }
    for (const value of [first, low, high, values[index - 1]]) pen.lineTo(across, y(value));
  }
  pen.lineTo(x(to), y(valueAt(signal, to)));
  pen.stroke();
}
