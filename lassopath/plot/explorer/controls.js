// The slider, the buttons and the box for λ all set one step, which every view shows.

let step = 0;

function describeStep(coefficients) {
  const knot = Math.floor(step);
  const events = eventsAt(knot).join(", ");
  const place =
    step === knot
      ? `Knot ${knot} of ${lastKnot}${events && ": "}${events}`
      : `Between knots ${knot} and ${knot + 1}`;
  const active = coefficients.filter(Boolean).length;
  const norm = Number(valueAt(norms, step).toPrecision(5));
  return `${active} of ${content.p.toLocaleString("en")} variables active  ·  ℓ1 norm ${norm}  ·  ${place}`;
}

function show(wanted) {
  step = Math.min(Math.max(wanted, 0), lastKnot);
  const coefficients = runs.map((_, variable) => coefficientAt(variable, step));
  byId("slider").value = step;
  byId("lambda").value = Number(valueAt(lambdas, step).toPrecision(8));
  byId("status").textContent = describeStep(coefficients);
  listValues(coefficients, step);
  moveCursor(step);
  drawCoefficients(coefficients);
  drawCorrelations(step);
  if (content.plane) drawPolytope(step);
}

const toPrevious = () => show(Math.ceil(step) - 1);
const toNext = () => show(Math.floor(step) + 1);

byId("previous").onclick = toPrevious;
byId("next").onclick = toNext;
byId("slider").max = lastKnot;
byId("slider").oninput = ({ target }) => show(target.valueAsNumber);
byId("slider").onkeydown = (event) => {
  const move = {
    ArrowLeft: toPrevious,
    ArrowDown: toPrevious,
    ArrowRight: toNext,
    ArrowUp: toNext,
  }[event.key];
  if (move) event.preventDefault();
  move?.();
};
byId("lambda").onchange = ({ target }) =>
  show(target.value === "" ? step : stepOf(target.valueAsNumber));
byId("abscissa").append(...Object.keys(abscissas).map((name) => new Option(name)));
if (content.plane) byId("abscissa").value = "λ";
byId("abscissa").onchange = drawPath;
byId("plane").hidden = !content.plane;
document.body.classList.toggle("planar", Boolean(content.plane));

drawPath().then((plot) => {
  plot.on("plotly_afterplot", () => moveCursor(step));
  show(content.chosen === null ? lastKnot / 4 : stepOf(content.chosen));
});
