// Show the mode that the address names.

import { complain } from "./api.js";
import { start } from "./data.js";
import * as explore from "./explore.js";
import * as guessLine from "./guess-line.js";
import * as guessR from "./guess-r.js";
import * as steps from "./steps.js";

const MODES = new Map([["explore", explore], ["steps", steps], ["guess-line", guessLine], ["guess-r", guessR]]);

function showMode() {
  const mode = MODES.has(location.hash.slice(1)) ? location.hash.slice(1) : "explore";
  for (const section of document.querySelectorAll("[data-mode]")) section.hidden = section.dataset.mode !== mode;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${mode}` ? "page" : null;
  complain(null);
  MODES.get(mode).show();
}

window.addEventListener("hashchange", showMode);
document.addEventListener("opened", showMode);
showMode();
start().catch(complain);
