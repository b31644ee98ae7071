// The row of panels, with the zoom, pan and hover that they share.

import { unpackClusters } from "./clusters.js";
import { isDark, partsOf, setText } from "./dom.js";
import { inksOf } from "./inks.js";
import { labelOf } from "./marks.js";
import { Painter } from "./painter.js";
import { View } from "./view.js";

export class Stage {
  constructor(root, onClick) {
    Object.assign(this, { root, onClick, parts: partsOf(root), panels: [], pointers: new Map(), pointed: -1 });
    new ResizeObserver(() => this.measure()).observe(this.parts.panels);
  }

  setScene(scene) {
    const old = this.view;
    this.view = new View(scene);
    this.painter = new Painter(this.view);
    this.pointed = -1;
    this.inks = null;
    // Other weights or another slice of the same lattice keep the zoom.
    if (old?.scene.count === scene.count && old.box.width === this.view.box.width) {
      Object.assign(this.view, { zoom: old.zoom, centre: old.centre });
    }
    this.followTheme();
  }

  followTheme() {
    const dark = isDark(this.root);
    if (!this.view || this.inks?.dark === dark) return;
    this.inks = inksOf(this.view.scene.palette, dark);
    for (const [name, colour] of Object.entries(this.inks.named)) this.root.style.setProperty(`--${name}`, colour);
    this.root.style.colorScheme = dark ? "dark" : "light";
    this.dirty = true;
  }

  show(frame) {
    const unpacked = (panel) => ({ ...panel, clusters: panel.packedClusters && unpackClusters(panel.packedClusters, this.view.scene.count) });
    this.frame = { panels: frame.panels.map(unpacked) };
    if (this.panels.length !== frame.panels.length) this.build(frame.panels.length);
    this.dirty = true;
  }

  describe(frame) {
    frame.panels.forEach(({ title, note }, k) => {
      const panel = this.panels[k];
      setText(panel.title, title);
      setText(panel.note, note);
      panel.canvas.ariaLabel = note ? `${title}: ${note}` : title;
      panel.canvas.classList.toggle("drawn", frame.arrow?.[1] === k);
    });
    const { arrow } = this.parts, [from, to] = frame.arrow ?? [0, 0], share = 100 / frame.panels.length;
    arrow.className = !frame.arrow ? "" : to > from ? "rightwards" : to < from ? "leftwards" : "itself";
    arrow.style.left = `${(Math.min(from, to) + (from === to ? 0.42 : 0.5)) * share}%`;
    arrow.style.width = `${(Math.abs(to - from) || 0.16) * share}%`;
  }

  build(count) {
    this.parts.panels.replaceChildren();
    this.root.style.setProperty("--panels", count);
    this.panels = Array.from({ length: count }, (_, k) => {
      const figure = this.parts.template.content.firstElementChild.cloneNode(true);
      this.parts.panels.append(figure);
      const panel = partsOf(figure);
      this.listen(panel.canvas, k);
      return panel;
    });
    this.measure();
  }

  measure() {
    const canvas = this.panels[0]?.canvas;
    Object.assign(this, { width: canvas?.clientWidth, height: canvas?.clientHeight, dirty: true });
  }

  // A hurried picture, in fast play, may be less smooth.
  paint(hurried) {
    if ((!this.dirty && hurried === this.view?.hurried) || !this.frame || !this.width) return;
    this.dirty = false;
    this.view.layOut(this.width, this.height, hurried);
    const lit = this.light();
    this.panels.forEach(({ canvas }, k) => this.painter.paint(canvas, this.frame.panels[k], this.inks, lit));
    this.root.classList.toggle("zoomed", this.view.zoom > 1);
  }

  // Flags the cluster of the node that is pointed at.
  light() {
    const { pointed, parts: { tip }, view: { scene } } = this;
    tip.hidden = pointed < 0;
    if (pointed < 0) return null;
    const ranks = this.frame.panels.find((panel) => panel.clusters)?.clusters, name = `Node ${labelOf(scene, pointed)}`;
    if (!ranks) return setText(tip, name);
    const lit = new Uint8Array(scene.count), rank = ranks[pointed];
    let size = 0;
    if (rank) for (let i = 0; i < lit.length; i++) size += lit[i] = +(ranks[i] === rank);
    lit[pointed] = 1;
    const where = `${size.toLocaleString("en")} ${scene.count < scene.total ? "in this slice" : size === 1 ? "node" : "nodes"}`;
    setText(tip, `${name}: ${rank === 0 ? "a cluster of its own" : rank === 1 ? `the ghost’s cluster, ${where}` : `a cluster of ${where}`}`);
    return lit;
  }

  zoomBy(factor, x, y) {
    if (factor) this.view?.zoomBy(factor, x, y);
    else this.view?.reset();
    this.dirty = true;
  }

  listen(canvas, panel) {
    const fromMiddle = (event) => [event.offsetX - this.width / 2, event.offsetY - this.height / 2];
    canvas.addEventListener("wheel", (event) => {
      if (this.view.zoom === 1 && event.deltaY > 0) return; // let the page scroll
      event.preventDefault();
      this.zoomBy(Math.exp(-event.deltaY / (event.deltaMode ? 15 : 400)), ...fromMiddle(event));
    }, { passive: false });
    canvas.ondblclick = () => this.clickable || this.zoomBy(0);
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, fromMiddle(event));
      this.travelled = 0;
      this.point(event);
    };
    canvas.onpointermove = (event) => (this.pointers.has(event.pointerId) ? this.drag(event.pointerId, fromMiddle(event)) : this.point(event));
    canvas.onpointerup = (event) => {
      if (this.pointers.delete(event.pointerId) && this.clickable && this.travelled < 6) this.click(event, panel);
    };
    canvas.onpointercancel = canvas.onpointerleave = (event) => {
      this.pointers.delete(event.pointerId);
      this.pointAt(-1);
    };
  }

  drag(id, [x, y]) {
    const [oldX, oldY] = this.pointers.get(id), other = [...this.pointers].find(([key]) => key !== id)?.[1];
    this.pointers.set(id, [x, y]);
    this.travelled += Math.hypot(x - oldX, y - oldY);
    if (other) this.zoomBy(Math.hypot(x - other[0], y - other[1]) / (Math.hypot(oldX - other[0], oldY - other[1]) || 1), ...other);
    else this.view.panBy(x - oldX, y - oldY);
    this.dirty = true;
  }

  point(event) {
    const { view, parts: { tip } } = this;
    if (view.stale) return;
    const { node, distance } = view.nearestNode(event.offsetX * view.ratio, event.offsetY * view.ratio);
    this.pointAt(distance <= view.size(0.75, 8, 28) ? node : -1);
    tip.style.left = `${Math.min(event.clientX + 14, innerWidth - 260)}px`;
    tip.style.top = `${event.clientY + 18}px`;
  }

  pointAt(node) {
    this.dirty ||= node !== this.pointed;
    this.pointed = node;
  }

  click(event, panel) {
    const { view } = this, reach = view.size(0.5, 6, 16);
    const { node, tick, stroke } = view.near(event.offsetX * view.ratio, event.offsetY * view.ratio);
    this.onClick({
      panel,
      node: node.distance <= Math.max(view.radius, view.size(0.75, 8, 24)) ? node.node : null,
      tick: tick.distance <= Math.min(reach, stroke.distance) ? tick.node : null,
      stroke: stroke.distance <= reach ? stroke.stroke : null,
    });
  }
}
