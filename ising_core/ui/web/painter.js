// Paints one panel: the bare graph, then bonds, subgraph and nodes, then the marks.

import { bit } from "./dom.js";
import { paintGlows, paintLabels, paintMarks, paintSigns } from "./marks.js";
import { PathPen, PixelPen } from "./pens.js";

export class Painter {
  constructor(view) {
    this.view = view;
    this.pens = { path: new PathPen(), pixel: new PixelPen() };
    this.nodeInk = new Uint8Array(view.scene.count);
    this.tickInk = new Uint8Array(view.scene.count);
    this.drawn = new Int32Array(view.scene.strokes.length / 2 + 1);
    this.strokeInk = new Uint8Array(view.scene.strokes.length / 2);
  }

  // `lit` has a flag for each node while one is pointed at; all the others fade.
  paint(canvas, panel, inks, lit) {
    const { view } = this;
    if (canvas.width !== view.width || canvas.height !== view.height) {
      Object.assign(canvas, { width: view.width, height: view.height });
    }
    const context = canvas.getContext("2d", { alpha: false });
    Object.assign(this, { inks, lit, pen: view.crowded ? this.pens.pixel : this.pens.path });
    const tiled = panel.spins && view.scene.tiled && !panel.bonds && !panel.subgraph;
    const solid = tiled || (view.dense && (panel.spins || panel.clusters) && !panel.subgraph);

    this.pen.begin(context, view, inks);
    if (!view.crowded && !solid) this.paintBareGraph(context, panel);
    if (!solid) this.paintEdges(panel);
    const radius = this.radius(panel);
    this.colourNodes(panel);
    if (solid && view.scene.regular) this.pen.tiles(this.fade(this.nodeInk));
    else if (panel.spins || panel.clusters || !view.crowded) this.pen.discs(this.fade(this.nodeInk), radius);
    this.pen.end();
    if (!view.crowded) paintSigns(context, view, inks, panel, tiled ? view.spacing * 0.42 : radius);
    paintMarks(context, view, inks, view.crowded || solid ? panel.marks : panel.marks.filter((mark) => !lies(mark)), radius);
    if (!view.crowded) paintLabels(context, view, inks, panel, radius);
  }

  radius(panel) {
    const { view } = this;
    if (panel.spins) return panel.bonds ? Math.min(view.radius, view.size(0.28, 2, 19)) : view.radius;
    const least = view.scene.count <= 100 ? 3.5 : 1;
    return panel.clusters ? view.size(0.24, least, 12) : view.size(0.09, least * 0.8, 5.5);
  }

  paintBareGraph(context, panel) {
    const { view, inks } = this;
    this.pen.strokes(view.strokes, this.strokeInk.fill(panel.bonds ? inks.grid : inks.faint), view.size(0.04, 1, 2));
    paintGlows(context, view, inks, panel.marks.filter(lies));
  }

  paintEdges(panel) {
    const { view, inks } = this, thin = view.crowded ? 0.3 : 1.5;
    if (panel.bonds && panel.clusters) {
      this.colourClusters(panel.clusters);
      this.paintEdgeSet(panel.bonds, null, inks.ghost, view.size(view.scene.regular ? 0.3 : 0.14, thin, 7));
    } else if (panel.bonds && (!view.dense || !panel.subgraph)) {
      this.paintEdgeSet(panel.bonds, inks.faint, inks.ghost + inks.dim, view.size(0.11, thin, 4));
    }
    if (panel.subgraph) {
      const width = view.size(view.scene.regular ? (view.crowded ? 0.3 : 0.2) : 0.14, thin * 1.2, 6);
      this.paintEdgeSet(panel.subgraph, inks[panel.ink], panel.ink === "ink" ? inks.ghost : inks[panel.ink], width);
    }
  }

  // With no ink given, each stroke takes its node's.
  paintEdgeSet({ strokes: chosen, ticks }, ink, tickInk, width) {
    const { drawn, strokeInk, nodeInk, lit, inks: { dim }, view: { strokes, scene: { strokes: ends } } } = this;
    let count = 0;
    for (let k = 0; k < strokes.length; k++) count += bit(chosen, (drawn[count] = strokes[k])); // no branch to mispredict
    for (let k = 0; k < count; k++) {
      const s = drawn[k];
      strokeInk[s] = (ink ?? nodeInk[ends[2 * s]]) + (lit && !lit[ends[2 * s]] ? dim : 0);
    }
    this.pen.strokes(drawn.subarray(0, count), strokeInk, width);
    if (!ticks) return;
    for (let i = 0; i < this.tickInk.length; i++) this.tickInk[i] = bit(ticks, i) * tickInk;
    this.pen.ticks(this.fade(this.tickInk), Math.min(width, this.view.size(0.1, 0.3, 4)));
  }

  colourNodes({ spins, clusters }) {
    const { nodeInk, inks: { up, down, undecided, faint } } = this;
    if (spins) {
      for (let i = 0; i < nodeInk.length; i++) nodeInk[i] = down + bit(spins.up, i) * (up - down);
      if (spins.undecided) for (let i = 0; i < nodeInk.length; i++) if (bit(spins.undecided, i)) nodeInk[i] = undecided;
    } else if (clusters) this.colourClusters(clusters);
    else nodeInk.fill(this.view.scene.count <= 100 ? undecided : faint);
  }

  // The largest cluster keeps the first colour to itself.
  colourClusters(ranks) {
    const { nodeInk, inks: { lone, faint, ghost, firstCluster, clusterCount } } = this;
    const byRank = (this.byRank ??= Uint8Array.from({ length: this.view.scene.total / 2 + 3 }, (_, rank) =>
      firstCluster + 1 + ((rank - 3) % (clusterCount - 1))));
    byRank.set([this.view.dense ? faint : lone, ghost, firstCluster]);
    for (let i = 0; i < nodeInk.length; i++) nodeInk[i] = byRank[ranks[i]];
  }

  fade(ink) {
    const { lit, inks: { dim } } = this;
    if (lit) for (let i = 0; i < ink.length; i++) if (ink[i] && ink[i] < dim && !lit[i]) ink[i] += dim;
    return ink;
  }
}

const lies = (mark) => mark.style === "glow" || mark.style === "hull";
