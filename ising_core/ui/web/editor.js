// Draws a graph with a mouse or a finger. Each edit shows at once, and then Python has the last word.

import { Channel, mount } from "./channel.js";
import { clamp, isTyping, partsOf, setText } from "./dom.js";
import { edgeAt, nodeAt, radiusOf, render, SIDE } from "./sketch.js";

const HINTS = {
  draw: "Click to add a node. Drag from a node to add an edge. Click a node or an edge to set its field or weight.",
  move: "Drag a node to move it.",
  erase: "Click a node or an edge to delete it.",
};
const isNode = (item) => "label" in item;
const keyOf = (item) => item && JSON.stringify(isNode(item) ? [item.label] : [item.from, item.to]);

class Editor {
  constructor(root) {
    const parts = partsOf(root), { board } = parts;
    Object.assign(this, { root, parts, channel: new Channel(), tool: "draw", tools: [...root.querySelectorAll("[data-tool]")] });
    for (const button of this.tools) button.onclick = () => this.choose(button.dataset.tool);
    parts.undo.onclick = () => this.tell({ undo: true });
    parts.redo.onclick = () => this.tell({ redo: true });
    parts.clear.onclick = () => this.commit((this.sketch = { nodes: [], edges: [] }));
    parts.remove.onclick = () => this.remove(this.selected);
    parts.value.onchange = () => this.setValue(parts.value.value);
    parts.up.onclick = () => this.toggle("inf");
    parts.down.onclick = () => this.toggle("-inf");
    board.onpointerdown = (event) => this.press(event);
    board.onpointermove = (event) => this.drag(event);
    board.onpointerup = (event) => this.release(event);
    board.onpointercancel = () => this.endGesture();
    root.onkeydown = (event) => this.key(event);
  }

  receive(reply) {
    this.parts.undo.disabled = !reply.canUndo;
    this.parts.redo.disabled = !reply.canRedo;
    this.flush();
    if (!this.channel.idle || this.gesture) return; // the user is ahead
    this.sketch = reply.sketch;
    const key = keyOf(this.selected);
    this.selected = key && [...this.sketch.nodes, ...this.sketch.edges].find((item) => keyOf(item) === key);
    this.render();
  }

  tell(message) {
    this.channel.outbox.push(message);
    this.flush();
  }

  flush() {
    const { channel } = this;
    if (channel.idle && channel.outbox.length) channel.ask({});
    else channel.retry();
    clearTimeout(this.timer);
    if (!channel.idle && this.root.isConnected) this.timer = setTimeout(() => this.flush(), 500);
  }

  commit() {
    if (![...this.sketch.nodes, ...this.sketch.edges].includes(this.selected)) this.selected = null;
    this.tell({ sketch: structuredClone(this.sketch) });
    this.parts.undo.disabled = false;
    this.render();
  }

  choose(tool) {
    this.tool = tool;
    for (const button of this.tools) button.ariaPressed = button.dataset.tool === tool;
    this.selected = null;
    this.render();
  }

  pointOf(event) {
    const { left, top, width, height } = this.parts.board.getBoundingClientRect();
    const scaled = (share) => Math.round(10 * clamp(share * SIDE, 3, SIDE - 3)) / 10;
    return { x: scaled((event.clientX - left) / width), y: scaled(1 - (event.clientY - top) / height) };
  }

  press(event) {
    if (!event.isPrimary || event.button) return;
    if (this.parts.value.matches(":focus")) this.parts.value.blur(); // a typed value goes to what it was typed for
    this.parts.board.setPointerCapture(event.pointerId);
    const start = this.pointOf(event), slack = event.pointerType === "touch" ? 1.7 : 1.25;
    this.gesture = { start, slack, node: nodeAt(this.sketch, start, slack), moving: this.tool === "move" || event.shiftKey };
  }

