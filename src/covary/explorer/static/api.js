// Every statistic comes from the server, through here.

import { element, say } from "./dom.js";

export class Refusal extends Error {
  constructor({ message, answers = [] }) {
    super(message);
    this.answers = answers;
  }
}

async function post(path, body) {
  const response = await fetch(`api/${path}`, { method: "POST", body }).catch(() => {
    throw new Refusal({ message: "The explorer has stopped. Run covary explore again to go on." });
  });
  if (response.ok) return response;
  const isJson = response.headers.get("content-type") === "application/json";
  throw new Refusal(isJson ? await response.json() : { message: await response.text() });
}

export const ask = async (name, question = {}) => (await post(name, JSON.stringify(question))).json();

export const upload = async (file) =>
  (await post(`upload?name=${encodeURIComponent(file.name)}`, file)).json();

export async function download(name, question, filename) {
  const href = URL.createObjectURL(await (await post(name, JSON.stringify(question))).blob());
  element("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Show or clear the message at the top of the page. */
export const complain = (error) => say("trouble", error?.message);

/** Do something that may be slow, with the cursor saying so. */
export async function busy(work) {
  document.body.classList.add("busy");
  try {
    return await work();
  } finally {
    document.body.classList.remove("busy");
  }
}

/**
 * Return a function that asks one question at a time, keeping only the newest of those that wait.
 * So replies come in order, and a fast drag builds no queue.
 */
export function inTurn(name, show, fail = complain) {
  let waiting = null;
  let asking = false;
  return async (question, context) => {
    waiting = { question, context };
    if (asking) return;
    asking = true;
    while (waiting) {
      const turn = waiting;
      waiting = null;
      await ask(name, turn.question)
        .then((reply) => show(reply, turn.context))
        .catch(fail);
    }
    asking = false;
  };
}

export const newSeed = () => crypto.getRandomValues(new Uint32Array(1))[0];
