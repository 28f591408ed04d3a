// What the views share: names, colours and the call to Plotly.

const GREY = "#b4b4b4";
const MARGIN = { l: 70, r: 10, t: 8, b: 46, autoexpand: false };
const CONFIG = { responsive: true, displayModeBar: false, showTips: false, typesetMath: false };
const FEW = 40; // up to this many names or knots are each marked

const byId = (id) => document.getElementById(id);
// Plotly reads a subset of HTML in any text.
const escaped = (text) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const labels = content.names.map(escaped);
const shortLabel = (variable) => escaped(content.shortNames[variable] ?? content.names[variable]);
const rankOf = (variable) => content.leading.indexOf(variable);
const colourOf = (variable) => content.palette[rankOf(variable) % content.palette.length] ?? GREY;
const axis = (text, more) => ({
  title: { text },
  gridcolor: "#f0f0f0",
  exponentformat: "power",
  ...more,
});

function draw(id, traces, layout) {
  const font = { family: "system-ui, sans-serif", color: "#222" };
  const shared = { margin: MARGIN, font, showlegend: false, hovermode: "closest", uirevision: id };
  return Plotly.react(id, traces, { ...shared, ...layout }, CONFIG);
}
