// The part of a scene that the panels show, and where its points fall on their canvases.

import { clamp, distanceToSegment } from "./dom.js";

const MOST_SHAPES = 3600; // with more nodes and strokes in sight, write pixels instead of paths
const MOST_SHAPES_HURRIED = 1500;
const LARGEST_SPACING = 110; // CSS pixels between neighbours

export class View {
  constructor(scene) {
    this.scene = scene;
    const { points } = scene;
    let left = Infinity, right = -Infinity, bottom = Infinity, top = -Infinity;
    for (let i = 0; i < 2 * scene.count; i += 2) {
      left = Math.min(left, points[i]);
      right = Math.max(right, points[i]);
      bottom = Math.min(bottom, points[i + 1]);
      top = Math.max(top, points[i + 1]);
    }
    this.box = { x: (left + right) / 2, y: (bottom + top) / 2, width: right - left, height: top - bottom };
    this.x = new Float32Array(points.length / 2);
    this.y = new Float32Array(points.length / 2);
    this.pixelOf = new Int32Array(points.length / 2);
    this.nodeBuffer = new Int32Array(scene.count);
    this.strokeBuffer = new Int32Array(scene.strokes.length / 2);
    this.reset();
  }

  reset() {
    this.zoom = 1;
    this.centre = { x: this.box.x, y: this.box.y };
    this.stale = true;
  }

  // (x, y) is the point that stays still, in CSS pixels from the panel's middle.
  zoomBy(factor, x = 0, y = 0) {
    const zoom = clamp(this.zoom * factor, 1, Math.max(4, LARGEST_SPACING / this.fit));
    const grown = zoom / this.zoom;
    this.zoom = zoom;
    this.panBy(x - x * grown, y - y * grown);
  }

  panBy(dx, dy) {
    const { box, centre } = this, slack = (1 - 1 / this.zoom) / 2, scale = this.fit * this.zoom;
    const reachX = (box.width + 1) * slack, reachY = (box.height + 1) * slack;
    centre.x = clamp(centre.x - dx / scale, box.x - reachX, box.x + reachX);
    centre.y = clamp(centre.y + dy / scale, box.y - reachY, box.y + reachY);
    this.stale = true;
  }

  // Brings everything below up to date for a panel of this size in CSS pixels.
  layOut(width, height, hurried) {
    if (!this.stale && width === this.cssWidth && height === this.cssHeight && hurried === this.hurried) return;
    Object.assign(this, { stale: false, cssWidth: width, cssHeight: height, hurried });
    // A few large nodes need a margin of so many pixels, and many small ones or stubs half a spacing.
    const { count, points } = this.scene, stubs = points.length > 2 * count ? 1 : 0;
    const fill = (room, extent) => (count > 64 || width < 180 ? (room - 8) / (extent + 1) : (room - Math.min(stubs ? 20 : 76, room / 3.5)) / (extent + stubs));
    this.fit = Math.min(fill(width, this.box.width), fill(height, this.box.height), LARGEST_SPACING * 2);
    const scale = this.fit * this.zoom;
    this.cull(width / scale / 2 + 1, height / scale / 2 + 1);
    this.crowded = this.nodes.length + this.strokes.length > (hurried ? MOST_SHAPES_HURRIED : MOST_SHAPES);
    this.dense = this.crowded && (this.scene.regular ? scale < 6 : this.strokes.length > 200000);

    // A whole number of pixels a node keeps a lattice free of moiré; the browser scales the canvas down.
    const pixels = scale * devicePixelRatio;
    const snapped = this.crowded && this.scene.regular && pixels > 0.5;
    this.ratio = devicePixelRatio * (snapped ? Math.ceil(pixels) / pixels : 1);
    this.spacing = snapped ? Math.ceil(pixels) : pixels;
    this.width = Math.round(width * this.ratio);
    this.height = Math.round(height * this.ratio);
    this.project();
  }

  project() {
    const { x, y, pixelOf, width, height, spacing, scene: { points } } = this;
    const left = Math.round(this.width / 2 - this.centre.x * spacing), top = Math.round(this.height / 2 + this.centre.y * spacing);
    for (let i = 0; i < x.length; i++) {
      x[i] = left + points[2 * i] * spacing;
      y[i] = top - points[2 * i + 1] * spacing;
      pixelOf[i] = x[i] >= 0 && x[i] < width && y[i] >= 0 && y[i] < height ? Math.floor(y[i]) * width + Math.floor(x[i]) : -1;
    }
  }

  cull(reachX, reachY) {
    const { points, strokes, count } = this.scene, { x, y } = this.centre;
    const outside = new Uint8Array(points.length / 2); // a bit for each side that the point is beyond
    for (let i = 0; i < outside.length; i++) {
      const dx = points[2 * i] - x, dy = points[2 * i + 1] - y;
      outside[i] = (dx < -reachX) | ((dx > reachX) << 1) | ((dy < -reachY) << 2) | ((dy > reachY) << 3);
    }
    let nodes = 0, kept = 0;
    for (let i = 0; i < count; i++) if (!outside[i]) this.nodeBuffer[nodes++] = i;
    for (let s = 0; s < this.strokeBuffer.length; s++) {
      if (!(outside[strokes[2 * s]] & outside[strokes[2 * s + 1]])) this.strokeBuffer[kept++] = s;
    }
    this.nodes = this.nodeBuffer.subarray(0, nodes);
    this.strokes = this.strokeBuffer.subarray(0, kept);
  }

  // A length in node spacings as canvas pixels, kept within bounds in CSS pixels.
  size(spacings, least, most) {
    return clamp(spacings * this.spacing, least * this.ratio, most * this.ratio);
  }

  get radius() {
    return this.size(this.scene.radius, this.scene.count <= 100 ? 5 : 1.5, 19);
  }

  // Where a ghost edge ends, from its node.
  get tick() {
    const [x, y] = this.scene.tick, length = Math.hypot(x, y);
    const reach = this.scene.count > 64 ? this.size(length, 0, 34) : this.radius + this.size(0.2, 7, 15);
    return [(x * reach) / length, (-y * reach) / length];
  }

  nearestNode(x, y) {
    let best = -1, least = Infinity;
    for (let k = 0; k < this.nodes.length; k++) {
      const i = this.nodes[k], distance = (this.x[i] - x) ** 2 + (this.y[i] - y) ** 2;
      if (distance < least) [best, least] = [i, distance];
    }
    return { node: best, distance: Math.sqrt(least) };
  }

  // The node, ghost tick and stroke that lie nearest a point on the canvas, with their distances.
  near(x, y) {
    const ends = this.scene.strokes, [dx, dy] = this.tick;
    let stroke = { stroke: -1, distance: Infinity };
    for (const s of this.strokes) {
      const a = ends[2 * s], b = ends[2 * s + 1];
      const distance = distanceToSegment(x, y, this.x[a], this.y[a], this.x[b], this.y[b]);
      if (distance < stroke.distance) stroke = { stroke: s, distance };
    }
    return { node: this.nearestNode(x, y), tick: this.nearestNode(x - dx, y - dy), stroke };
  }
}
