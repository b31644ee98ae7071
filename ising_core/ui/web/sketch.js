// The drawing as SVG, and what lies under a point of it. A sketch has y upwards, and SVG downwards.

import { clamp, distanceToSegment } from "./dom.js";

export const SIDE = 100;
const isInfinite = (value) => String(value).endsWith("inf");
const short = (value) => (isInfinite(value) ? value.replace("inf", "∞") : String(+Number(value).toPrecision(3))).replace("-", "−");

export const radiusOf = ({ nodes }) => clamp(24 / Math.sqrt(nodes.length || 1), 1.3, 3.8);

// An edge that wraps around is a stub at each end.
function segmentsOf(edge, byLabel) {
  const a = byLabel.get(edge.from), b = byLabel.get(edge.to), [shiftX, shiftY] = edge.shift ?? [0, 0];
  if (!shiftX && !shiftY) return [[a.x, a.y, b.x, b.y]];
  const dx = b.x + shiftX - a.x, dy = b.y + shiftY - a.y, share = Math.min(0.5, 9 / Math.hypot(dx, dy));
  return [[a.x, a.y, a.x + dx * share, a.y + dy * share], [b.x, b.y, b.x - dx * share, b.y - dy * share]];
}

const indexed = ({ nodes }) => new Map(nodes.map((node) => [node.label, node]));

function nearest(items, distanceTo, reach) {
  let best;
  for (const item of items) {
    const distance = distanceTo(item);
    if (distance < reach) [best, reach] = [item, distance];
  }
  return best;
}

export const nodeAt = (sketch, { x, y }, slack) =>
  nearest(sketch.nodes, (node) => Math.hypot(node.x - x, node.y - y), radiusOf(sketch) * slack);

export function edgeAt(sketch, { x, y }, slack) {
  const byLabel = indexed(sketch);
  const distanceTo = (edge) => Math.min(...segmentsOf(edge, byLabel).map((ends) => distanceToSegment(x, y, ...ends)));
  return nearest(sketch.edges, distanceTo, 1.5 * slack);
}

export function render(group, sketch, selected) {
  const r = radiusOf(sketch), byLabel = indexed(sketch), few = sketch.nodes.length <= 40, lines = [], above = [];
  const shape = (layer, name, attributes, text = "") => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", name);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    element.textContent = text;
    layer.push(element);
  };
  for (const edge of sketch.edges) {
    const kinds = [edge === selected && "selected", String(edge.weight).startsWith("-") && "negative", isInfinite(edge.weight) && "locked"];
    for (const [x1, y1, x2, y2] of segmentsOf(edge, byLabel)) {
      shape(lines, "line", { x1, y1: SIDE - y1, x2, y2: SIDE - y2, class: kinds.filter(Boolean).join(" ") });
      if (few && Number(edge.weight) !== 1) shape(above, "text", { x: (x1 + x2) / 2, y: SIDE - (y1 + y2) / 2, class: "value" }, short(edge.weight));
    }
  }
  for (const node of sketch.nodes) {
    const x = node.x, y = SIDE - node.y;
    shape(above, "circle", { cx: x, cy: y, r, class: node === selected ? "selected" : "" });
    if (few) shape(above, "text", { x, y }, node.label.slice(0, 3));
    if (isInfinite(node.field)) shape(above, "rect", { x: x - r - 0.6, y: y - r - 0.6, width: 2 * r + 1.2, height: 2 * r + 1.2 });
    if (few && Number(node.field) !== 0) shape(above, "text", { x, y: y - r - 2.8, class: "value" }, `B = ${short(node.field)}`);
  }
  group.parentNode.style.setProperty("--r", r);
  group.replaceChildren(...lines, ...above);
}
