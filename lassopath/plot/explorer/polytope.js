// The null polytope in the plane, as λ shrinks it.

// Keep the part of a polygon where normal·r ≤ bound. A corner names the edge that it starts.
function cut(polygon, normal, bound, name, slack) {
  const excess = ({ r }) => normal[0] * r[0] + normal[1] * r[1] - bound;
  return polygon.flatMap((corner, i) => {
    const next = polygon[(i + 1) % polygon.length];
    const [here, there] = [excess(corner), excess(next)];
    const inside = here <= slack;
    if (inside === there <= slack) return inside ? [corner] : [];
    const share = Math.min(Math.max(here / (here - there), 0), 1);
    const r = corner.r.map((value, k) => value + share * (next.r[k] - value));
    return inside ? [corner, { r, name }] : [{ r, name: corner.name }];
  });
}

function nullPolygon(lambda, reach) {
  const { columns, weights, names } = content.plane;
  let polygon = [
    [1, 1],
    [-1, 1],
    [-1, -1],
    [1, -1],
  ].map((r) => ({ r: r.map((value) => value * reach) }));
  columns.forEach((column, j) => {
    const slack = 1e-12 * reach * Math.hypot(...column);
    for (const sign of content.positive ? [1] : [1, -1]) {
      const name = (sign > 0 ? "+" : "−") + escaped(names[j]);
      polygon = cut(
        polygon,
        column.map((value) => sign * value),
        lambda * weights[j],
        name,
        slack,
      );
    }
  });
  return polygon;
}

function drawPolytope(step) {
  const { y, residuals, transformed } = content.plane;
  const [blue, red] = content.palette;
  const reach = 1.2 * Math.hypot(...y) || 1;
  const polygon = nullPolygon(valueAt(lambdas, step), 3 * reach);
  const residual = residuals.map((values) => valueAt(values, step));
  const through = (points) => ({ x: points.map((r) => r[0]), y: points.map((r) => r[1]) });
  const edges = polygon
    .map(({ r, name }, i) => ({ name, ends: [r, polygon[(i + 1) % polygon.length].r] }))
    .filter(({ name, ends: [a, b] }) => name && Math.hypot(a[0] - b[0], a[1] - b[1]) > 0.1 * reach);
  // The corners go anticlockwise, so the outside is on each edge's right.
  const spots = edges.map(({ ends: [a, b] }) => {
    const gap = (0.13 * reach) / Math.hypot(a[0] - b[0], a[1] - b[1]);
    return [(a[0] + b[0]) / 2 + gap * (b[1] - a[1]), (a[1] + b[1]) / 2 + gap * (a[0] - b[0])];
  });
  const title = (row) => `row ${row}${transformed ? ", centred or weighted" : ""}`;
  draw(
    "polytope",
    [
      {
        ...through([...polygon, polygon[0]].map(({ r }) => r)),
        mode: "lines",
        fill: "toself",
        fillcolor: `${blue}24`,
        line: { color: blue },
        hoverinfo: "skip",
      },
      { ...through(spots), mode: "text", text: edges.map(({ name }) => name), hoverinfo: "text" },
      {
        ...through([residual, y]),
        mode: "lines",
        line: { color: red, dash: "dash" },
        hoverinfo: "skip",
      },
      { ...through([y]), mode: "markers", name: "y", marker: { color: "#222", size: 10 } },
      {
        ...through([residual]),
        mode: "markers",
        name: "residual",
        marker: { color: red, size: 8 },
      },
    ].map((trace) => ({ ...trace, showlegend: "name" in trace })),
    {
      xaxis: axis(title(0), { range: [-reach, reach], constrain: "domain", zerolinecolor: "#ccc" }),
      yaxis: axis(title(1), {
        range: [-reach, reach],
        constrain: "domain",
        zerolinecolor: "#ccc",
        scaleanchor: "x",
      }),
      margin: { ...MARGIN, r: 100 },
      showlegend: true,
    },
  );
}
