// What is drawn one at a time: signs, labels, locks and pins, and a panel's marks.

import { bit } from "./dom.js";
import { drawTick } from "./pens.js";

function write(context, text, x, y, size, fill, halo) {
  context.font = `600 ${size}px "Source Sans", sans-serif`;
  Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round", fillStyle: fill });
  if (halo) {
    const reach = context.measureText(text).width / 2 + 2;
    x = Math.max(reach, Math.min(context.canvas.width - reach, x));
    Object.assign(context, { strokeStyle: halo, lineWidth: size / 3.5 });
    context.strokeText(text, x, y);
  }
  context.fillText(text, x, y);
}

function endsOf({ x, y, scene: { strokes } }, stroke) {
  const a = strokes[2 * stroke], b = strokes[2 * stroke + 1];
  return [x[a], y[a], x[b], y[b]];
}

function line(context, [x0, y0, x1, y1]) {
  context.beginPath();
  context.moveTo(x0, y0);
  context.lineTo(x1, y1);
  context.stroke();
}

export const labelOf = (scene, node) => scene.labels?.[scene.first + node] ?? String(scene.first + node);

export function paintSigns(context, view, inks, { spins }, radius) {
  const { scene, x, y, ratio } = view;
  Object.assign(context, { strokeStyle: inks.named.ink, lineWidth: view.size(0.05, 1, 2) });
  for (const s of view.strokes) {
    if (!bit(scene.locked, s) || view.spacing < 24 * ratio) continue;
    const [x0, y0, x1, y1] = endsOf(view, s), unit = view.size(0.12, 3, 8) / Math.hypot(x1 - x0, y1 - y0);
    const dx = (x1 - x0) * unit, dy = (y1 - y0) * unit;
    for (const along of [-0.35, 0.35]) {
      const u = (x0 + x1) / 2 + along * dx, v = (y0 + y1) / 2 + along * dy;
      line(context, [u - dy, v + dx, u + dy, v - dx]);
    }
  }
  const box = radius + 2 * ratio;
  for (const i of view.nodes) if (bit(scene.pinned, i)) context.strokeRect(x[i] - box, y[i] - box, 2 * box, 2 * box);

  const arm = radius * 0.42;
  for (const i of spins && radius >= 5 * ratio ? view.nodes : []) {
    if (spins.undecided && bit(spins.undecided, i)) continue;
    const up = bit(spins.up, i), thick = Math.max(1, Math.round(arm / 3));
    const left = Math.round(x[i] - thick / 2), top = Math.round(y[i] - thick / 2), reach = Math.round(arm);
    context.fillStyle = up ? "#6b4a00" : "#dbe6fa";
    context.fillRect(left - reach, top, 2 * reach + thick, thick);
    if (up) context.fillRect(left, top - reach, thick, 2 * reach + thick);
  }
}

export function paintLabels(context, view, inks, { marks }, radius) {
  const { scene, x, y, ratio } = view, { ink, paper } = inks.named;
  const roomy = view.cssWidth >= 180 && (view.spacing >= (scene.labels ? 56 : 44) * ratio || view.nodes.length <= 12);
  const written = new Set(marks.flatMap((mark) => (mark.texts.length ? mark.nodes.map(([node]) => node) : [])));
  for (const i of roomy ? view.nodes : []) {
    const text = labelOf(scene, i), away = 0.72 * radius + 7 * ratio;
    if (!written.has(i)) write(context, text.length > 14 ? `${text.slice(0, 13)}…` : text, x[i] + away, y[i] + away, 13 * ratio, ink, paper);
  }
}

export function paintGlows(context, view, inks, marks) {
  for (const mark of marks) {
    context.save();
    context.globalAlpha = mark.style === "hull" ? 0.25 : 0.4;
    Object.assign(context, { lineCap: "round", lineJoin: "round", strokeStyle: inks.named[mark.colour] });
    context.lineWidth = mark.style === "hull" ? 2.6 * view.radius : view.size(0.5, 5, 20);
    context.beginPath();
    if (mark.style === "hull") traceHull(context, view, mark.nodes.map(([node]) => node));
    for (const [stroke] of mark.strokes) trace(context, endsOf(view, stroke));
    for (const [i] of mark.ticks) trace(context, [view.x[i], view.y[i], view.x[i] + view.tick[0], view.y[i] + view.tick[1]]);
    context.stroke();
    context.fillStyle = context.strokeStyle;
    if (mark.style === "glow") {
      context.beginPath();
      for (const [i] of mark.nodes) {
        context.moveTo(view.x[i], view.y[i]);
        context.arc(view.x[i], view.y[i], 1.35 * view.radius, 0, 2 * Math.PI);
      }
    }
    context.fill();
    context.restore();
  }
}

function trace(context, [x0, y0, x1, y1]) {
  context.moveTo(x0, y0);
  context.lineTo(x1, y1);
}

function traceHull(context, { x, y }, nodes) {
  const mean = (values) => nodes.reduce((sum, i) => sum + values[i], 0) / nodes.length;
  const middleX = mean(x), middleY = mean(y), angle = (i) => Math.atan2(y[i] - middleY, x[i] - middleX);
  for (const i of [...nodes].sort((a, b) => angle(a) - angle(b))) context.lineTo(x[i], y[i]);
  context.closePath();
}

// Each item of a mark is [where it is in the scene, its place in the mark's sizes and texts].
export function paintMarks(context, view, inks, marks, radius) {
  const { x, y, tick, ratio } = view, labels = [];
  for (const mark of marks) {
    const colour = inks.named[mark.colour], size = (k) => 0.15 + 1.35 * (mark.sizes[k] ?? 0.63);
    const label = (k, u, v) => mark.texts[k] && labels.push([mark.texts[k], u, v]);
    Object.assign(context, { strokeStyle: colour, fillStyle: colour });
    context.setLineDash(mark.style === "dashed" ? [5 * ratio, 4 * ratio] : []);
    for (const [stroke, k] of mark.strokes) {
      const ends = endsOf(view, stroke);
      context.lineWidth = view.size(0.22, 2.5, 6) * size(k);
      line(context, ends);
      label(k, (ends[0] + ends[2]) / 2, (ends[1] + ends[3]) / 2);
    }
    for (const [i, k] of mark.ticks) {
      context.lineWidth = view.size(0.12, 2, 4) * size(k);
      drawTick(context, x[i], y[i], tick);
      label(k, x[i] + tick[0], y[i] + tick[1] - 12 * ratio);
    }
    for (const [i, k] of mark.nodes) {
      context.lineWidth = view.size(0.09, 1.5, 3.5) * size(k);
      const ring = Math.max(radius + context.lineWidth, view.size(0.2, 4, 11));
      context.beginPath();
      context.arc(x[i], y[i], ring, 0, 2 * Math.PI);
      context.stroke();
      label(k, x[i], y[i] + ring + 10 * ratio);
    }
  }
  context.setLineDash([]);
  for (const [text, u, v] of labels) write(context, text, u, v, 14 * ratio, inks.named.ink, inks.named.paper);
}
