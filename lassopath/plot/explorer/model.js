// The path, at any step: step 2.5 is halfway in λ between knots 2 and 3.

const content = JSON.parse(document.getElementById("content").textContent);

function unpack(text, Type = Float64Array) {
  const raw = atob(text);
  const bytes = new Uint8Array(raw.length);
  for (let i = 0; i < raw.length; i++) bytes[i] = raw.charCodeAt(i);
  return new Type(bytes.buffer);
}

// A variable is an index here. Those that the page has numbers for come first.
const names = [];
{
  const nameOf = (column) => content.names?.[column] ?? `x${column + content.first}`;
  const known = new Set(content.columns);
  for (const column of known) names.push(nameOf(column));
  for (let column = 0; column < content.p; column++) {
    if (!known.has(column)) names.push(nameOf(column));
  }
}
const factors = unpack(content.factors);
const penalties = unpack(content.penalties);

function storedPath() {
  const lambdas = unpack(content.lambdas);
  const correlations = unpack(content.correlations, Float32Array);
  const { rows, knots, starts } = content.runs;
  const values = unpack(content.runs.values);
  const runs = []; // for each variable that enters, its stretches of nonzero values
  rows.forEach((row, i) => {
    (runs[row] ??= []).push({ first: knots[i], values: values.subarray(starts[i], starts[i + 1]) });
  });
  return {
    lambdas,
    runs,
    events: content.events.map(([knot, variable, kind]) => ({ knot, variable, kind })),
    intercepts: content.intercepts && unpack(content.intercepts),
    correlation: (row, knot) => (lambdas[0] || 1) * correlations[row * lambdas.length + knot],
    logEnd: content.logEnd,
    cut: content.cut,
    chosen: content.chosen,
    y: content.plane?.y,
    residuals: content.plane?.residuals,
  };
}

// What the page shows. Dragging y replaces the path.
const stored = storedPath();
let path = stored;
let lambda = 0;
let selected = null;

const lastKnot = () => path.lambdas.length - 1;

// Exact, since coefficients and correlations are affine in λ between two knots.
function between(atKnot, step) {
  const knot = Math.floor(step);
  const share = step - knot;
  return share ? (1 - share) * atKnot(knot) + share * atKnot(knot + 1) : atKnot(knot);
}

const valueAt = (values, step) => between((knot) => values[knot], step);

function coefficientAt(variable, step) {
  return between((knot) => {
    const run = path.runs[variable]?.findLast((each) => each.first <= knot);
    return run?.values[knot - run.first] ?? 0;
  }, step);
}

function stepOf(value) {
  const { lambdas } = path;
  const below = lambdas.findIndex((knot) => knot <= value);
  if (below <= 0) return below ? lastKnot() : 0;
  return below - (value - lambdas[below]) / (lambdas[below - 1] - lambdas[below]);
}

const activeAt = (step) => path.runs.flatMap((_, j) => (coefficientAt(j, step) ? [j] : []));
const normAt = (step) =>
  path.runs.reduce((sum, _, j) => sum + penalties[j] * Math.abs(coefficientAt(j, step)), 0);

// A coefficient is held only away from 0, so its sign tells at which bound.
function verb({ kind, variable, knot }) {
  const value = coefficientAt(variable, knot);
  const bound = `its ${value > 0 ? "upper" : "lower"} bound of ${rounded(value, 8)}`;
  return { hold: `reaches ${bound}`, release: `leaves ${bound}` }[kind] ?? `${kind}s`;
}

const rounded = (value, digits) => Number(value.toPrecision(digits));

// A λ as the page writes it: to eight digits, or enough to tell it from the other knots.
function written(value) {
  const near = path.lambdas.filter(
    (knot) => knot !== value && Math.abs(knot - value) < 1e-6 * value,
  );
  let digits = 8;
  while (near.some((knot) => rounded(knot, digits) === rounded(value, digits))) digits++;
  return rounded(value, digits);
}
