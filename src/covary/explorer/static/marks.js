// Outlines for SVG paths, in pixels.

export const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0Z`;

export const diamond = (x, y, r) => `M${x} ${y - r}l${r} ${r}l${-r} ${r}l${-r} ${-r}Z`;

const square = (x, y, r) => `M${x - r} ${y - r}h${2 * r}v${2 * r}h${-2 * r}Z`;

const triangle = (x, y, r) => `M${x} ${y - r}l${r} ${1.75 * r}h${-2 * r}Z`;

// Each shape with the radius that gives it about a circle's area.
const SHAPES = [[circle, 1], [triangle, 1.3], [square, 0.9], [diamond, 1.25]];
const COLOURS = 7;

export function marker(group, x, y, r) {
  const [outline, scale] = SHAPES[Math.max(group ?? 0, 0) % SHAPES.length];
  return outline(x, y, r * scale);
}

export const colourOf = (group) => (group >= 0 ? `colour-${group % COLOURS}` : "");
