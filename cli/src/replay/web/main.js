// Ties the replay, the plots and the controls to one clock.

const SPEEDS = [0.01, 0.03, 0.1, 0.25, 0.5, 1, 2, 4, 8, 16];

class Page {
  time = 0;
  /** While playing, when the clock was last read (ms). */
  playedAt = null;

  constructor(run) {
    this.run = run;
    this.showCaption();
    this.plots = new Plots(
      run,
      (time) => this.seek(time),
      () => this.redraw({ view: false }),
    );
    this.openView();
    byId("scrub").max = run.duration;
    byId("scrub").oninput = () => this.seek(byId("scrub").valueAsNumber);
    byId("play").onclick = () => this.play(this.playedAt === null);
    byId("speed").append(
      ...SPEEDS.map((speed) => new Option(`${speed}×`, speed, false, speed === 1)),
    );
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("hashchange", () => this.openLink());
    const resized = new ResizeObserver(() => this.redraw());
    for (const id of ["stage", "plots"]) resized.observe(byId(id));
    this.openLink();
  }

  showCaption() {
    const { scene, version, summary, failure, notes } = this.run;
    document.title = `${scene} – gault`;
    byId("scene").textContent = scene;
    byId("summary").textContent = `gault ${version} ${summary ?? "could not finish this run"}`;
    byId("failure").hidden = !failure;
    byId("failure").textContent = `The run stopped: ${failure}`;
    byId("notes").hidden = !notes.length;
    byId("notes").firstChild.textContent =
      notes.length > 1 ? `${notes.length} warnings` : "1 warning";
    byId("notes").lastChild.append(...notes.map((note) => element("li", {}, note)));
  }

  openView() {
    const [canvas, { bodies }] = [byId("view"), this.run];
    try {
      const view = new View(canvas, this.run);
      if (!view.layers.length) throw new Error("the scene has nothing to draw");
      this.view = view;
    } catch (error) {
      byId("stage").className = "empty";
      byId("no-view").hidden = false;
      byId("no-view").textContent = `There is no replay, since ${error.message}.`;
      return;
    }
    const { view } = this;
    const redrawing = (change) => () => {
      change();
      this.redraw();
    };
    steerByPointer(canvas, view.camera, () => this.redraw());
    canvas.ondblclick = byId("reset-view").onclick = redrawing(() => view.camera.reset());
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener(
      "webglcontextrestored",
      redrawing(() => view.allocate()),
    );

    byId("follow").append(new Option("nothing", ""));
    if (view.motion.moving.length) byId("follow").append(new Option("all that moves", ALL));
    for (const { name } of bodies) if (name) byId("follow").append(new Option(name, name));
    byId("follow").onchange = redrawing(() => view.camera.follow(byId("follow").value));

    byId("colour-panel").hidden = !this.hasGround;
    const label = (name) => name.replaceAll("_", " ").replace("mises", "Mises");
    for (const { name } of view.colourings) byId("field").append(new Option(label(name), name));
    byId("field").onchange = redrawing(() => this.colourBy(byId("field").value));

    byId("cut-row").hidden = !view.solids;
    byId("cut").onchange = redrawing(() => this.cutAway(byId("cut").value));
    byId("cut-at").oninput = redrawing(() => (view.solids.cut.at = byId("cut-at").valueAsNumber));
  }

  get hasGround() {
    return this.run.relief.patches.length > 0 || this.run.solids.length > 0;
  }

  /** Along "x", "y" or nothing, at a coordinate in the world, or else through the deepest rut. */
  cutAway(along, coordinate) {
    const [{ solids }, slider] = [this.view, byId("cut-at")];
    if (!solids) return;
    slider.hidden = along !== "x" && along !== "y";
    byId("cut").value = slider.hidden ? "" : along;
    solids.cut = null;
    if (slider.hidden) return;
    const { low, high, best } = solids.reach(along);
    const zero = dot(this.run.origin, solids.normal(along));
    const at = coordinate === undefined ? best : clamp(coordinate - zero, low, high);
    Object.assign(slider, { min: low, max: high, value: at });
    solids.cut = { along, at, zero };
  }

  colourBy(name) {
    const { view } = this;
    view.colouring = view.colourings.find((it) => it.name === name) ?? view.colourings[0];
    byId("field").value = view.colouring.name;
    if (this.hasGround) showLegend(view.colouring);
  }

