// The plot of the Explore mode, kept in step with the edits and with the server's view of them.

import { ask, complain, inTurn } from "./api.js";
import { Axis } from "./axis.js";
import { byId } from "./dom.js";
import { edits } from "./edits.js";
import { colourOf } from "./marks.js";
import { Plot } from "./plot.js";
import { showLegend, showReadout } from "./readout.js";

const LAYERS = ["bands", "residuals", "points", "curves", "rings"];
const on = (name) => byId(`show-${name}`).checked;

export const plot = new Plot(byId("plot"), LAYERS, drawAll);

/** What is on show: the table, its points, the selected row and the server's last reply. */
export const scene = { table: null, points: [], selected: null, view: {} };

export const selectedPoint = () => scene.points.find(({ row }) => row === scene.selected);

const askForView = inTurn("view", (view, table) => {
  if (table !== edits.table) return;
  complain(null);
  scene.view = view;
  if (view.outliers && edits.learn(view.outliers)) drawAll();
  showReadout(view);
  drawView();
  plot.svg.dispatchEvent(new Event("viewed"));
});

/** Redraw after any change, and ask for the new numbers. */
export function refresh({ refit = false } = {}) {
  const { table, points } = edits;
  const values = (name) => points.map((point) => point[name]);
  if (table !== scene.table) {
    Object.assign(scene, { table, selected: null, view: {} });
    showReadout(scene.view);
    refit = true;
  }
  for (const [place, name] of ["x", "y"].entries()) {
    if (refit) plot[name] = new Axis(table.choice[name], values(name), table.dates[place]);
    plot[name].include(values(name));
  }
  plot.svg.classList.toggle("grouped", table.labels.length > 0);
  drawAll();
  request(false);
}

/** Follow a point that is being dragged, leaving the axes and the other points alone. */
export function follow(point) {
  request(true);
  Object.assign(selectedPoint(), point);
  plot.place(plot.svg.querySelector(`[data-row="${point.row}"]`), point);
  drawRings();
}

function request(dragging) {
  const { table, question, changed } = edits;
  const model = byId("model").value;
  askForView({ ...question, model, dragging, residuals: on("residuals") || on("squares") }, table);
  table.starts ??= {};
  if (changed && !(model in table.starts)) {
    table.starts[model] = null;
    ask("view", { choice: table.choice, model, dragging }).then(({ curve }) => {
      table.starts[model] = curve;
      drawView();
    }, complain);
  }
}

function drawAll() {
  scene.points = edits.points;
  plot.drawAxes();
  plot.fill("points", ...plot.points(scene.points));
  drawView();
}

function drawView() {
  const { view, table } = scene;
  const { curve, residuals, centroid, groups = [] } = view;
  const shown = {
    bands: on("bands") && curve?.confidence,
    centroid: on("centroid") && centroid,
    start: edits.changed && table.starts?.[byId("model").value],
  };
  plot.fill("bands", ...["prediction", "confidence"].map((kind) => shown.bands && plot.band(curve.x, curve[kind], kind)));
  plot.fill(
    "residuals",
    residuals && on("squares") && plot.squares(residuals, curve.y.at(-1) > curve.y[0]),
    residuals && on("residuals") && plot.residuals(residuals),
  );
  plot.fill(
    "curves",
    plot.curve(shown.start, "start"),
    ...groups.map((group) => plot.curve(group.curve, `group-line ${colourOf(table.labels.indexOf(group.label))}`)),
    plot.curve(curve, "curve"),
    shown.centroid && plot.centroid(centroid),
  );
  drawRings();
  showLegend(view, shown);
}

export function drawRings() {
  const flagged = new Set(scene.view.outliers?.rows);
  plot.fill(
    "rings",
    plot.rings(scene.points.filter(({ row }) => flagged.has(row)), "flagged", 4),
    plot.rings([selectedPoint()].filter(Boolean), "selected", 8),
  );
}
