// The plane of y: the null polytope, the sign regions around it, and the projection.

const MOST_LABELS = 33;
const SYMBOL = 4; // a label of so few characters reads well even where it overhangs its region

const along = (r, direction, length) => r.map((value, k) => value + length * direction[k]);
const towards = (a, b) => along(b, a, -1);
const heading = (angle) => [Math.cos(angle), Math.sin(angle)];
const following = (ring, i) => ring[(i + 1) % ring.length];
const COMPASS = [0, 1, 2, 3].map((k) => heading((k * Math.PI) / 2).map(Math.round));
const box = (x, y) => [
  [x, y],
  [-x, y],
  [-x, -y],
  [x, -y],
];
const short = (value, size) =>
  String(Math.abs(value) > 1e-12 * size ? rounded(value, 4) : 0).replace("-", "−");

// Keep the part of a polygon where normal·r ≤ distance.
function cut(polygon, { normal, distance }, slack = 0) {
  return polygon.flatMap((corner, i) => {
    const next = following(polygon, i);
    const [here, there] = [corner, next].map((r) => dot(normal, r) - distance);
    const kept = here <= slack ? [corner] : [];
    if (here <= slack === there <= slack) return kept;
    const share = Math.min(Math.max(here / (here - there), 0), 1);
    return [...kept, along(corner, towards(corner, next), share)];
  });
}

function wallsAt(value) {
  const { columns, weights, sides, variables } = content.plane;
  return columns.flatMap((column, j) =>
    (sides[j] ? [sides[j]] : [1, -1]).map((sign) => ({
      normal: column.map((entry) => (sign * entry) / Math.hypot(...column)),
      distance: (value * weights[j]) / Math.hypot(...column),
      name: weights[j] ? (sign > 0 ? "+" : "−") + shortName(variables[j]) : "",
    })),
  );
}

// The y that project on an edge or a corner are that face plus the cone of its normals.
function regions(far) {
  // At λ = 0 the polytope is a point, whose faces could not be told apart.
  const farthest = wallsAt(1).reduce((most, { distance }) => Math.max(most, distance), 0);
  const walls = wallsAt(Math.max(lambda, (1e-6 * far) / (farthest || 1)));
  const slack = 1e-13 * far;
  const ring = walls
    .reduce((polygon, wall) => cut(polygon, wall, slack), box(far, far))
    .filter((r, i, all) => Math.hypot(...towards(r, following(all, i))) > 10 * slack);
  const label = (r) => {
    const touched = walls.filter(
      (wall) => wall.name && dot(wall.normal, r) > wall.distance - 100 * slack,
    );
    return touched.slice(0, 4).map(({ name }, k) => (k < 3 ? name : "…"));
  };
  const sides = ring.map((r, i) => towards(r, following(ring, i)));
  const outward = sides.map(([dx, dy]) => Math.atan2(-dx, dy)); // the ring runs anticlockwise
  const found = ring.flatMap((r, i) => {
    const next = following(ring, i);
    const turn = (following(outward, i) - outward[i] + 2 * Math.PI + 1e-9) % (2 * Math.PI);
    const beyond = (from, share) => along(from, heading(outward[i] + share * turn), 3 * far);
    const middle = along(r, sides[i], 0.5);
    const fan = [0, 0.25, 0.5, 0.75, 1].map((share) => beyond(next, share));
    return [
      { kind: "edge", words: label(middle), corners: [r, beyond(r, 0), fan[0], next] },
      { kind: "corner", words: label(next), corners: [next, ...fan] },
    ];
  });
  return [...found, { kind: "inside", words: [], corners: ring }];
}

function centroid(corners) {
  let [twice, centre] = [0, [0, 0]];
  corners.forEach((r, i) => {
    const next = following(corners, i);
    const part = r[0] * next[1] - r[1] * next[0];
    twice += part;
    centre = along(centre, along(r, next, 1), part);
  });
  return centre.map((value) => value / (3 * twice));
}

let reach = 0; // from 0 to the nearest side of the view

function planeView() {
  const { width, height } = byId("polytope").getBoundingClientRect();
  const scale = Math.min(width, height) / (2 * reach);
  return {
    half: [width / 2 / scale, height / 2 / scale],
    em: parseFloat(getComputedStyle(byId("polytope")).fontSize) / scale,
    toPixels: ([x, y]) => [width / 2 + scale * x, height / 2 - scale * y],
    fromPixels: (x, y) => [(x - width / 2) / scale, (height / 2 - y) / scale],
  };
}

// Return functions that add shapes, given in the coordinates of y, to the drawing.
function pen({ toPixels }) {
  const add = (tag, attributes) => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return byId("polytope").appendChild(element);
  };
  return {
    shape: (tag, kind, corners) =>
      add(tag, { class: kind, points: corners.map(toPixels).join(" ") }),
    spot: (kind, r) =>
      add("circle", { class: kind, r: "0.4em", transform: `translate(${toPixels(r)})` }),
    write(kind, r, ...lines) {
      const text = add("text", { class: kind, transform: `translate(${toPixels(r)})` });
      lines.forEach((line, k) => {
        const y = `${1.2 * k - 0.6 * (lines.length - 1)}em`;
        text.appendChild(add("tspan", { x: 0, y })).append(line);
      });
      return text;
    },
  };
}

