// The path of another y, from formulas that are linear in y; plane.py derives them.

const ROUNDING = 1e-13; // on a sector's border, knots meet and coefficients vanish to within this

const dot = (a, b) => a[0] * b[0] + a[1] * b[1];
const evaluated = (form, y) => {
  const value = dot(form, y);
  return Math.abs(value) > ROUNDING * Math.hypot(...form) * Math.hypot(...y) ? value : 0;
};

function knotsFor(y) {
  const angle = Math.atan2(y[1], y[0]);
  const { sectors, knots: formulas } = content.plane.formulas;
  const knots = sectors
    .findLast(({ from }) => from <= angle)
    .knots.map((number) => formulas[number])
    .map(({ lambda, residual, coefs }) => ({
      lambda: Math.max(evaluated(lambda, y), 0),
      residual: residual.map((form) => dot(form, y)),
      coefs: coefs.map(([column, form]) => [column, evaluated(form, y)]).filter(([, b]) => b),
    }));
  return knots.filter(({ lambda }, k) => !k || lambda < (1 - ROUNDING) * knots[k - 1].lambda);
}

function pathFor(y) {
  const { variables, columns, weights } = content.plane;
  const knots = knotsFor(y);
  const runs = [];
  knots.forEach(({ coefs }, knot) => {
    for (const [column, value] of coefs) {
      const stretches = (runs[variables[column]] ??= []);
      const last = stretches.at(-1);
      if (last && last.first + last.values.length === knot) last.values.push(value);
      else stretches.push({ first: knot, values: [value] });
    }
  });
  const events = runs
    .flatMap((stretches, variable) =>
      stretches.flatMap(({ first, values }) => [
        { knot: first - 1, variable, kind: "enter" },
        { knot: first + values.length, variable, kind: "leave" },
      ]),
    )
    .filter(({ knot }) => knots[knot]);
  return {
    lambdas: knots.map(({ lambda }) => lambda),
    runs,
    events,
    correlation(row, knot) {
      const j = variables.indexOf(content.watched[row]);
      return j < 0 ? 0 : dot(columns[j], knots[knot].residual) / weights[j];
    },
    logEnd: (knots.at(-2)?.lambda ?? 0) / 100,
    chosen: null,
    y,
    residuals: knots.map(({ residual }) => residual),
  };
}
