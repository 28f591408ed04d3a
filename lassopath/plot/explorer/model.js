// The path, at any step: step 2.5 is halfway in λ between knots 2 and 3.

const content = JSON.parse(document.getElementById("content").textContent);

function unpack(text, Type = Float64Array) {
  const raw = atob(text);
  const bytes = new Uint8Array(raw.length);
  for (let i = 0; i < raw.length; i++) bytes[i] = raw.charCodeAt(i);
  return new Type(bytes.buffer);
}

const lambdas = unpack(content.lambdas);
const lastKnot = lambdas.length - 1;
const norms = unpack(content.norms);
const intercepts = content.intercepts && unpack(content.intercepts);
const factors = unpack(content.factors);
const correlations = unpack(content.correlations, Float32Array);

// For each variable that enters, its stretches of nonzero values.
const runs = [];
{
  const { rows, knots, starts } = content.runs;
  const values = unpack(content.runs.values);
  rows.forEach((row, i) => {
    (runs[row] ??= []).push({ first: knots[i], values: values.subarray(starts[i], starts[i + 1]) });
  });
}

// Exact, since everything shown is affine in λ between two knots.
function between(atKnot, step) {
  const knot = Math.floor(step);
  const share = step - knot;
  return share ? (1 - share) * atKnot(knot) + share * atKnot(knot + 1) : atKnot(knot);
}

const valueAt = (values, step) => between((knot) => values[knot], step);

function coefficientAt(variable, step) {
  return between((knot) => {
    const run = runs[variable].findLast((each) => each.first <= knot);
    return run?.values[knot - run.first] ?? 0;
  }, step);
}

function correlationAt(row, step) {
  const unit = lambdas[0] || 1;
  return unit * between((knot) => correlations[row * lambdas.length + knot], step);
}

function stepOf(lambda) {
  const below = lambdas.findIndex((knot) => knot <= lambda);
  if (below <= 0) return below ? lastKnot : 0;
  return below - (lambda - lambdas[below]) / (lambdas[below - 1] - lambdas[below]);
}

// Who enters and leaves at a knot.
function eventsAt(knot) {
  return runs.flatMap((stretches, variable) =>
    stretches.flatMap(({ first, values }) => [
      ...(first + values.length === knot ? [`${content.names[variable]} leaves`] : []),
      ...(first - 1 === knot ? [`${content.names[variable]} enters`] : []),
    ]),
  );
}
