// The whole path, with a cursor at the current step.

const knotSteps = Array.from(lambdas, (_, knot) => knot);
const logGrid = content.logGrid && unpack(content.logGrid);
const abscissas = {
  ...(logGrid && {
    "log λ": {
      steps: Array.from(logGrid, stepOf),
      at: (step) => Math.max(valueAt(lambdas, step), logGrid.at(-1)),
      look: axis("λ (log scale)", {
        type: "log",
        minorloglabels: "complete",
        exponentformat: "e",
        minexponent: 5,
        autorange: "reversed",
        dtick: logGrid[0] > 100 * logGrid.at(-1) ? 1 : "D2",
      }),
    },
  }),
  λ: {
    steps: knotSteps,
    at: (step) => valueAt(lambdas, step),
    look: axis("λ", { autorange: "reversed" }),
  },
  "ℓ1 norm": { steps: knotSteps, at: (step) => valueAt(norms, step), look: axis("ℓ1 norm") },
  step: { steps: knotSteps, at: (step) => step, look: axis("step") },
};

function curve(variable, { steps, at }) {
  const entry = runs[variable][0].first - 1;
  const drawn = steps.filter((step) => step >= entry);
  const rank = rankOf(variable);
  return {
    x: drawn.map(at),
    y: drawn.map((step) => coefficientAt(variable, step) * factors[variable]),
    mode: lastKnot ? "lines" : "markers",
    marker: { color: colourOf(variable) },
    name: shortLabel(variable),
    line: {
      simplify: rank < 0,
      color: colourOf(variable),
      width: rank < 0 ? 0.8 : 2,
      dash: rank < content.palette.length ? "solid" : "dash",
    },
    showlegend: rank >= 0,
    legendrank: rank,
    hoverinfo: "text",
    hovertext: labels[variable],
  };
}

function drawPath() {
  const abscissa = abscissas[byId("abscissa").value];
  const others = runs.map((_, variable) => variable).filter((variable) => rankOf(variable) < 0);
  const marked =
    lambdas.length > FEW ? [] : knotSteps.filter((knot) => abscissa.steps.includes(knot));
  const line = { color: "#ddd", width: 1 };
  return draw(
    "path",
    [...others, ...content.leading.toReversed()].map((j) => curve(j, abscissa)),
    {
      xaxis: { type: "linear", ...abscissa.look, showgrid: false, zeroline: false },
      yaxis: content.cut
        ? axis(`${content.coefficientTitle}<br>${content.cutNote}`, { range: [...content.cut] })
        : axis(content.coefficientTitle),
      shapes: marked
        .map(abscissa.at)
        .map((x) => ({
          type: "line",
          x0: x,
          x1: x,
          yref: "paper",
          y0: 0,
          y1: 1,
          line,
          layer: "below",
        })),
      margin: {
        ...MARGIN,
        r: Math.min(
          60 + 7 * Math.max(0, ...content.leading.map((j) => content.names[j].length)),
          200,
        ),
      },
      showlegend: true,
      uirevision: byId("abscissa").value,
    },
  );
}

// The cursor is a plain element over the plot, so moving it redraws no curve.
function moveCursor(step) {
  const { layout, clientWidth } = byId("path");
  const { margin, xaxis } = layout;
  const x = abscissas[byId("abscissa").value].at(step);
  const share =
    ((xaxis.type === "log" ? Math.log10(x) : x) - xaxis.range[0]) /
    (xaxis.range[1] - xaxis.range[0]);
  const left = margin.l + share * (clientWidth - margin.l - margin.r);
  Object.assign(byId("cursor").style, {
    left: `${left}px`,
    top: `${margin.t}px`,
    bottom: `${margin.b}px`,
  });
  byId("cursor").hidden = !(share > -1e-9 && share < 1 + 1e-9);
}
