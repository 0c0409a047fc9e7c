// A scatter plot in SVG. It only draws: every curve and residual is given to it.

import { shape } from "./dom.js";
import { circle, colourOf, diamond, marker } from "./marks.js";

const LETTER_WIDTH = 7.5;
const MOST_SEPARATE = 50;
const FAR = 1e5; // Browsers misdraw paths that reach much further than this many pixels.
// Eighths of a pixel are exact in binary, so sums of them stay short in a path.
const bounded = (pixels) => Math.round(8 * Math.max(-FAR, Math.min(FAR, pixels))) / 8;

export class Plot {
  #layers = new Map();

  /** `layers` are names from back to front. `draw` is called whenever the size changes. */
  constructor(svg, layers, draw) {
    this.svg = svg;
    this.axesLayer = shape("g", { "aria-hidden": true });
    this.window = shape("rect");
    const inside = shape("g", { "clip-path": `url(#${svg.id}-window)` });
    for (const name of layers) this.#layers.set(name, inside.appendChild(shape("g", { "data-layer": name })));
    svg.append(shape("clipPath", { id: `${svg.id}-window` }, this.window), this.axesLayer, inside);
    new ResizeObserver(() => this.x && svg.clientWidth && draw()).observe(svg);
  }

  px = (x) => bounded(this.box.x + this.x.share(x) * this.box.width);

  py = (y) => bounded(this.box.y + (1 - this.y.share(y)) * this.box.height);

  /** Return the values at some pixels, kept inside the frame. */
  valuesAt(left, top) {
    const inside = (share) => Math.max(0.01, Math.min(0.99, share));
    return {
      x: this.x.at(inside((left - this.box.x) / this.box.width)),
      y: this.y.at(1 - inside((top - this.box.y) / this.box.height)),
    };
  }

  contains(left, top) {
    const { x, y, width, height } = this.box;
    return left >= x && left <= x + width && top >= y && top <= y + height;
  }

  drawAxes() {
    const width = Math.max(this.svg.clientWidth, 200);
    const height = Math.max(this.svg.clientHeight, 200);
    const upward = this.y.ticks(height / 70);
    const left = 32 + LETTER_WIDTH * Math.max(1, ...upward.map(({ text }) => text.length));
    const box = (this.box = { x: left, y: 8, width: width - left - 8, height: height - 52 });
    for (const [name, value] of Object.entries(box)) this.window.setAttribute(name, value);
    const bottom = box.y + box.height;
    const longest = Math.max(...this.x.ticks(6).map(({ text }) => text.length));
    const across = this.x.ticks(Math.max(2, box.width / Math.max(70, 1.7 * LETTER_WIDTH * longest)));
    const grid = [
      ...across.map(({ value }) => `M${this.px(value)} ${box.y}V${bottom}`),
      ...upward.map(({ value }) => `M${left} ${this.py(value)}h${box.width}`),
    ];
    const text = (words, x, y, anchor, more) => shape("text", { x, y, "text-anchor": anchor, ...more }, words);
    const fits = (tick) => this.px(tick.value) + (LETTER_WIDTH * tick.text.length) / 2 < width;
    this.axesLayer.replaceChildren(
      shape("path", { class: "grid", d: grid.join("") }),
      shape("path", { class: "frame", d: `M${left} ${box.y}h${box.width}V${bottom}H${left}Z` }),
      ...across.filter(fits).map((tick) => text(tick.text, this.px(tick.value), bottom + 17, "middle")),
      ...upward.map((tick) => text(tick.text, left - 7, this.py(tick.value) + 4, "end")),
      text(clipped(this.x.name, box.width), left + box.width / 2, height - 6, "middle", { class: "title" }),
      text(clipped(this.y.name, box.height), -box.y - box.height / 2, 13, "middle", {
        class: "title",
        transform: "rotate(-90)",
      }),
    );
  }

  /** Replace what a layer holds. Anything false among the shapes is skipped. */
  fill(layer, ...shapes) {
    this.#layers.get(layer).replaceChildren(...shapes.filter(Boolean));
  }

  points(points) {
    this.radius = points.length > 600 ? 2.5 : points.length > 80 ? 3.8 : 5.5;
    return points.map((point) => this.place(shape("path", { "data-row": point.row ?? "" }), point));
  }

  place(mark, { x, y, group, leftOut }) {
    mark.setAttribute("class", `point ${leftOut ? "left-out" : colourOf(group)}`);
    mark.setAttribute("d", marker(group, this.px(x), this.py(y), this.radius));
    return mark;
  }

  rings(points, kind, gap) {
    return path(kind, points.map(({ x, y }) => circle(this.px(x), this.py(y), this.radius + gap)).join(""));
  }

  curve(curve, kind) {
    return curve && path(kind, this.#through(curve.x, curve.y));
  }

  band(x, ends, kind) {
    return ends && path(kind, this.#through([...x, ...x.toReversed()], [...ends[0], ...ends[1].toReversed()]));
  }

  residuals({ x, y, fitted }) {
    return path("residuals", x.map((at, k) => `M${this.px(at)} ${this.py(y[k])}V${this.py(fitted[k])}`).join(""));
  }

  /** Draw squares that are square on the screen, each on the side that the line leaves free. */
  squares({ x, y, fitted }, rising) {
    const outlines = x.map((at, k) => {
      const side = this.py(fitted[k]) - this.py(y[k]);
      const [left, top] = [this.px(at) - Math.max(rising ? side : -side, 0), this.py(y[k]) + Math.min(side, 0)];
      return `M${left} ${top}h${Math.abs(side)}v${Math.abs(side)}H${left}Z`;
    });
    // Separate paths show where squares overlap, and a single one is quicker to draw.
    if (outlines.length > MOST_SEPARATE) return path("squares crowded", outlines.join(""));
    return shape("g", { class: "squares" }, ...outlines.map((d) => shape("path", { d })));
  }

  centroid([x, y]) {
    const [left, top] = [this.px(x), this.py(y)];
    const lines = `M${left} 0V${this.box.y + this.box.height}M${this.box.x} ${top}h${this.box.width}`;
    return shape("g", {}, path("centroid-lines", lines), path("centroid", diamond(left, top, 8)));
  }

  #through(x, y) {
    const known = x.flatMap((at, k) => (y[k] === null ? [] : [`${this.px(at)} ${this.py(y[k])}`]));
    return known.length ? `M${known.join("L")}` : "";
  }
}

const path = (kind, d) => shape("path", { class: kind, d });

function clipped(name, pixels) {
  const letters = Math.floor(pixels / (LETTER_WIDTH + 0.5));
  return name.length > letters ? `${name.slice(0, letters - 1)}…` : name;
}

/** Turn the server's columns into a list of points. */
export const pointsOf = ({ x, y, rows, groups }) =>
  x.map((at, k) => ({ x: at, y: y[k], row: rows?.[k], group: groups?.[k] }));
