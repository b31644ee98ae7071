// A line to Python that loses nothing: one request is in flight, and messages queue behind it.

const RETRY_MS = 3000;
const ARRAYS = { bits: Uint8Array, uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array, int32: Int32Array, float32: Float32Array };

export class Channel {
  constructor() {
    this.name = Math.random().toString(36).slice(2);
    this.count = 0;
    this.outbox = [];
    this.inFlight = null;
    this.sentAt = 0;
  }

  get idle() {
    return !this.inFlight;
  }

  ask(request) {
    this.inFlight = { ...request, id: `${this.name}-${++this.count}`, messages: this.outbox.splice(0) };
    this.send();
  }

  send() {
    this.sentAt = performance.now();
    this.setStateValue("ask", { ...this.inFlight, sentAt: this.sentAt });
  }

  // After a dropped connection the request is sent again; Python acts on each id once.
  retry() {
    if (this.inFlight && performance.now() - this.sentAt > RETRY_MS) this.send();
  }

  // Reads what components.py packs: the header's length, a JSON header, and the arrays that it points to.
  receive({ data, setStateValue }) {
    this.setStateValue = setStateValue;
    const { buffer } = new Uint8Array(data); // a copy, because typed arrays must be aligned
    const length = new DataView(buffer).getUint32(0, true);
    const reply = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 8, length)), (_, value) =>
      value?.$array ? new ARRAYS[value.$array](buffer, 8 + length + value.at, value.length) : value,
    );
    if (reply.ack === this.inFlight?.id) this.inFlight = null;
    return reply;
  }
}

// Streamlit calls a component again with each reply, and now and then mounts it anew. A widget outlives
// that: it moves its own elements into the new host.
export const mount = (Widget) => (component) => {
  const widgets = (globalThis.isingWidgets ??= new Map()), root = component.parentElement.querySelector("[data-root]");
  const widget = widgets.get(component.key) ?? widgets.set(component.key, new Widget(root)).get(component.key);
  if (widget.root !== root) root.replaceWith(widget.root);
  widget.receive(widget.channel.receive(component));
};
