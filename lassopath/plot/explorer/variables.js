// The coefficients and the correlations at one step.

function byVariable(variables, y) {
  const x = variables.map((_, place) => place);
  const hovertext = variables.map(
    (variable, place) => `${labels[variable]}: ${y[place].toPrecision(4)}`,
  );
  const ticks = { tickvals: x, ticktext: variables.map(shortLabel) };
  const few = variables.length <= FEW;
  return {
    trace: {
      x,
      y,
      hovertext,
      hoverinfo: "text",
      marker: { color: variables.map(colourOf), size: few ? 10 : 5 },
    },
    layout: {
      xaxis: axis(few ? "" : "variables, in order of entry", {
        ...(few && ticks),
        range: [-0.6, x.length - 0.4],
        showgrid: false,
        zeroline: false,
        automargin: true,
      }),
      margin: { ...MARGIN, autoexpand: true },
      hovermode: "x",
    },
  };
}

const extremes = runs.reduce(
  ([low, high], stretches, variable) => {
    for (const { values } of stretches) {
      for (const value of values) {
        low = Math.min(low, 1.05 * value * factors[variable]);
        high = Math.max(high, 1.05 * value * factors[variable]);
      }
    }
    return [low, high];
  },
  [0, 0],
);

function drawCoefficients(coefficients) {
  const { trace, layout } = byVariable(
    [...runs.keys()],
    coefficients.map((value, j) => value * factors[j]),
  );
  const [low, high] = content.cut ?? extremes;
  const fits = trace.y.every((value) => low <= value && value <= high);
  draw("coefficients", [{ ...trace, type: "bar" }], {
    ...layout,
    yaxis: axis(content.coefficientTitle, { range: fits ? [low, high] : [...extremes] }),
  });
}

const watchedRows = [...content.watched.keys()].sort(
  (a, b) => content.watched[a] - content.watched[b],
);

function drawCorrelations(step) {
  const lambda = valueAt(lambdas, step);
  // At λ = 0 the correlations are rounding errors, which the scale must not magnify.
  const reach = 1.2 * (lambda || lambdas[lastKnot - 1] || 1);
  const values = watchedRows.map((row) => correlationAt(row, step));
  const lowest = content.positive
    ? Math.min(-reach, ...values.map((value) => 1.1 * value))
    : -reach;
  const { trace, layout } = byVariable(
    watchedRows.map((row) => content.watched[row]),
    values,
  );
  const across = { xref: "paper", x0: 0, x1: 1, layer: "below" };
  const bounds = content.positive ? [lambda] : [lambda, -lambda];
  draw("correlations", [{ ...trace, mode: "markers" }], {
    ...layout,
    yaxis: axis(content.correlationTitle.replace("\n", "<br>"), { range: [lowest, reach] }),
    shapes: [
      {
        ...across,
        type: "rect",
        y0: bounds[1] ?? lowest,
        y1: lambda,
        fillcolor: "#0072b214",
        line: { width: 0 },
      },
      ...bounds.map((y) => ({
        ...across,
        type: "line",
        y0: y,
        y1: y,
        line: { color: "#555", width: 1 },
      })),
    ],
    annotations: bounds.map((y, k) => ({
      text: k ? "−λ" : "λ",
      xref: "paper",
      x: 1,
      y,
      yshift: k ? -10 : 10,
      showarrow: false,
    })),
  });
}

function listValues(coefficients, step) {
  const rows = document.createDocumentFragment();
  const add = (name, value, colour) => {
    const row = rows.appendChild(document.createElement("tr"));
    row.style.setProperty("--colour", colour);
    row.insertCell().textContent = name;
    row.insertCell().textContent = Number(value.toPrecision(8));
  };
  coefficients.forEach((value, j) => value && add(content.names[j], value, colourOf(j)));
  if (intercepts) add("(intercept)", valueAt(intercepts, step), "transparent");
  byId("values").replaceChildren(rows);
}
