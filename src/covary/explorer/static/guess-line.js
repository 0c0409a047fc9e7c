// Guess the line: move it by two handles, then see the least-squares line.

import { ask, complain, inTurn, newSeed } from "./api.js";
import { Axis } from "./axis.js";
import { byId, say, shape, showFigure } from "./dom.js";
import { ARROWS, enableDragging } from "./dragging.js";
import { edits } from "./edits.js";
import { Plot, pointsOf } from "./plot.js";

const plot = new Plot(byId("line-plot"), ["squares", "lines", "points", "handles"], drawAll);

const knobs = ["Left", "Right"].map((side) =>
  shape("circle", { class: "handle", r: 10, tabindex: 0, role: "slider", "aria-label": `${side} handle` }),
);
plot.fill("handles", ...knobs);

let round = null; // Its points, its two handles, whether it is revealed, and the last reply.

const askForMarks = inTurn("line-guess", (marks, asked) => {
  if (asked !== round) return;
  complain(null);
  round.marks = marks;
  drawLines();
});

export function show() {
  const { table } = edits;
  byId("own-line").disabled = !table || table.known.size < table.complete || ownPoints().length < 3;
  if (!round) newRound();
}

const ownPoints = () => edits.points.filter(({ leftOut }) => !leftOut);

const newRound = () => ask("line-puzzle", { seed: newSeed() }).then(begin, complain);

function begin({ x, y }, names = { x: "x", y: "y" }, dates = []) {
  plot.x = new Axis(names.x, x, dates[0]);
  const snug = new Axis(names.y, y, dates[1]);
  plot.y = new Axis(names.y, [snug.low, snug.high], dates[1]); // With room for steep guesses.
  const handles = [0.06, 0.94].map((share) => ({ x: plot.x.at(share), y: plot.y.at(0.5) }));
  round = { x, y, handles, reveal: false, marks: {} };
  drawAll();
  mark();
}

function mark() {
  const { x, y, handles, reveal } = round;
  askForMarks({ x, y, reveal, handles: handles.flatMap((handle) => [handle.x, handle.y]) }, round);
}

function drawAll() {
  plot.drawAxes();
  plot.fill("points", ...plot.points(pointsOf(round)));
  drawLines();
}

function drawLines() {
  const { handles, marks, reveal } = round;
  const { residuals, best } = marks;
  const line = { x: handles.map(({ x }) => x), y: handles.map(({ y }) => y) };
  plot.fill("squares", residuals && plot.squares(residuals, line.y[1] > line.y[0]));
  plot.fill("lines", plot.curve(line, "guessed"), plot.curve(best?.curve, "curve"));
  for (const [place, { x, y }] of handles.entries()) {
    const attributes = { cx: plot.px(x), cy: plot.py(y), "aria-valuenow": Math.round(100 * plot.y.share(y)) };
    for (const [name, value] of Object.entries(attributes)) knobs[place].setAttribute(name, value);
  }
  showFigure("guess-ss", marks.ssResidual);
  showFigure("best-ss", best?.ssResidual, "?");
  byId("line-score").textContent = best?.score ?? "?";
  say("guess-equation", marks.equation);
  say("best-equation", best?.equation);
  say("line-result", best?.sentence);
  byId("reveal").disabled = reveal;
}

function raise(handle, y) {
  handle.y = Math.max(plot.y.at(0.01), Math.min(plot.y.at(0.99), y));
  drawLines();
  mark();
}

enableDragging(plot, { targets: () => round.handles, move: (handle, { y }) => raise(handle, y), extraReach: 8 });

for (const [place, knob] of knobs.entries()) {
  knob.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    const [right, up] = ARROWS[event.key];
    const handle = round.handles[place];
    raise(handle, handle.y + (right + up) * plot.y.width * (event.shiftKey ? 0.05 : 0.005));
  });
}

byId("new-line").onclick = newRound;
byId("reveal").onclick = () => {
  round.reveal = true;
  mark();
};
byId("own-line").onclick = () => {
  const points = ownPoints();
  begin({ x: points.map(({ x }) => x), y: points.map(({ y }) => y) }, edits.table.choice, edits.table.dates);
};
