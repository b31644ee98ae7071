// Small helpers over the DOM.

// Every element under the root that has a data-part, by that name.
export const partsOf = (root) =>
  Object.fromEntries([...root.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, part]));

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export const isTyping = (event) =>
  event.composedPath()[0].matches?.("input:not([type=range], [type=checkbox], [type=radio]), select, textarea, [contenteditable], canvas, [role=grid] *");

export function isDark(element) {
  const [red, green, blue] = getComputedStyle(element).color.match(/[\d.]+/g).map(Number);
  return red + green + blue > 384; // light text
}

export const bit = (bits, i) => (bits[i >> 3] >> (i & 7)) & 1;

export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

export function distanceToSegment(x, y, x0, y0, x1, y1) {
  const dx = x1 - x0, dy = y1 - y0;
  const along = clamp(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return Math.hypot(x - x0 - along * dx, y - y0 - along * dy);
}
