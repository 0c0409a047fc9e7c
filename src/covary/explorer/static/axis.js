// An axis of numbers, or of dates as days since 1970: its range, ticks and spelling.

const DAY = 86_400_000;
const MARGIN = 0.12;

export class Axis {
  /** Make an axis with room around some values. */
  constructor(name, values, dates = false) {
    const [least, most] = values.length ? [Math.min(...values), Math.max(...values)] : [1, 9];
    const margin = (most - least || Math.abs(most) * (dates ? 0.001 : 1) || 8) * MARGIN;
    Object.assign(this, { name, dates, low: least - margin, high: most + margin });
  }

  get width() {
    return this.high - this.low;
  }

  share(value) {
    return (value - this.low) / this.width;
  }

  at(share) {
    return this.low + share * this.width;
  }

  /** Make room beyond any value that is outside, or at the edge. */
  include(values) {
    const margin = this.width * MARGIN;
    for (const value of values) {
      if (this.share(value) < 0.02) this.low = value - margin;
      if (this.share(value) > 0.98) this.high = value + margin;
    }
  }

  /** The round amount that a moved point lands on, so that its digits stay few. */
  get grain() {
    if (this.dates) return this.width > 10 ? 1 : 1 / 1440;
    return 10 ** Math.floor(Math.log10(this.width / 70));
  }

  snap(value) {
    return Number((Math.round(value / this.grain) * this.grain).toPrecision(15));
  }

  ticks(count) {
    const rough = this.width / count;
    if (this.dates && rough > 20) return this.#calendarTicks(rough / 30.4);
    const unit = this.dates && rough < 1 ? (rough < 1 / 24 ? 1 / 1440 : 1 / 24) : 1;
    const step = unit * roundStep(rough / unit);
    const first = Math.ceil(this.low / step);
    const length = Math.min(Math.floor(this.high / step) - first + 1, 3 * count);
    return Array.from({ length }, (_, k) => Number(((first + k) * step).toPrecision(15))).map(
      (value) => ({ value, text: this.dates && step < 1 ? this.write(value).slice(5) : this.write(value) }),
    );
  }

  #calendarTicks(roughMonths) {
    const step = [1, 2, 3, 6].find((months) => months >= roughMonths) ?? 12 * Math.ceil(roundStep(roughMonths / 12));
    const start = new Date(this.low * DAY);
    const ticks = [];
    let month = Math.ceil((12 * start.getUTCFullYear() + start.getUTCMonth() + 1) / step) * step;
    for (let value; (value = new Date(0).setUTCFullYear(0, month) / DAY) <= this.high; month += step) {
      ticks.push({ value, text: this.write(value).slice(0, step < 12 ? 7 : 4) });
    }
    return ticks;
  }

  write(value) {
    if (this.dates) {
      const text = new Date(Math.round(value * DAY)).toJSON() ?? "";
      return text.replace("T", " ").replace(/( 00:00)?(:00)?\.000Z$|Z$/, "").replace(/ 00:00$/, "");
    }
    const short = Number(value.toPrecision(15));
    const [plain, power] = [String(short), short.toExponential().replace("+", "")];
    return plain.length > 7 && power.length < plain.length ? power : plain;
  }

  read(text) {
    if (this.dates) return Date.parse(text.trim().replace(/ (.+)/, "T$1Z")) / DAY;
    return text.trim() ? Number(text) : NaN;
  }
}

function roundStep(rough) {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * [1, 2, 5, 10].find((multiple) => multiple * power >= 0.8 * rough);
}
