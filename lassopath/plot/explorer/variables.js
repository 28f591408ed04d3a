// The coefficients and the correlations at one step.

const TICK_WIDTH = 12; // of a name written upwards, in pixels
const LETTER_WIDTH = 8;

function byVariable(id, variables, y) {
  const x = variables.map((_, place) => place);
  const hovertext = variables.map(
    (variable, place) => `${escaped(names[variable])}: ${y[place].toPrecision(4)}`,
  );
  const [left, right] = zooms[id]?.xaxis ?? [0, x.length];
  const room = (byId(id).clientWidth - MARGIN.l - MARGIN.r) / (right - left);
  const named = room >= TICK_WIDTH;
  const longest = Math.max(0, ...variables.slice(0, FEW).map((j) => shortName(j).length));
  const ticks = {
    tickvals: x,
    ticktext: variables.map((variable) => escaped(shortName(variable))),
    // Plotly drops a slanted name that would run off the edge.
    tickangle: LETTER_WIDTH * longest < room ? 0 : -90,
    ticklabeloverflow: "allow",
  };
  return {
    trace: {
      x,
      y,
      hovertext,
      hoverinfo: "text",
      marker: { color: variables.map(colouring()), size: named ? 10 : 5 },
    },
    layout: {
      xaxis: axis(named ? "" : "variables, in order of entry", {
        ...(named && ticks),
        range: [-0.6, x.length - 0.4],
        showgrid: false,
        zeroline: false,
      }),
      margin: { ...MARGIN, l: 48, b: 24 },
      hovermode: "x",
    },
  };
}

// The least and greatest heights on the whole path, so that the bars keep one scale.
function extremes() {
  let [low, high] = [0, 0];
  path.runs.forEach((stretches, variable) => {
    for (const { values } of stretches) {
      for (const value of values) {
        low = Math.min(low, 1.05 * value * factors[variable]);
        high = Math.max(high, 1.05 * value * factors[variable]);
      }
    }
  });
  return [low, high];
}

function drawCoefficients(step) {
  const variables = [...(content.plane?.formulas ? content.columns : path.runs).keys()];
  const heights = variables.map((variable) => coefficientAt(variable, step) * factors[variable]);
  const { trace, layout } = byVariable("coefficients", variables, heights);
  path.extremes ??= extremes();
  const [low, high] = path.cut ?? path.extremes;
  const fits = heights.every((value) => low <= value && value <= high);
  draw("coefficients", [{ ...trace, type: "bar" }], {
    ...layout,
    yaxis: axis("", { range: fits ? [low, high] : [...path.extremes] }),
  });
}

const watchedRows = [...content.watched.keys()].sort(
  (a, b) => content.watched[a] - content.watched[b],
);

function drawCorrelations(step) {
  // At λ = 0 the correlations are rounding errors, which the scale must not magnify.
  const reach = 1.3 * (lambda || path.lambdas.at(-2) || 1);
  const values = watchedRows.map((row) => between((knot) => path.correlation(row, knot), step));
  const spanned = [-reach, reach, ...values.map((value) => 1.1 * value)];
  const range = [Math.min(...spanned), Math.max(...spanned)];
  const variables = watchedRows.map((row) => content.watched[row]);
  const { trace, layout } = byVariable("correlations", variables, values);
  const across = { xref: "paper", x0: 0, x1: 1, layer: "below" };
  const bounds = content.signs.map((sign) => sign * lambda);
  const [y0, y1] = [-1, 1].map((sign, k) =>
    content.signs.includes(sign) ? sign * lambda : range[k],
  );
  const band = { y0, y1, fillcolor: `${theme("blue")}18` };
  const line = { color: theme("soft"), width: 1 };
  draw("correlations", [{ ...trace, mode: "markers" }], {
    ...layout,
    yaxis: axis("", { range }),
    shapes: [
      { ...across, ...band, type: "rect", line: { width: 0 } },
      ...bounds.map((y) => ({ ...across, type: "line", y0: y, y1: y, line })),
    ],
    annotations: content.signs.map((sign) => ({
      text: sign < 0 ? "−λ" : "λ",
      xref: "paper",
      x: 1,
      y: sign * lambda,
      yshift: 10 * sign,
      showarrow: false,
    })),
  });
}
