// The ways to colour the ground, and their legend.

const SOIL = "#c2b49a";
/** Palettes of five colours, evenly spaced. Ground whose field is zero looks like soil. */
const SIGNED = ["#1d4f9e", "#6ba3cf", SOIL, "#e08a4c", "#b3261e"];
const POSITIVE = [SOIL, "#e3b341", "#dd6b2f", "#a82860", "#45187a"];
const HEIGHTS = ["#3d6f6b", "#7ba06f", "#cfc487", "#b98a5e", "#f0e9df"];

const PALETTE_GLSL = `
uniform sampler2D uPalette;
uniform vec3 uScale;

vec3 painted(float value) {
  float above = value - uScale.y;
  float share = clamp(above / (above < 0.0 ? uScale.y - uScale.x : uScale.z - uScale.y), -1.0, 1.0);
  return texture(uPalette, vec2(0.5 + 0.4 * share, 0.5)).rgb;
}
`;

/** A colouring on the graphics card. */
class Palette {
  constructor(gl) {
    this.gl = gl;
    this.uniforms = { uPalette: texture(gl, gl.RGBA8, 5, 1, gl.LINEAR) };
  }

  load({ palette, scale }) {
    const { gl } = this;
    const bytes = Uint8Array.from(palette.flatMap((colour) => scaled([...rgb(colour), 1], 255)));
    gl.bindTexture(gl.TEXTURE_2D, this.uniforms.uPalette);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 5, 1, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    this.uniforms.uScale = scale;
  }
}

/**
 * Each has a `scale` of the values at the start, the middle and the end of its `palette`. The
 * values are those of the terrains' `field` and the solids' `channel`, or else heights. One that
 * only solids have says how terrains look instead.
 */
function colourings(run, fields, channels) {
  const extremesOf = (motions) => [
    Math.min(...motions.map((motion) => motion.extremes[0])),
    Math.max(...motions.map((motion) => motion.extremes[1])),
  ];
  const ofField = (field) => {
    const { name, unit } = field.field;
    const channel = channels.find((it) => it.field.name === name);
    const motions = channel ? [field, channel] : [field];
    const [low, high] = extremesOf(motions);
    // Lest a few quanta of noise fill the whole scale.
    const least = 10 * Math.min(...motions.map((motion) => motion.field.quantum));
    const [bottom, top] = [Math.min(low, -least), Math.max(high, least)];
    const isSigned = low < 0 || high === 0;
    const [palette, scale] = isSigned ? [SIGNED, [bottom, 0, top]] : [POSITIVE, [0, top / 2, top]];
    return { name, unit, field, channel, palette, scale, zero: 0 };
  };
  const [cut, fill] = extremesOf([fields[0], ...channels.slice(2, 3)]);
  const corners = run.solids.flatMap((solid) => solid.corners.map((corner) => corner[2]));
  const furthest = (pick, none) =>
    [run.relief.heights, corners].reduce((a, all) => all.reduce((b, c) => pick(b, c), a), none);
  const low = furthest(Math.min, Infinity) + cut;
  const high = Math.max(furthest(Math.max, low) + fill, low + 0.01);
  const scale = [low, (low + high) / 2, high];
  const plain = { name: "plain", palette: Array(5).fill(SOIL), scale };
  const ofChannel = (channel) => {
    const { name, unit, quantum } = channel.field;
    const [low, high] = channel.extremes;
    const top = Math.max(high, channel.expand(10 * quantum));
    // Peaks at contacts are far above the rest, so half of the colours go to the lowest quarter.
    const [palette, scale] =
      low < -top / 5 ? [SIGNED, [low, 0, top]] : [POSITIVE, [0, top / 4, top]];
    return { name, unit, channel, palette, scale, zero: 0, ofTerrains: plain };
  };
  return [
    ...fields.map(ofField),
    ...channels.slice(3).map(ofChannel),
    { name: "height", unit: "m", palette: HEIGHTS, scale, zero: run.origin[2] },
    plain,
  ];
}

function showLegend({ unit, palette, scale, zero }) {
  byId("legend").hidden = unit === undefined;
  byId("legend-bar").style.background = `linear-gradient(90deg, ${palette.join()})`;
  const label = (value) => {
    const number = formatTo(zero + value, (scale[2] - scale[0]) / 50);
    return element("span", {}, unit === "1" ? number : `${number} ${unit}`);
  };
  byId("legend-labels").replaceChildren(...(unit === undefined ? [] : scale.map(label)));
}
