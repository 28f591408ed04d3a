// The controls set λ, y or the selected variable, and every view follows.

const MOST_EVENTS = 4; // named at one knot

function describeStep(step) {
  const knot = Math.floor(step);
  const events = path.events
    .filter((event) => event.knot === knot)
    .map((event) => `${names[event.variable]} ${verb(event)}`);
  const more = events.length - MOST_EVENTS;
  const told = events.slice(0, MOST_EVENTS).join(", ") + (more > 0 ? ` and ${more} more` : "");
  let place = `Knot ${knot} of ${lastKnot()}${told && ": "}${told}`;
  if (step !== knot) place = `Between knots ${knot} and ${knot + 1}`;
  if (lambda > path.lambdas[0]) place = "Above the first knot";
  return [
    `${activeAt(step).length} of ${content.p.toLocaleString("en")} variables active`,
    `${content.normTitle} = ${rounded(normAt(step), 5)}`,
    place,
  ].join("  ·  ");
}

function setControls(value) {
  lambda = Math.max(value, path.lambdas.at(-1));
  const step = stepOf(lambda);
  Object.assign(byId("slider"), { max: lastKnot(), value: step });
  byId("lambda").value = written(lambda);
  byId("status").textContent = describeStep(step);
  byId("complaint").textContent = "";
  byId("return").disabled = lambda === path.chosen;
  if (content.plane) {
    path.y.forEach((entry, row) => (byId(`y${row}`).value = entry));
    byId("restore").disabled = path === stored;
  }
}

function show(value) {
  setControls(value);
  drawAtLambda();
}

function drawAtLambda() {
  const step = stepOf(lambda);
  if (content.plane) drawPolytope(step);
  listValues(step);
  moveCursor();
  drawCoefficients(step);
  drawCorrelations(step);
}

function redraw() {
  tellHistory();
  drawPath();
  drawAtLambda();
}

// Read typed text, with a point or a comma for the decimal mark; or say why not, and return null.
function readNumber(value, least = -Infinity) {
  const text = value.trim().replace("−", "-");
  const number = /\d/.test(text) && !/[box]/i.test(text) ? Number(text.replace(",", ".")) : NaN;
  let complaint = "";
  if (!Number.isFinite(number)) complaint = `“${text}” is not a number.`;
  else if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(text))
    complaint = `“${text}” could be ${text.replace(",", "")} or ${number}: type one of those.`;
  else if (number < least)
    complaint = `${text} is below the end of the path, at λ = ${written(least)}.`;
  if (!complaint) return number;
  show(lambda);
  byId("complaint").textContent = complaint;
  return null;
}

// A knot or the chosen λ, retyped as the page wrote it, means that very λ.
function typeLambda({ target }) {
  const end = path.lambdas.at(-1);
  const typed = readNumber(target.value, Math.min(end, written(end)));
  if (typed === null) return;
  const marks = [...path.lambdas, path.chosen ?? 0].filter(
    (mark) => Math.abs(mark - typed) <= 1e-6 * typed,
  );
  show(marks.find((mark) => written(mark) === typed) ?? typed);
}

const toPrevious = () => show(path.lambdas.findLast((knot) => knot > lambda) ?? lambda);
const toNext = () => show(path.lambdas.find((knot) => knot < lambda) ?? lambda);

function pressKey(event) {
  const { key, target, altKey, ctrlKey, metaKey } = event;
  if (key === "Escape") project(false);
  const moves = {
    // Elsewhere these keys move the caret, choose an option, or scroll.
    ...(!target.matches("input:not(#slider), select") && {
      ArrowLeft: toPrevious,
      ArrowRight: toNext,
    }),
    ...(target.matches("#slider") && { ArrowDown: toPrevious, ArrowUp: toNext }),
    ...(target.matches("#lambda") && { ArrowDown: toNext, ArrowUp: toPrevious }),
  };
  if (!moves[key] || altKey || ctrlKey || metaKey) return;
  event.preventDefault();
  moves[key]();
}

function usePath(other) {
  path = other;
  for (const id in zooms) delete zooms[id];
  byId("dashed").hidden = path !== stored;
  byId("stopped").textContent = path === stored ? content.stopNote : "";
  setControls(lambda);
  redraw();
}

function restore() {
  if (content.plane) frame(stored.y);
  usePath(stored);
}

