// The table on show and what has been done to its points, with undo. Opening a table can be undone too.

import { pointsOf } from "./plot.js";

const untouched = (table) => ({ table, placed: new Map(), deleted: [], leftOut: [] });

class Edits {
  #past = [];
  #future = [];
  #now = null;

  get table() {
    return this.#now?.table;
  }

  get leftOut() {
    return this.#now.leftOut;
  }

  get changed() {
    return this.#now.placed.size + this.#now.deleted.length + this.#now.leftOut.length > 0;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** The points to draw: the table's own, as moved, and the new ones. */
  get points() {
    const { table, placed } = this.#now;
    const [deleted, leftOut] = [new Set(this.#now.deleted), new Set(this.#now.leftOut)];
    return [...new Map([...table.known, ...placed]).values()]
      .filter(({ row }) => !deleted.has(row))
      .map((point) => ({ ...point, leftOut: leftOut.has(point.row) }));
  }

  /** All that the server needs to make the same points. */
  get question() {
    const { table, placed, deleted, leftOut } = this.#now;
    return { choice: table.choice, placed: [...placed.values()], deleted, leftOut };
  }

  open(table) {
    table.known = new Map();
    this.#change(untouched(table));
    this.learn(table.points);
  }

  /** Take in rows of the table, such as outliers that its sample lacked. Say if any was new. */
  learn(columns) {
    const { known, count } = this.table;
    const fresh = pointsOf(columns).filter(({ row }) => row < count && !known.has(row));
    for (const point of fresh) known.set(point.row, point);
    return fresh.length > 0;
  }

  /** Add a point, in the group of a neighbour, and return its row. */
  add({ x, y }, neighbour) {
    const { count } = this.table;
    const row = count + [...this.#now.placed.keys()].filter((taken) => taken >= count).length;
    this.place({ row, x, y, group: neighbour?.group, like: neighbour?.row });
    return row;
  }

  /** Move a point. The later moves of one drag are `continued`, so that one undo takes them all. */
  place(point, continued = false) {
    this.#change({ placed: new Map(this.#now.placed).set(point.row, point) }, continued);
  }

  delete(row) {
    this.#change({ deleted: [...this.#now.deleted, row], leftOut: this.leftOut.filter((r) => r !== row) });
  }

  setLeftOut(rows) {
    this.#change({ leftOut: [...new Set(rows)] });
  }

  reset() {
    this.#change(untouched(this.table));
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.#now);
    this.#now = from.pop();
  }

  #change(parts, continued = false) {
    if (this.#now && !continued) this.#past.push(this.#now);
    this.#future = [];
    this.#now = { ...this.#now, ...parts };
  }
}

export const edits = new Edits();