  drag(event) {
    const { gesture } = this;
    if (!gesture || !event.isPrimary) return;
    const { node, start } = gesture, point = this.pointOf(event);
    gesture.dragged ||= Math.hypot(point.x - start.x, point.y - start.y) > Math.min(2.5, radiusOf(this.sketch));
    if (!node || !gesture.dragged || this.tool === "erase") return;
    if (gesture.moving) render(this.parts.shapes, this.sketch, Object.assign(node, point));
    else this.stretch({ x1: node.x, y1: SIDE - node.y, x2: point.x, y2: SIDE - point.y });
  }

  stretch(ends) {
    for (const [name, value] of Object.entries(ends)) this.parts.rubber.setAttribute(name, value);
  }

  endGesture() {
    this.gesture = null;
    this.stretch({ x1: 0, y1: 0, x2: 0, y2: 0 });
  }

  release(event) {
    if (!this.gesture || !event.isPrimary) return;
    this.drag(event);
    const { sketch, gesture: { node, start, slack, dragged, moving } } = this, point = this.pointOf(event);
    this.endGesture();
    const item = node ?? edgeAt(sketch, start, slack);
    if (this.tool === "erase") return item && this.remove(item);
    if (node && dragged && moving) return this.commit();
    if (node && dragged) return this.join(node, nodeAt(sketch, point, slack * 1.3) ?? this.add(point));
    this.selected = item;
    if (item || moving || dragged) return this.render();
    this.add(point);
    this.commit();
  }

  add(point) {
    const taken = new Set(this.sketch.nodes.map((node) => node.label));
    let number = 0;
    while (taken.has(String(number))) number++;
    const node = { label: String(number), ...point, field: 0 };
    this.sketch.nodes.push(node);
    return node;
  }

  join({ label: from }, { label: to }) {
    const { edges } = this.sketch;
    this.selected = edges.find((edge) => (edge.from === from && edge.to === to) || (edge.from === to && edge.to === from));
    if (from === to || this.selected) return this.render();
    edges.push({ from, to, weight: 1 });
    this.commit();
  }

  remove(item) {
    const { sketch } = this;
    sketch.nodes = sketch.nodes.filter((node) => node !== item);
    sketch.edges = sketch.edges.filter((edge) => edge !== item && edge.from !== item.label && edge.to !== item.label);
    this.commit();
  }

  get quantity() {
    return isNode(this.selected) ? "field" : "weight";
  }

  setValue(value) {
    if (!this.selected) return;
    this.selected[this.quantity] = value;
    this.commit();
  }

  toggle(infinity) {
    const released = isNode(this.selected) ? 0 : infinity === "inf" ? 1 : -1;
    this.setValue(this.selected[this.quantity] === infinity ? released : infinity);
  }

  key(event) {
    if (isTyping(event)) return event.stopPropagation();
    const key = event.key.toLowerCase(), command = event.ctrlKey || event.metaKey;
    if (command && (key === "z" || key === "y")) this.tell(key === "y" || event.shiftKey ? { redo: true } : { undo: true });
    else if ((key === "delete" || key === "backspace") && this.selected) this.remove(this.selected);
    else return;
    event.preventDefault();
  }

  render() {
    const { parts, selected } = this;
    render(parts.shapes, this.sketch, selected);
    parts.clear.disabled = !this.sketch.nodes.length;
    setText(parts.hint, HINTS[this.tool]);
    parts.hint.hidden = Boolean(selected);
    for (const name of ["label", "up", "down", "remove"]) parts[name].hidden = !selected;
    if (!selected) return;
    const node = isNode(selected), value = selected[this.quantity];
    setText(parts.name, node ? `Field of node ${selected.label}` : `Weight of edge ${selected.from}–${selected.to}`);
    setText(parts.up, node ? "Pin up" : "Lock equal");
    setText(parts.down, node ? "Pin down" : "Lock opposite");
    parts.up.ariaPressed = value === "inf";
    parts.down.ariaPressed = value === "-inf";
    if (!parts.value.matches(":focus")) parts.value.value = value;
  }
}

export default mount(Editor);
