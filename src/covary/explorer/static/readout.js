// The words and numbers beside the plot, and the key under it.

import { byId, counted, element, grouped, say, shape, showFigure, update } from "./dom.js";
import { edits } from "./edits.js";
import { circle, colourOf, diamond, marker } from "./marks.js";

export function showReadout(view) {
  say("message", view.message);
  say("sentence", view.sentence);
  for (const id of ["r", "rho", "rSquared", "interval", "p", "ssResidual"]) showFigure(id, view[id]);
  showFigure("equation", view.equation, "");
  say("scale", (view.scale ?? "y") === "y" ? "R²" : `R² (${view.scale})`);
  say("n", view.n === undefined ? "–" : grouped(view.n));
  update("findings", ...(view.findings ?? []).map((text) => element("li", {}, text)));
  const flagged = view.outliers?.rows.length;
  say("leave-out-flagged", flagged ? `Leave out ${counted(flagged, "outlier")}` : "");
  say("put-back", edits.leftOut.length ? `Put back ${counted(edits.leftOut.length, "point")}` : "");
  say("note", edits.table.note);
  byId("download-report").disabled = Boolean(view.message);
}

export function showLegend(view, shown) {
  const { labels, complete, known } = edits.table;
  const entry = (kind, d, text) =>
    element("li", {}, shape("svg", { class: "plot", "aria-hidden": true }, shape("path", { class: kind, d })), text);
  const block = "M1 2h18v12H1Z";
  const groups = labels.map((label, code) => {
    const r = view.groups?.find((group) => group.label === label)?.r;
    return entry(`point ${colourOf(code)}`, marker(code, 10, 8, 5), r ? `${label} (r = ${r})` : label);
  });
  const sample = `Showing a sample of ${grouped(known.size)} of ${counted(complete, "point")}.`;
  const entries = [
    known.size < complete && element("li", {}, element("b", {}, `${sample} The numbers use all of them.`)),
    ...groups,
    shown.start && entry("start", "M0 8h20", "before your changes"),
    shown.bands && entry("confidence", block, "95% for the mean"),
    shown.bands && entry("prediction", block, "95% for a new point"),
    shown.centroid && entry("centroid", diamond(10, 8, 7), "centroid"),
    view.outliers?.rows.length && entry("flagged", circle(10, 8, 6), "outlier"),
    edits.leftOut.length && entry("point left-out", circle(10, 8, 4.5), "left out"),
  ];
  update("legend", ...entries.filter(Boolean));
}
