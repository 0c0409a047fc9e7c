// Dragging and tapping in a plot, by mouse, pen or finger.

const REACH = { mouse: 11, pen: 14, touch: 24 };
const STILL = 4; // Pixels that a press may wander and still be a tap.

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** Return the point nearest to some pixels, if one is within reach. */
export function nearest(plot, points, left, top, reach = Infinity) {
  let found;
  for (const point of points) {
    const distance = Math.hypot(plot.px(point.x) - left, plot.py(point.y) - top);
    if (distance <= reach) [found, reach] = [point, distance];
  }
  return found;
}

/** Call `grab`, `move` and `drop` as one of `targets()` is dragged, and `tap` for a tap beside them. */
export function enableDragging(plot, { targets, grab, move, drop, tap, extraReach = 0 }) {
  const { svg } = plot;
  let press = null;

  function pixels({ clientX, clientY }) {
    const { left, top } = svg.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }
  const under = (event) =>
    plot.box && nearest(plot, targets(), ...pixels(event), (REACH[event.pointerType] ?? REACH.touch) + extraReach);

  // A finger on a point drags it, and anywhere else scrolls the page.
  svg.addEventListener("touchstart", (event) => press?.target && event.preventDefault(), { passive: false });
  svg.addEventListener("keydown", () => svg.classList.remove("pointed"));
  svg.addEventListener("blur", () => svg.classList.remove("pointed"));

  svg.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary || !plot.box) return;
    const target = under(event);
    press = { target, from: pixels(event), origin: target && [plot.px(target.x), plot.py(target.y)] };
    svg.setPointerCapture(event.pointerId);
    svg.classList.add("pointed");
    if (target) grab?.(target);
  });

  svg.addEventListener("pointermove", (event) => {
    if (!event.isPrimary) return;
    if (!press) return svg.classList.toggle("over", Boolean(under(event)));
    const [right, down] = pixels(event).map((at, k) => at - press.from[k]);
    const first = !press.moved;
    press.moved ||= Math.hypot(right, down) > STILL;
    if (!press.target || !press.moved) return;
    svg.classList.add("dragging");
    move(press.target, plot.valuesAt(press.origin[0] + right, press.origin[1] + down), first);
  });

  function release(event) {
    if (!press || !event.isPrimary) return;
    const { target, moved, from } = press;
    press = null;
    svg.classList.remove("dragging");
    if (target && moved) drop?.(target);
    if (!target && !moved && event.type === "pointerup" && plot.contains(...from)) tap?.(plot.valuesAt(...from));
  }
  svg.addEventListener("pointerup", release);
  svg.addEventListener("pointercancel", release);
}
