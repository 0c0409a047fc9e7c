// Opening data: files, pasted cells, examples and columns. A refusal leaves the plot as it was.

import { Refusal, ask, busy, upload } from "./api.js";
import { byId, element, fillSelect } from "./dom.js";
import { edits } from "./edits.js";

const dialog = byId("data-dialog");
const form = byId("reading-form");
const READING = ["sheet", "missing", "decimal", "dates", "encoding"];

let limit = Infinity;
let attempt = null; // The table that the reading options are about: the last one tried.
let latest = 0;

/** Open the first table. From then on the document hears "opened" for each new one. */
export async function start() {
  const offer = await ask("start");
  limit = offer.limit;
  const button = ({ title, ...choice }) => element("button", { onclick: () => open(title, choice) }, title);
  byId("examples").replaceChildren(...offer.examples.map(button));
  await open("the file", offer.first, { stay: true });
}

export function showChoice() {
  const { title, choice, numeric, groupable } = edits.table;
  byId("choose-data").textContent = title;
  fillSelect(byId("x-name"), numeric, choice.x);
  fillSelect(byId("y-name"), numeric, choice.y);
  fillSelect(byId("group-name"), groupable, choice.group, "None");
}

/** Open a choice, or the promise of one. Only the newest request counts. */
async function open(title, wanted, { stay = false } = {}) {
  const turn = ++latest;
  let tried = null;
  try {
    await busy(async () => {
      tried = { title, choice: await wanted };
      tried = await ask("open", { suggest: true, ...tried.choice });
    });
    if (turn !== latest) return;
    if (tried.refusal) throw new Refusal(tried.refusal);
  } catch (error) {
    if (turn === latest) showDialog(tried, error);
    return;
  }
  edits.open(tried);
  dialog.close();
  if (!stay && location.hash !== "#steps") location.hash = "explore";
  document.dispatchEvent(new Event("opened"));
}

function openFile(file) {
  const message = `${file.name} is over ${limit / 2 ** 20} MB. Open it with covary explore FILE, which has no limit.`;
  return open(file.name, file.size > limit ? Promise.reject(new Refusal({ message })) : upload(file));
}

const openCells = (text) => openFile(new File([text], "pasted cells"));

function showDialog(table, refusal) {
  attempt = table;
  byId("refusal").hidden = !refusal;
  byId("refusal-text").textContent = refusal?.message ?? "";
  const answer = ({ name, value }) => element("button", { onclick: () => reread(name, value) }, `Use ${name}: ${value}`);
  byId("answers").replaceChildren(...(refusal?.answers ?? []).map(answer));
  byId("reading").hidden = !table;
  byId("reading").open = Boolean(refusal?.answers?.length || (refusal && table?.names));
  if (table) {
    byId("reading-title").textContent = table.title;
    for (const name of ["x", "y"]) fillSelect(form.elements[name], table.names ?? [], table.choice[name], "Any");
    for (const name of READING) form.elements[name].value = table.choice.reading?.[name] ?? "";
  }
  if (edits.table) showChoice();
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

/** Read the table again as the form says, with one more answer if that is given. */
function reread(name, value) {
  const { x, y, ...reading } = Object.fromEntries(new FormData(form));
  if (name) reading[name] = value;
  const sameSheet = reading.sheet === (attempt.choice.reading?.sheet ?? "");
  open(attempt.title, { table: attempt.choice.table, reading, ...(sameSheet && { x, y }) });
}

form.onsubmit = (event) => (event.preventDefault(), reread());
byId("choose-data").onclick = () => showDialog(edits.table);
byId("close-dialog").onclick = () => dialog.close();
byId("use-cells").onclick = () => openCells(byId("cells").value);
byId("file").onchange = async ({ target }) => {
  if (target.files.length) await openFile(target.files[0]);
  target.value = "";
};

for (const role of ["x", "y", "group"]) {
  byId(`${role}-name`).onchange = ({ target }) => {
    const { title, choice } = edits.table;
    const other = { x: "y", y: "x" }[role];
    const swapped = choice[other] === target.value && { [other]: choice[role] };
    open(title, { ...choice, [role]: target.value, ...swapped, suggest: role !== "group" });
  };
}

document.addEventListener("paste", ({ target, clipboardData }) => {
  const text = clipboardData.getData("text/plain");
  if (text.includes("\n") && !target.closest("input, textarea")) openCells(text);
});

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop" && event.dataTransfer.files.length) openFile(event.dataTransfer.files[0]);
  });
}