function typeY() {
  const y = [byId("y0").value, byId("y1").value].map((text) => readNumber(text));
  if (y.includes(null)) return;
  frame(y);
  usePath(pathFor(y));
}

// Give the polytope the whole window, and the window the whole screen if the browser allows.
function project(on) {
  document.body.classList.toggle("projected", on);
  Object.assign(byId("project"), { ariaPressed: on, textContent: on ? "Close" : "Full screen" });
  if (on && document.fullscreenEnabled) document.documentElement.requestFullscreen();
  if (!on && document.fullscreenElement) document.exitFullscreen();
}

function connectPlane() {
  const handle = byId("handle");
  document.body.classList.add("planar");
  byId("plane").hidden = false;
  byId("response").hidden = !content.plane.formulas;
  byId("project").onclick = () => project(!document.body.classList.contains("projected"));
  document.onfullscreenchange = () => document.fullscreenElement || project(false);
  frame(stored.y);
  if (!content.plane.formulas) return handle.removeAttribute("title");
  handle.className = "movable";
  handle.onpointerdown = ({ pointerId }) => handle.setPointerCapture(pointerId);
  handle.onpointermove = (event) => {
    if (handle.hasPointerCapture(event.pointerId)) usePath(pathFor(pointedAt(event)));
  };
  byId("y0").onchange = byId("y1").onchange = typeY;
  byId("restore").onclick = restore;
}

function connectChoice() {
  const how = content.chosenBy ? `chosen by ${content.chosenBy}` : "the chosen value";
  byId("choice").hidden = false;
  byId("how").textContent = `λ = ${written(stored.chosen)}, ${how}.`;
  byId("return").onclick = () => {
    lambda = stored.chosen;
    restore();
  };
}

function connectCharts() {
  allowZoom("path", drawPath);
  byId("path").on("plotly_click", ({ points }) => select(points[0].data.meta));
  for (const id of ["coefficients", "correlations"]) {
    allowZoom(id, drawAtLambda);
    byId(id).onclick = ({ target }) => {
      const text = target.closest(".xtick")?.textContent;
      const variable = text ? names.findIndex((_, j) => shortName(j) === text) : -1;
      if (variable >= 0) select(variable);
    };
  }
  const views = [...document.querySelectorAll(".view")];
  const measure = () => views.map((view) => [view.clientWidth, view.clientHeight]).join();
  let drawn = measure();
  const resized = new ResizeObserver(() => {
    if (drawn !== measure()) requestAnimationFrame(redraw);
    drawn = measure();
  });
  for (const view of views) resized.observe(view);
  dark.onchange = redraw;
}

byId("previous").onclick = toPrevious;
byId("next").onclick = toNext;
byId("unzoom").onclick = () => usePath(path);
byId("slider").oninput = ({ target }) => show(valueAt(path.lambdas, target.valueAsNumber));
byId("lambda").onchange = typeLambda;
byId("search").oninput = search;
byId("search").onkeydown = ({ key }) => {
  if (key === "Enter" && matches?.length) select(matches[0]);
};
byId("abscissa").append(
  ...Object.entries(abscissas).map(([kind, { name }]) => new Option(name, kind)),
);
byId("abscissa").value = content.plane ? "lambda" : content.abscissa;
byId("abscissa").onchange = () => {
  delete zooms.path;
  drawPath();
};
byId("heights").textContent = content.coefficientTitle;
byId("bounded").textContent = `${content.correlationTitle}: ${content.envelopeRule}`;
document.onkeydown = pressKey;
// Leaving a box redraws the page, so the focus moves only once the click has found its target.
const clickable = ({ target }) => target.closest("button, .xtick");
document.onmousedown = (event) => !clickable(event);
const takeFocus = (event) => {
  if (clickable(event)?.matches(".xtick")) document.activeElement.blur();
  else clickable(event)?.focus();
};
document.addEventListener("click", takeFocus, true);
if (content.plane) connectPlane();
if (stored.chosen !== null) connectChoice();

lambda = stored.chosen ?? valueAt(path.lambdas, lastKnot() / 4);
// A page in a hidden tab of a notebook has no size to draw at until it is shown.
new ResizeObserver(([{ contentRect }], observer) => {
  if (!contentRect.width) return;
  observer.disconnect();
  requestAnimationFrame(() => {
    usePath(stored);
    connectCharts();
  });
}).observe(byId("path"));
