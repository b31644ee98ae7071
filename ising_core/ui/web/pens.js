// Two ways to put many nodes and strokes on a canvas. Each takes an ink for every item: an index into
// the colour table, or 0 to leave the item out.

import { bit } from "./dom.js";

// Smooth paths, for a few thousand items.
export class PathPen {
  begin(context, view, inks) {
    Object.assign(this, { context, view, inks });
    context.fillStyle = inks.css[inks.paper];
    context.fillRect(0, 0, view.width, view.height);
  }

  eachInk(items, ink, draw) {
    const groups = new Map();
    for (const item of items) {
      if (ink[item]) (groups.get(ink[item]) ?? groups.set(ink[item], []).get(ink[item])).push(item);
    }
    for (const [index, group] of groups) {
      this.context.fillStyle = this.context.strokeStyle = this.inks.css[index];
      draw(group);
    }
  }

  discs(ink, radius) {
    const { context, view: { x, y, nodes } } = this;
    this.eachInk(nodes, ink, (group) => {
      for (const i of group) {
        context.beginPath();
        context.arc(x[i], y[i], radius, 0, 2 * Math.PI);
        context.fill();
      }
    });
  }

  tiles(ink) {
    const { context, view: { x, y, nodes, spacing } } = this;
    const gap = spacing > 12 ? 1 : 0, edge = (at) => Math.round(at - spacing / 2);
    this.eachInk(nodes, ink, (group) => {
      for (const i of group) {
        const left = edge(x[i]), top = edge(y[i]);
        context.fillRect(left, top, edge(x[i] + spacing) - left - gap, edge(y[i] + spacing) - top - gap);
      }
    });
  }

  strokes(strokes, ink, width) {
    const { context, view: { x, y, scene } } = this;
    context.lineWidth = width;
    this.eachInk(strokes, ink, (group) => {
      for (const s of group) {
        const a = scene.strokes[2 * s], b = scene.strokes[2 * s + 1], dashed = bit(scene.negative, s);
        if (dashed) context.setLineDash(dashes(Math.hypot(x[b] - x[a], y[b] - y[a]), this.view.ratio));
        context.beginPath();
        context.moveTo(x[a], y[a]);
        context.lineTo(x[b], y[b]);
        context.stroke();
        if (dashed) context.setLineDash([]);
      }
    });
  }

  ticks(ink, width) {
    const { context, view: { x, y, nodes, tick } } = this;
    context.lineWidth = width;
    this.eachInk(nodes, ink, (group) => group.forEach((i) => drawTick(context, x[i], y[i], tick)));
  }

  end() {}
}

// Whole dashes from end to end, so that a short edge has one gap, in its middle.
function dashes(length, ratio) {
  const count = Math.max(2, Math.round(length / (13 * ratio))), gap = Math.min(3.5 * ratio, length / 8);
  return [(length - (count - 1) * gap) / count, gap];
}

export function drawTick(context, x, y, [dx, dy]) {
  const r = 1.25 * context.lineWidth + 0.5;
  context.beginPath();
  context.moveTo(x, y);
  context.lineTo(x + dx, y + dy);
  context.stroke();
  context.beginPath();
  for (const [u, v] of [[r, 0], [0, r], [-r, 0], [0, -r]]) context.lineTo(x + dx + u, y + dy + v);
  context.fill();
}

// Bare pixels, for a million.
export class PixelPen {
  begin(context, view, inks) {
    Object.assign(this, { context, view, inks });
    if (this.image?.width !== view.width || this.image.height !== view.height) {
      this.image = new ImageData(view.width, view.height);
      this.pixels = new Uint32Array(this.image.data.buffer);
    }
    this.pixels.fill(inks.rgba[inks.paper]);
  }

  discs(ink, radius) {
    this.squares(ink, Math.max(1, Math.round(1.8 * radius)));
  }

  tiles(ink) {
    this.squares(ink, Math.ceil(this.view.spacing * (this.view.scene.tiled ? 1 : 1.4)));
  }

  squares(ink, side) {
    const { pixels, inks: { rgba }, view: { x, y, nodes, width, height, pixelOf } } = this, half = side >> 1;
    if (side === 1) {
      // A point beyond the canvas has the pixel -1, and a typed array ignores what is written there.
      for (let k = 0; k < nodes.length; k++) pixels[pixelOf[nodes[k]]] = rgba[ink[nodes[k]]];
      return;
    }
    for (let k = 0; k < nodes.length; k++) {
      const i = nodes[k];
      square(pixels, width, height, Math.floor(x[i]) - half, Math.floor(y[i]) - half, side, rgba[ink[i]]);
    }
  }

  strokes(strokes, ink, lineWidth) {
    const { pixels, inks: { rgba }, view: { x, y, pixelOf, spacing, scene: { strokes: ends, regular } } } = this;
    const side = Math.max(1, Math.round(lineWidth)), allEnds = regular && spacing <= 1;
    for (let k = 0; k < strokes.length; k++) {
      const s = strokes[k], a = ends[2 * s], b = ends[2 * s + 1];
      if (allEnds) pixels[pixelOf[a]] = pixels[pixelOf[b]] = rgba[ink[s]];
      else this.line(x[a], y[a], x[b] - x[a], y[b] - y[a], side, rgba[ink[s]]);
    }
  }

  ticks(ink, lineWidth) {
    const { x, y, nodes, tick: [dx, dy] } = this.view, side = Math.max(1, Math.round(lineWidth));
    for (let k = 0; k < nodes.length; k++) {
      const i = nodes[k];
      if (ink[i]) this.line(x[i], y[i], dx, dy, side, this.inks.rgba[ink[i]]);
    }
  }

  line(x, y, dx, dy, side, colour) {
    const { pixels, view: { width, height } } = this, half = side >> 1;
    const steps = Math.round(Math.max(Math.abs(dx), Math.abs(dy)));
    const stepX = steps && dx / steps, stepY = steps && dy / steps;
    for (let t = 0; t <= steps; t++) {
      square(pixels, width, height, Math.floor(x + t * stepX) - half, Math.floor(y + t * stepY) - half, side, colour);
    }
  }

  end() {
    this.context.putImageData(this.image, 0, 0);
  }
}

function square(pixels, width, height, left, top, side, colour) {
  if (side === 1) {
    if (left >= 0 && left < width && top >= 0 && top < height) pixels[top * width + left] = colour;
    return;
  }
  const from = Math.max(left, 0), to = Math.min(left + side, width), bottom = Math.min(top + side, height);
  for (let row = Math.max(top, 0); row < bottom; row++) {
    for (let column = from; column < to; column++) pixels[row * width + column] = colour;
  }
}
