// The worked steps for the points as they stand.

import { inTurn } from "./api.js";
import { byId, element } from "./dom.js";
import { edits } from "./edits.js";

const askForSteps = inTurn(
  "steps",
  ({ title, html }) => {
    byId("steps-title").textContent = title;
    byId("working").innerHTML = html; // The report's own markup, in which names are escaped.
  },
  ({ message }) => {
    byId("steps-title").textContent = "Worked steps";
    byId("working").replaceChildren(element("p", { className: "message", role: "alert" }, message));
  },
);

export function show() {
  if (edits.table) askForSteps({ ...edits.question, topic: byId("topic").value });
}

byId("topic").onchange = show;
