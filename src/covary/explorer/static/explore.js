// The Explore mode: what the pointer, the keys and the buttons do to the points.

import { busy, complain, download } from "./api.js";
import { showChoice } from "./data.js";
import { byId, say } from "./dom.js";
import { ARROWS, enableDragging, nearest } from "./dragging.js";
import { edits } from "./edits.js";
import { drawRings, follow, plot, refresh, scene, selectedPoint } from "./scene.js";

export function show(options) {
  if (!edits.table) return;
  refresh(options);
  showChoice();
  showSelection();
  byId("undo").disabled = !edits.canUndo;
  byId("redo").disabled = !edits.canRedo;
  byId("reset").disabled = !edits.changed;
}

function showSelection() {
  const point = selectedPoint();
  byId("hint").hidden = Boolean(point);
  byId("selection").hidden = !point;
  if (!point) return plot.svg.setAttribute("aria-label", "Scatter plot");
  const [x, y] = [plot.x.write(point.x), plot.y.write(point.y)];
  say("selected-name", `Row ${point.row + 1}`);
  for (const [name, value] of Object.entries({ x, y })) {
    Object.assign(byId(`selected-${name}`), { value, size: Math.max(5, value.length) });
  }
  say("leave-out", point.leftOut ? "Put back" : "Leave out");
  plot.svg.setAttribute("aria-label", `Scatter plot. Row ${point.row + 1} is at ${x}, ${y}.`);
}

function select(row) {
  scene.selected = row;
  drawRings();
  showSelection();
}

function selectNext(step) {
  const ordered = scene.points.toSorted((a, b) => a.x - b.x || a.row - b.row);
  const place = ordered.findIndex(({ row }) => row === scene.selected);
  select(ordered.at(place < 0 ? Math.min(step, 0) : (place + step) % ordered.length)?.row);
}

const snapped = ({ x, y }) => ({ x: plot.x.snap(x), y: plot.y.snap(y) });

function add(values) {
  const neighbour = nearest(plot, scene.points, plot.px(values.x), plot.py(values.y));
  scene.selected = edits.add(snapped(values), neighbour);
  show();
}

const addInTheMiddle = () => add({ x: plot.x.at(0.5), y: plot.y.at(0.5) });

/** Return a function that edits the selected point, if there is one. */
const editing = (edit) => (...details) => {
  if (!selectedPoint()) return;
  edit(selectedPoint(), ...details);
  show();
};

const remove = editing(({ row }) => edits.delete(row));

const toggleLeftOut = editing(({ row, leftOut }) =>
  edits.setLeftOut(leftOut ? edits.leftOut.filter((other) => other !== row) : [...edits.leftOut, row]),
);

const nudge = editing((point, [right, up], { shiftKey, repeat }) => {
  const moved = (axis, value, way) =>
    way ? axis.snap(value + way * (shiftKey ? 10 : 1) * Math.max(axis.grain, axis.width / 150)) : value;
  edits.place({ ...point, x: moved(plot.x, point.x, right), y: moved(plot.y, point.y, up) }, repeat);
});

const retype = editing((point, name, text) => {
  const value = plot[name].read(text);
  if (Math.abs(value) < 1e300) edits.place({ ...point, [name]: value });
});

enableDragging(plot, {
  targets: () => scene.points,
  grab: ({ row }) => select(row),
  move(point, values, first) {
    if (!selectedPoint()) return;
    const moved = { ...point, ...snapped(values) };
    edits.place(moved, !first);
    follow(moved);
    showSelection();
  },
  drop: () => show(),
  tap: add,
});

const KEYS = {
  n: () => selectNext(1),
  p: () => selectNext(-1),
  l: toggleLeftOut,
  enter: addInTheMiddle,
  delete: remove,
  backspace: remove,
  escape: () => select(null),
};

plot.svg.addEventListener("keydown", (event) => {
  const arrow = selectedPoint() && ARROWS[event.key];
  const action = arrow ? () => nudge(arrow, event) : KEYS[event.key.toLowerCase()];
  if (!action || !edits.table || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

document.addEventListener("keydown", (event) => {
  const elsewhere = !plot.svg.clientWidth || event.target.closest("dialog, input:not([type])");
  if (elsewhere || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
  event.preventDefault();
  byId(event.shiftKey ? "redo" : "undo").click();
});

const save = (name, filename) =>
  busy(() => download(name, { ...edits.question, model: byId("model").value }, filename)).catch(complain);

const BUTTONS = {
  add: () => (addInTheMiddle(), plot.svg.focus()),
  delete: remove,
  "leave-out": toggleLeftOut,
  undo: () => (edits.undo(), show()),
  redo: () => (edits.redo(), show()),
  reset: () => (edits.reset(), show({ refit: true })),
  "leave-out-flagged": () => (edits.setLeftOut([...edits.leftOut, ...scene.view.outliers.rows]), show()),
  "put-back": () => (edits.setLeftOut([]), show()),
  "download-report": () => save("report", "covary-report.html"),
  "download-points": () => save("points", "edited-points.csv"),
};
for (const [id, action] of Object.entries(BUTTONS)) byId(id).onclick = () => edits.table && action();
for (const control of document.querySelectorAll(".switches input, #model")) control.onchange = () => show();
for (const name of ["x", "y"]) byId(`selected-${name}`).onchange = ({ target }) => retype(name, target.value);
