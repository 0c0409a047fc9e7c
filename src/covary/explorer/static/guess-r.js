// Guess r: a fresh plot, a guess, the answer and a running score.

import { ask, complain, newSeed } from "./api.js";
import { Axis } from "./axis.js";
import { byId, element, say } from "./dom.js";
import { Plot, pointsOf } from "./plot.js";

const ROUNDS_LISTED = 5;
const plot = new Plot(byId("r-plot"), ["line", "points"], draw);
const slider = byId("r-guess");

let played = [];
let round = null; // Its seed, its points and, once it is answered, its line.
let waiting = false;

export function show() {
  if (!round) advance();
}

async function advance() {
  if (waiting) return;
  waiting = true;
  await (round && !round.curve ? check() : deal()).then(() => complain(null), complain);
  waiting = false;
}

async function deal() {
  const seed = newSeed();
  const { x, y } = await ask("r-puzzle", { seed });
  round = { seed, x, y };
  plot.x = new Axis("x", x);
  plot.y = new Axis("y", y);
  slider.value = 0;
  say("r-result", "");
  draw();
}

async function check() {
  const rounds = [...played, { seed: round.seed, guess: slider.valueAsNumber }];
  const marks = await ask("r-guess", { rounds });
  played = rounds;
  round.curve = marks.curve;
  say("r-result", marks.sentence);
  say("r-score", String(marks.score));
  say("r-rounds", String(played.length));
  say("r-miss", marks.meanMiss);
  const rows = marks.rounds.map(({ guess, r, points }, place) =>
    element("tr", {}, ...[place + 1, guess, r.text, points].map((cell) => element("td", {}, cell))),
  );
  byId("r-history").tBodies[0].replaceChildren(...rows.slice(-ROUNDS_LISTED).reverse());
  byId("r-history").hidden = false;
  draw();
}

function draw() {
  plot.drawAxes();
  plot.fill("points", ...plot.points(pointsOf(round)));
  plot.fill("line", plot.curve(round.curve, "curve"));
  slider.disabled = Boolean(round.curve);
  byId("r-submit").textContent = round.curve ? "Next plot" : "Check";
  showGuess();
}

const showGuess = () => say("r-shown", slider.valueAsNumber.toFixed(2));

slider.oninput = showGuess;
byId("r-form").onsubmit = async (event) => {
  event.preventDefault();
  await advance();
  (slider.disabled ? byId("r-submit") : slider).focus({ preventScroll: true });
};
