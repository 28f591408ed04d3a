// The whole path, with a cursor at the current λ and a dashed line at the chosen one.

const NUMBER_WIDTH = 70; // that a number on the axis needs, in pixels
const CURVE_POINTS = 200; // on a log axis, where segments bend

// Each axis gives the place of a λ. On all of them the path runs from left to right.
const abscissas = {
  log: { name: "log λ", title: "λ (log scale)", at: (value) => Math.max(value, path.logEnd) },
  lambda: { name: "λ", title: "λ", at: (value) => value },
  norm: { name: "ℓ1 norm", title: content.normTitle, at: (value) => normAt(stepOf(value)) },
  step: { name: "step", title: "step", at: stepOf },
};

function abscissa() {
  const kind = byId("abscissa").value;
  const log = kind === "log" && path.logEnd > 0;
  return { log, ...abscissas[kind === "log" && !log ? "lambda" : kind] };
}

// The values of λ to draw through, from the largest down.
function grid(log) {
  const top = Math.max(path.lambdas[0], path.chosen ?? 0, path === stored ? 0 : lambda);
  const knots = [...new Set([top, ...path.lambdas, ...content.crossings])];
  const more = Array.from(
    { length: log ? CURVE_POINTS : 0 },
    (_, k) => path.logEnd * (top / path.logEnd) ** (k / CURVE_POINTS),
  );
  return [...knots.filter((knot) => knot || !log), ...more].sort((a, b) => b - a);
}

function curve(variable, xs, steps, colour) {
  const faint = rankOf(variable) < 0 && variable !== selected;
  const entry = faint ? steps.findIndex((step) => step >= path.runs[variable][0].first - 1) : 0;
  return {
    x: xs.slice(entry),
    y: steps.slice(entry).map((step) => coefficientAt(variable, step) * factors[variable] || 0),
    mode: xs.length > 1 ? "lines" : "markers",
    marker: { color: colour },
    line: { simplify: faint, color: colour, width: variable === selected ? 3.5 : faint ? 0.8 : 2 },
    opacity: selected === null || variable === selected ? 1 : 0.3,
    meta: variable,
    hoverinfo: "text",
    hovertext: escaped(names[variable]),
  };
}

function horizontalAxis({ log, title }, xs) {
  const farthest = xs[0] < xs.at(-1) ? Math.max(...xs) : xs.at(-1); // under LAR the norm can fall again
  const [first, last] = [xs[0], farthest].map((x) => (log ? Math.log10(x) : x));
  const room = 0.02 * (last - first);
  const look = axis(title, { type: "linear", showgrid: false, zeroline: false });
  if (room) look.range = [first - room, last + room];
  if (!log) return look;
  // Over a decade or more, Plotly's own ticks would run into each other.
  const [left, right] = zooms.path?.xaxis ?? [first, last];
  const decades = Math.abs(left - right);
  const stride = Math.ceil((decades * NUMBER_WIDTH) / byId("path").clientWidth);
  const dtick = decades < 1 ? undefined : decades < 2 ? "D2" : stride;
  return { ...look, type: "log", dtick, tickformat: "~g" };
}

function drawPath() {
  const { log, at, title } = abscissa();
  const through = grid(log);
  const [xs, steps] = [through.map((value) => at(value)), through.map(stepOf)];
  const others = path.runs.flatMap((_, variable) => (rankOf(variable) < 0 ? [variable] : []));
  const backToFront = [...others, ...content.leading.toReversed()].filter((j) => j !== selected);
  if (selected !== null) backToFront.push(selected);

  const upright = (value, line, more) => {
    const x = at(value);
    return { type: "line", x0: x, x1: x, yref: "paper", y0: 0, y1: 1, line, ...more };
  };
  const shapes = [...(lastKnot() < FEW ? path.lambdas : [])]
    .filter((knot) => knot || !log)
    .map((knot) => upright(knot, { color: theme("rule"), width: 1 }, { layer: "below" }));
  if (path.chosen !== null) {
    shapes.push(
      upright(path.chosen, { color: theme("ink"), width: 1.5, dash: "dash" }, { name: "chosen" }),
    );
  }
  const cut = selected === null && path.cut;
  const colourOf = colouring();
  refill("legend", ...content.leading.map((j) => nameButton(j, shortName(j), colourOf(j))));
  draw(
    "path",
    backToFront.map((variable) => curve(variable, xs, steps, colourOf(variable))),
    {
      xaxis: horizontalAxis({ log, title }, xs),
      yaxis: cut
        ? axis(`${content.coefficientTitle}<br>${content.cutNote}`, { range: [...cut] })
        : axis(content.coefficientTitle),
      shapes,
    },
  );
  moveCursor();
}

// The cursor is a plain element over the plot, so moving it redraws no curve.
function moveCursor() {
  const { xaxis } = byId("path").layout;
  const area = byId("path").querySelector(".nsewdrag").getBBox();
  const x = abscissa().at(lambda);
  const [left, right] = xaxis.range;
  const share = ((xaxis.type === "log" ? Math.log10(x) : x) - left) / (right - left);
  Object.assign(byId("cursor").style, {
    left: `${area.x + share * area.width}px`,
    top: `${area.y}px`,
    height: `${area.height}px`,
  });
  byId("cursor").hidden = !(0 <= share && share <= 1);
}
