// Small helpers for the page. Text only ever goes in as text.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function shape(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Set an element's children, unless they are the same: a change lays the page out again. */
export function update(id, ...children) {
  const target = byId(id);
  const fresh = target.cloneNode();
  fresh.append(...children);
  if (!fresh.isEqualNode(target)) target.replaceChildren(...fresh.childNodes);
}

/** Show some text, or hide its element if there is none. */
export function say(id, text) {
  update(id, text ?? "");
  byId(id).hidden = !text;
}

/** Show a number from the server, keeping all of its digits in data-value. */
export function showFigure(id, figure, absent = "–") {
  const target = byId(id);
  update(id, figure?.text ?? absent);
  target.dataset.value = JSON.stringify(figure?.value ?? null);
  target.classList.toggle("long", target.textContent.length > 6);
}

export function fillSelect(select, names, chosen, none) {
  const options = names.map((name) => new Option(name, name));
  select.replaceChildren(...(none ? [new Option(none, "")] : []), ...options);
  select.value = chosen ?? "";
}

export const grouped = new Intl.NumberFormat("en").format;

export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
