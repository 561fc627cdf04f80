// The ways to colour the ground, and their legend.

const SOIL = "#c2b49a";
/** Palettes of five colours, evenly spaced. Ground whose field is zero looks like soil. */
const SIGNED = ["#1d4f9e", "#6ba3cf", SOIL, "#e08a4c", "#b3261e"];
const POSITIVE = [SOIL, "#e3b341", "#dd6b2f", "#a82860", "#45187a"];
const HEIGHTS = ["#3d6f6b", "#7ba06f", "#cfc487", "#b98a5e", "#f0e9df"];

/**
 * Each has a `scale` of the values at the start, the middle and the end of its `palette`. The
 * values are those of a `field`, or else heights.
 */
function colourings(run, fields) {
  const ofField = (field) => {
    const { name, unit, quantum } = field.field;
    const [low, high] = field.extremes;
    // Lest a few quanta of noise fill the whole scale.
    const [bottom, top] = [Math.min(low, -10 * quantum), Math.max(high, 10 * quantum)];
    const isSigned = low < 0 || high === 0;
    const [palette, scale] = isSigned ? [SIGNED, [bottom, 0, top]] : [POSITIVE, [0, top / 2, top]];
    return { name, unit, field, palette, scale, zero: 0 };
  };
  const { heights } = run.relief;
  const [cut, fill] = fields[0].extremes;
  const low = heights.reduce((a, b) => Math.min(a, b), Infinity) + cut;
  const high = Math.max(heights.reduce((a, b) => Math.max(a, b), low) + fill, low + 0.01);
  const scale = [low, (low + high) / 2, high];
  return [
    ...fields.map(ofField),
    { name: "height", unit: "m", palette: HEIGHTS, scale, zero: run.origin[2] },
    { name: "plain", palette: Array(5).fill(SOIL), scale },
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
