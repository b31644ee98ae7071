// Live traces: a line for each quantity over recent steps, broken where the model changed.

import { setText } from "./dom.js";

const SPAN = 240;
const SVG = "http://www.w3.org/2000/svg";
const shown = (value) => (Number.isInteger(value) && Math.abs(value) > 2 ? value.toLocaleString("en") : String(+value.toFixed(3))).replace("-", "−");

export class Traces {
  constructor(root) {
    Object.assign(this, { root, values: new Map(), changes: new Set(), cells: new Map() });
  }

  // A chain that carries on keeps its past, and a new one starts clean.
  restart(step, carriedOn) {
    for (const record of [this.values, this.changes]) {
      for (const old of record.keys()) if (!carriedOn || old >= step) record.delete(old);
    }
    if (carriedOn && this.values.size) this.changes.add(step);
  }

  show(step, traces) {
    this.values.set(step, traces);
    for (const record of [this.values, this.changes]) {
      if (record.size > 4 * SPAN) for (const old of record.keys()) if (Math.abs(old - step) > 2 * SPAN) record.delete(old);
    }
    this.step = step;
  }

  paint() {
    const { step } = this, traces = this.values.get(step) ?? {}, names = Object.keys(traces);
    if (String(names) !== String([...this.cells.keys()])) this.build(names);
    const steps = [...this.values.keys()].filter((old) => old <= step && old > step - SPAN).sort((a, b) => a - b);
    const span = Math.max(20, step - steps[0]), x = (old) => (((old - steps[0]) / span) * 100).toFixed(2);
    const changes = [...this.changes].filter((old) => old <= step && old >= steps[0]), since = Math.max(steps[0], ...changes);
    for (const [name, cell] of this.cells) {
      const points = steps.map((old) => [old, this.values.get(old)[name]]).filter(([, value]) => value !== undefined);
      const all = points.map(([, value]) => value), low = Math.min(...all), range = Math.max(...all) - low;
      const y = (value) => (range ? 92 - (84 * (value - low)) / range : 50).toFixed(1);
      const recent = points.filter(([old]) => old >= since), mean = recent.reduce((sum, [, value]) => sum + value, 0) / recent.length;
      setText(cell.value, shown(traces[name]));
      cell.line.setAttribute("d", `M${points.map(([old, value]) => `${x(old)},${y(value)}`).join("L")}h0.6`);
      cell.mean.setAttribute("d", `M${x(since)},${y(mean)}H${x(step)}`);
      cell.changes.setAttribute("d", changes.map((old) => `M${x(old)},0V100`).join(""));
    }
  }

  build(names) {
    this.root.replaceChildren();
    this.cells = new Map(names.map((name) => {
      const cell = document.createElement("div"), svg = document.createElementNS(SVG, "svg"), value = document.createElement("b");
      cell.title = "From the chain. The dashed line is the mean since the last change, and an upright line marks a change.";
      svg.setAttribute("viewBox", "-1 0 102 100");
      svg.setAttribute("preserveAspectRatio", "none");
      const [changes, mean, line] = ["changes", "mean", "line"].map((kind) => {
        const path = svg.appendChild(document.createElementNS(SVG, "path"));
        path.classList.add(kind);
        return path;
      });
      cell.append(name, value, svg);
      this.root.append(cell);
      return [name, { value, changes, mean, line }];
    }));
  }
}
