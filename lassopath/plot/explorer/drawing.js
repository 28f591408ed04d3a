// What the views share: names, colours, zooming and the call to Plotly.

const MARGIN = { l: 62, r: 12, t: 8, b: 42 };
const CONFIG = { displayModeBar: false, showTips: false, typesetMath: false, doubleClick: false };
const FEW = 40; // up to this many names or knots are each marked
// On dark paper, these take the place of the palette's darkest colours.
const LIGHTER = {
  "#0072b2": "#3a7fe0",
  "#332288": "#a596ff",
  "#882255": "#e0405f",
  "#664422": "#dcc9a8",
};

const byId = (id) => document.getElementById(id);
const dark = matchMedia("(prefers-color-scheme: dark)");
const theme = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

// Plotly reads a subset of HTML in any text.
const escaped = (text) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const shortName = (variable) => content.shortNames[variable] ?? names[variable];
const rankOf = (variable) => content.leading.indexOf(variable);

// Return a function from a variable to its colour in the present theme.
function colouring() {
  const palette = content.palette.map((each) => (dark.matches && LIGHTER[each]) || each);
  const [ink, grey] = ["ink", "grey"].map(theme);
  return (variable) => palette[rankOf(variable)] ?? (variable === selected ? ink : grey);
}

const axis = (text, more) => ({
  title: { text, font: { size: 12 }, standoff: 6 },
  gridcolor: theme("rule"),
  zerolinecolor: theme("soft"),
  exponentformat: "power",
  automargin: true,
  ...more,
});

// Each view's zoom is kept here: Plotly would zoom out to the ranges of its first drawing.
const zooms = {};

function draw(id, traces, layout) {
  const { clientWidth: width, clientHeight: height } = byId(id);
  if (!width) return;
  for (const [name, range] of Object.entries(zooms[id] ?? {})) {
    Object.assign(layout[name], { range: [...range], autorange: false });
  }
  const shared = {
    width,
    height,
    margin: MARGIN,
    font: { family: "system-ui, sans-serif", color: theme("ink") },
    paper_bgcolor: theme("paper"),
    plot_bgcolor: theme("paper"),
    showlegend: false,
    hovermode: "closest",
  };
  Plotly.react(id, traces, { ...shared, ...layout }, CONFIG);
}

function allowZoom(id, redraw) {
  const view = byId(id);
  view.on("plotly_relayout", (change) => {
    const moved = ["xaxis", "yaxis"].filter(
      (name) => `${name}.range[0]` in change || `${name}.range[1]` in change,
    );
    for (const name of moved) (zooms[id] ??= {})[name] = [...view.layout[name].range];
    if (moved.length) redraw();
  });
  // The browser counts clicks by the hand's timing, and Plotly by how soon it hears of them.
  let before;
  const press = (event) => {
    if (event.detail < 2) return (before = [selected, byId("search").value]);
    event.stopPropagation();
    delete zooms[id];
    select(...before); // the first click may have landed on another curve
  };
  view.addEventListener("mousedown", press, true);
  // A finger scrolls the page; Plotly would take it for the start of a zoom.
  view.addEventListener("touchstart", (event) => event.stopPropagation(), {
    capture: true,
    passive: true,
  });
}