function drawRegions({ shape, write }, { half, em, toPixels }) {
  const sides = COMPASS.map((normal, k) => ({ normal, distance: half[k % 2] }));
  const [, topLine] = toPixels([0, half[1] - 1.1 * em]); // which the axis's title takes
  const all = regions(2 * Math.hypot(...half));
  for (const { kind, words, corners } of all) {
    const seen = sides.reduce((polygon, side) => cut(polygon, side), corners);
    const onLeft = (r, i) => {
      const [dx, dy] = towards(r, following(corners, i));
      return dot([-dy, dx], towards(r, path.y)) >= 0;
    };
    const region = shape("polygon", corners.every(onLeft) ? `${kind} here` : kind, seen);
    const centre = centroid(seen);
    if (all.length > MOST_LABELS || !words.length || !centre.every(Number.isFinite)) continue;
    // Keep the label off the axis, and from under y.
    if (Math.abs(centre[1]) < 0.7 * em) centre[1] = 0.7 * em;
    const text = words.join(", ");
    const [dx, dy] = towards(path.y, centre).map((gap) => gap / em);
    if (Math.abs(dx) < 1 + 0.3 * text.length && Math.abs(dy) < 1.4) {
      centre[1] = path.y[1] + (dy < 0 ? -1.4 : 1.4) * em;
    }
    // Try one line, a line for each name, and small print; what fits in no way is left out.
    const stack = words.map((word, k) => (k < words.length - 1 ? `${word}, ` : word));
    for (const [look, lines] of [["signs", [text]], ["signs", stack], ["signs small", stack]]) {
      const label = write(look, centre, ...lines);
      const { width, height } = label.getBBox();
      const core = text.length <= SYMBOL ? 0.25 : 0.5;
      const ends = box(core * width, core * height).map((r) => along(toPixels(centre), r, 1));
      if (ends.every(([x, y]) => y > topLine && region.isPointInFill(new DOMPoint(x, y)))) break;
      label.remove();
    }
  }
}

function drawAxes({ shape, write }, { half, em }) {
  const decade = 10 ** Math.floor(Math.log10(0.8 * reach));
  const tick = decade * [5, 2, 1].find((each) => each * decade <= 0.81 * reach);
  COMPASS.slice(0, 2).forEach((direction, row) => {
    const at = (length, aside = 0) =>
      along(
        direction.map((d) => d * length),
        direction.toReversed(),
        aside * em,
      );
    shape("polyline", "axis", [at(-half[row]), at(half[row])]);
    for (const value of [-tick, tick]) {
      shape("polyline", "axis", [at(value, -0.3), at(value, 0.3)]);
      write("scale", at(value, row ? -1.4 : -0.9), short(value, 0));
    }
    write("scale", at(half[row] - (row ? 0.6 : 1.5) * em, row ? 1.6 : 0.7), `row ${row + content.first}`);
  });
}

function drawPolytope(step) {
  const { y } = path;
  const residual = [0, 1].map((row) => between((knot) => path.residuals[knot][row], step));
  const listed = (values) => `(${values.map((value) => short(value, reach)).join(", ")})`;
  const fit = activeAt(step).map((j) => `${shortName(j)} = ${short(coefficientAt(j, step), 0)}`);
  const note = content.plane.transformed ? "; the rows are centred or weighted" : "";
  byId("solution").textContent =
    `Residual ${listed(residual)}${note}  ·  ${fit.join(", ") || "b = 0"}`;

  const view = planeView();
  const tools = pen(view);
  byId("polytope").replaceChildren();
  drawRegions(tools, view);
  drawAxes(tools, view);
  tools.shape("polyline", "fit", [residual, y]);
  tools.spot("residual", residual);
  const [left, top] = view.toPixels(y);
  Object.assign(byId("handle").style, { left: `${left}px`, top: `${top}px` });
}

// Zoom so that y is in view, with room to move.
function frame(y) {
  reach = 1.3 * Math.max(Math.hypot(...stored.y), Math.hypot(...y)) || 1;
}

// Return the y under the pointer, kept in view and rounded to about a pixel.
function pointedAt({ clientX, clientY }) {
  const { left, top } = byId("polytope").getBoundingClientRect();
  const { half, fromPixels } = planeView();
  const grain = 10 ** Math.floor(Math.log10(reach / 50));
  return fromPixels(clientX - left, clientY - top).map((value, k) => {
    const inside = Math.min(Math.max(value, -0.95 * half[k]), 0.95 * half[k]);
    return rounded(Math.round(inside / grain) * grain, 8);
  });
}