  /** Takes the time and the view from the address. What it leaves out or garbles is the default. */
  openLink() {
    const link = new URLSearchParams(location.hash.slice(1));
    const number = (key, otherwise) => {
      const value = parseFloat(link.get(key));
      return Number.isFinite(value) ? value : otherwise;
    };
    this.play(false);
    this.seek(number("t", this.run.start) - this.run.start);
    if (link.has("filter")) {
      byId("filter").value = link.get("filter");
      this.plots.filter();
    }
    if (!this.view) return;
    const { camera, motion } = this.view;
    motion.seek(this.time);
    camera.reset();
    if (link.has("follow")) camera.follow(link.get("follow"));
    camera.orbit(
      number("yaw", camera.yaw) - camera.yaw,
      number("pitch", camera.pitch) - camera.pitch,
    );
    camera.zoom(number("distance", camera.distance) / camera.distance);
    const target = link.get("target")?.split(",").map(parseFloat);
    if (target?.length === 3 && target.every(Number.isFinite)) {
      const now = add(camera.target, this.run.origin);
      camera.offset = add(camera.offset, add(target, scaled(now, -1)));
    }
    this.colourBy(link.get("field"));
    this.cutAway(link.get("cut"), number("at"));
  }

  link() {
    const { camera, colouring, solids } = this.view;
    const short = (value) => Number(value.toFixed(4));
    return new URLSearchParams({
      t: short(this.run.start + this.time),
      yaw: short(camera.yaw),
      pitch: short(camera.pitch),
      distance: short(camera.distance),
      follow: camera.name,
      target: add(camera.target, this.run.origin).map(short),
      field: colouring.name,
      ...(solids?.cut && { cut: solids.cut.along, at: short(solids.cut.at + solids.cut.zero) }),
    });
  }

  seek(time) {
    this.time = clamp(time, 0, this.run.duration);
    this.redraw();
  }

  play(isPlaying) {
    if (isPlaying && this.time >= this.run.duration) this.time = 0;
    this.playedAt = isPlaying ? performance.now() : null;
    byId("play").ariaLabel = isPlaying ? "Pause" : "Play";
    this.redraw();
  }

  /** To the next frame in `direction`, or by a second. */
  skip(direction, bySecond) {
    const { times } = this.run.poses;
    const here = indexAt(times, this.time);
    const next = direction > 0 ? here + 1 : times[here] < this.time ? here : here - 1;
    this.play(false);
    this.seek(bySecond ? this.time + direction : (times[next] ?? direction * Infinity));
  }

  press(event) {
    const { key, target, shiftKey } = event;
    const isTaken =
      target.matches("select, #filter") || (key === " " && target.matches("summary, #constant"));
    if (isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    const [camera, speed] = [this.view?.camera, byId("speed")];
    const shift = (by) =>
      (speed.selectedIndex = clamp(speed.selectedIndex + by, 0, SPEEDS.length - 1));
    const action = {
      " ": () => this.play(this.playedAt === null),
      arrowleft: () => this.skip(-1, shiftKey),
      arrowright: () => this.skip(1, shiftKey),
      home: () => this.seek(0),
      end: () => this.seek(Infinity),
      "[": () => shift(-1),
      "]": () => shift(1),
      a: () => camera?.orbit(-5, 0),
      d: () => camera?.orbit(5, 0),
      w: () => camera?.orbit(0, 5),
      s: () => camera?.orbit(0, -5),
      "+": () => camera?.zoom(0.8),
      "=": () => camera?.zoom(0.8),
      "-": () => camera?.zoom(1.25),
      r: () => camera?.reset(),
    }[key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
    this.redraw();
  }

  /** Asks for one drawing, however often it is called before that. */
  redraw({ view = true } = {}) {
    this.viewIsStale ||= view;
    document.body.dataset.state = "drawing";
    this.request ??= requestAnimationFrame(() => this.draw());
  }

  draw() {
    const { run, view } = this;
    this.request = null;
    if (this.playedAt !== null) {
      const now = performance.now();
      this.seek(this.time + ((now - this.playedAt) / 1000) * byId("speed").value);
      this.playedAt = now;
      if (this.time >= run.duration) this.play(false);
    }
    this.plots.draw(this.time);
    if (view && this.viewIsStale) {
      view.draw(this.time);
      byId("follow").value = view.camera.name;
      byId("link").href = `#${this.link()}`;
      const hasGrid = this.hasGround || run.bodies.some((body) => !body.moves);
      byId("grid-note").textContent = hasGrid ? `grid ${formatNumber(view.gridSpacing)} m` : "";
    }
    this.viewIsStale = false;
    const decimals = clamp(Math.ceil(-Math.log10(run.step) - 1e-9), 2, 9);
    const [now, end] = [this.time, run.duration].map((time) =>
      (run.start + time).toFixed(decimals),
    );
    byId("time").textContent = `${now} / ${end} s`;
    byId("scrub").value = this.time;
    if (this.request === null) document.body.dataset.state = "ready";
  }
}

try {
  new Page(await readRun());
} catch (error) {
  document.body.dataset.state = "broken";
  byId("failure").hidden = false;
  byId("failure").textContent = `This report cannot be shown: ${error.message}`;
  throw error;
}
