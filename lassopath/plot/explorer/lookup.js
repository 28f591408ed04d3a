// The table of values, the search in it, and the variable that a click selects.

const MOST_MATCHES = 200;

function button(text, value, onclick) {
  return Object.assign(document.createElement("button"), { textContent: text, value, onclick });
}

// Replace what an element holds. A button's successor, which has its value, gets its focus.
function refill(id, ...children) {
  const value = byId(id).querySelector(":focus")?.value;
  byId(id).replaceChildren(...children);
  byId(id).querySelector(`[value="${value}"]`)?.focus({ preventScroll: true });
}

function nameButton(variable, text, colour) {
  const element = button(text, variable, () => select(variable === selected ? null : variable));
  Object.assign(element, { className: "name", ariaPressed: variable === selected });
  element.style.setProperty("--colour", colour);
  return element;
}

let matches = null; // the variables that the search finds

function search() {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const wanted = plain(byId("search").value.trim());
  matches = wanted ? [...names.keys()].filter((j) => plain(names[j]).includes(wanted)) : null;
  matches?.sort((a, b) => names[a].length - names[b].length); // a whole name comes first
  listValues(stepOf(lambda));
}

function listValues(step) {
  const rows = document.createDocumentFragment();
  const add = (name, value) => {
    const row = rows.appendChild(document.createElement("tr"));
    row.insertCell().append(name);
    Object.assign(row.insertCell(), { textContent: rounded(value, 8), title: value });
  };
  const colourOf = colouring();
  for (const j of matches?.slice(0, MOST_MATCHES) ?? activeAt(step)) {
    add(nameButton(j, names[j], colourOf(j)), coefficientAt(j, step));
  }
  if (path.intercepts && !matches) add("(intercept)", valueAt(path.intercepts, step));
  refill("values", rows);
  const first = matches?.length > MOST_MATCHES ? `, the first ${MOST_MATCHES}` : "";
  byId("listed").textContent = matches
    ? `${matches.length.toLocaleString("en")} found${first}`
    : "Model, in original units";
}

// Tell the selected variable's events; each λ is a way to its knot.
function tellHistory() {
  if (selected === null) return byId("history").replaceChildren();
  const events = path.events.filter(({ variable }) => variable === selected);
  const parts = events.flatMap((event, k) => [
    `${k ? "," : ""} ${verb(event)} at λ = `,
    button(written(path.lambdas[event.knot]), k, () => show(path.lambdas[event.knot])),
  ]);
  const always = path.runs[selected] ? " is active" : " is zero";
  const story = parts.length ? parts : [`${always} on all of this path`];
  refill("history", names[selected], ...story, ".");
}

// A search that does not find the variable is dropped, so the page speaks of one at a time.
function select(variable, sought) {
  selected = variable;
  if (variable !== null && !matches?.includes(variable)) sought ??= "";
  byId("search").value = sought ?? byId("search").value;
  search();
  redraw();
}
