// The 3D replay: a pass from the sun for shadows, and then one from the camera.

const SHADOW_TEXELS = 2048;
const SUN = viewAxes(-128, 46);

class View {
  /** Throws if there is no WebGL 2. */
  constructor(canvas, run) {
    this.canvas = canvas;
    this.gl = canvas.getContext("webgl2");
    if (!this.gl) throw new Error("this browser has no WebGL 2");
    this.run = run;
    this.motion = new BodyMotion(run);
    this.camera = new Camera(run, this.motion);
    this.fields = run.fields.map((field) => new FieldMotion(field, run.relief.heights.length));
    this.solids = run.solids.length ? new SolidMotion(run) : null;
    this.colourings = colourings(run, this.fields, this.solids?.channels ?? []);
    this.colouring = this.colourings[0];
    this.allocate();
  }

  /** Makes all that lives on the graphics card, at first and after the context was lost. */
  allocate() {
    const { gl, run } = this;
    this.layers = [
      run.meshes.length && new BodyLayer(gl, run, this.motion),
      run.particles.frames.some((frame) => frame.ids.length) &&
        new ParticleLayer(gl, run.particles),
      run.relief.patches.length && new GroundLayer(gl, run.relief, this.fields, run.solids),
      this.solids && new SolidLayer(gl, this.solids),
    ].filter(Boolean);
    this.shadow = texture(gl, gl.DEPTH_COMPONENT24, SHADOW_TEXELS, SHADOW_TEXELS, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    this.shadowTarget = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.shadowTarget);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, this.shadow, 0);
    gl.enable(gl.DEPTH_TEST);
  }

  /** Between the lines on the ground (m). */
  get gridSpacing() {
    return 10 ** Math.round(Math.log10(this.camera.distance / 12));
  }

  /** The sun's view of what is near the target. It moves by whole texels, lest shadows shimmer. */
  sunlight(target) {
    const reach = 1.25 ** Math.ceil(Math.log(1.1 * this.camera.distance) / Math.log(1.25));
    const texel = (2 * reach) / SHADOW_TEXELS;
    const row = (axis) => {
      const along = axis.reduce((sum, part, index) => sum + part * target[index], 0);
      return scaled([...axis, along % texel], 1 / reach);
    };
    const depth = [...scaled(SUN.back, -1 / (4 * reach)), 0];
    return { texel, matrix: fromRows(row(SUN.right), row(SUN.up), depth, [0, 0, 0, 1]) };
  }

  draw(time) {
    const { gl, canvas, camera, gridSpacing } = this;
    if (gl.isContextLost()) return;
    fitCanvas(canvas);
    this.motion.seek(time);
    const plane = this.solids?.plane(viewAxes(camera.yaw, 0).back) ?? [0, 0, 0, 1];
    for (const layer of this.layers) layer.update({ time, colouring: this.colouring, plane });

    const target = camera.target.map(Math.fround);
    const [sun, eye] = [this.sunlight(target), camera.eye(canvas.width / canvas.height)];
    const pass = (name, framebuffer, size, uniforms) => {
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
      gl.viewport(0, 0, ...size);
      gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
      for (const layer of this.layers) layer.draw(name, { uTarget: target, ...uniforms });
    };
    pass("depth", this.shadowTarget, [SHADOW_TEXELS, SHADOW_TEXELS], {
      uMatrix: sun.matrix,
      uRight: SUN.right,
      uUp: SUN.up,
    });
    const inSquare = [0, 1].map((axis) => (this.run.origin[axis] + target[axis]) % gridSpacing);
    pass("colour", null, [gl.drawingBufferWidth, gl.drawingBufferHeight], {
      uMatrix: eye.matrix,
      uRight: eye.right,
      uUp: eye.up,
      uEye: scaled(eye.back, camera.distance),
      uSun: SUN.back,
      uSunMatrix: sun.matrix,
      uShadow: this.shadow,
      uShadowTexel: sun.texel,
      uGrid: [...inSquare, gridSpacing],
    });
  }
}
