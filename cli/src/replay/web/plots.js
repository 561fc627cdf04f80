// All the plots: their grouping, their filter, and the range of time that they share.

/** `'arm 1'.boom.force[2]` is of the object `arm 1.boom`, with the quantity `force` and index 2. */
function groupSignals(signals) {
  const groups = new Map();
  for (const signal of signals) {
    const [, key, index] = signal.name.match(/^(.*?)(?:\[(\d+)\])?$/s);
    const dot = key.lastIndexOf(".");
    const [object, quantity] = [key.slice(0, Math.max(dot, 0)), key.slice(dot + 1)];
    if (!groups.has(key))
      groups.set(key, { object: object.replaceAll("'", ""), quantity, signals: [] });
    groups.get(key).signals.push({ ...signal, index });
  }
  return [...groups.values()];
}

class Plots {
  /** `seek` moves the replay. */
  constructor(run, seek, redraw) {
    Object.assign(this, { run, seek, redraw, hover: null, selection: null });
    this.whole = [0, run.duration || run.step];
    this.range = this.whole;
    this.charts = groupSignals(run.signals).map((group) => new Chart(group, run, redraw));
    this.inSight = new Set();
    const chartOf = new Map(this.charts.map((chart) => [chart.figure, chart]));
    const sighted = (entries) => {
      for (const { target, isIntersecting } of entries) {
        const chart = chartOf.get(target);
        if (isIntersecting) this.inSight.add(chart);
        else if (this.inSight.delete(chart)) chart.release();
      }
      redraw();
    };
    const observer = new IntersectionObserver(sighted, {
      root: byId("plots"),
      rootMargin: "200px",
    });
    for (const chart of this.charts) {
      byId("plots").append(chart.figure);
      observer.observe(chart.figure);
      this.listen(chart);
    }
    byId("constant").checked = this.charts.every((chart) => chart.isConstant);
    byId("filter").oninput = byId("constant").onchange = () => this.filter();
    byId("unzoom").onclick = () => this.zoomTo(...this.whole);
    this.filter();
  }

  filter() {
    const words = byId("filter")
      .value.toLowerCase()
      .replace(/'|\[\d*\]?/g, "")
      .split(/\s+/);
    let shown = 0;
    for (const chart of this.charts) {
      const matches = words.every((word) => chart.words.includes(word));
      chart.figure.hidden = !matches || (chart.isConstant && !byId("constant").checked);
      shown += !chart.figure.hidden;
    }
    const { rowsPerBin } = this.run;
    const thinning =
      rowsPerBin > 2 ? `, from the least and greatest of every ${rowsPerBin} rows` : "";
    byId("plot-note").textContent =
      `${shown} of ${this.charts.length} plots over time (s)${thinning}`;
  }

  zoomTo(from, to) {
    const { start, step } = this.run;
    const span = Math.min(Math.max(to - from, 2 * step), this.whole[1]);
    const first = clamp((from + to - span) / 2, 0, this.whole[1] - span);
    this.range = [first, first + span];
    const [a, b] = this.range.map((time) => formatTo(start + time, span / 100));
    byId("unzoom").textContent = `${a} to ${b} s: show all`;
    byId("unzoom").hidden = span >= this.whole[1];
    this.redraw();
  }

  listen(chart) {
    const DRAG_PIXELS = 4;
    const { area } = chart;
    const timeAt = (event, [from, to] = this.range) =>
      from + clamp(chart.shareAt(event), 0, 1) * (to - from);
    let press = null;
    area.onpointerdown = (event) => {
      if (event.button) return;
      area.setPointerCapture(event.pointerId);
      press = { x: event.clientX, time: timeAt(event), range: this.range, pans: event.shiftKey };
    };
    area.onpointermove = (event) => {
      // On a row, so that the values shown are ones that the run had.
      this.hover = Math.min(
        Math.round(timeAt(event) / this.run.step) * this.run.step,
        this.range[1],
      );
      if (press?.pans) {
        const shift = press.time - timeAt(event, press.range);
        this.zoomTo(press.range[0] + shift, press.range[1] + shift);
      } else if (press) {
        const isDrag = Math.abs(event.clientX - press.x) > DRAG_PIXELS;
        this.selection = isDrag ? [press.time, timeAt(event)].sort((a, b) => a - b) : null;
      }
      this.redraw();
    };
    area.onpointerup = () => {
      if (this.selection) this.zoomTo(...this.selection);
      else if (press && !press.pans) this.seek(press.time);
    };
    area.onlostpointercapture = area.onpointerleave = () => {
      press = this.selection = this.hover = null;
      this.redraw();
    };
    area.ondblclick = () => this.zoomTo(...this.whole);
    area.onwheel = (event) => {
      // A plain wheel scrolls the list. A pinch on a touchpad comes with the control key.
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const [pivot, factor] = [timeAt(event), wheelFactor(event) ** 2];
      this.zoomTo(...this.range.map((time) => pivot + (time - pivot) * factor));
    };
  }

  draw(time) {
    const { range, hover, selection } = this;
    // All sizes first, since reading one after a change would lay the page out again.
    const sized = [...this.inSight].map((chart) => [
      chart,
      [chart.area.clientWidth, chart.area.clientHeight],
    ]);
    for (const [chart, size] of sized) {
      if (size[0]) chart.show({ range, time, hover, selection }, size);
    }
  }
}
