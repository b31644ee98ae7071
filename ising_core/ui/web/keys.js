// The keyboard, and a presenter's clicker, which sends PageUp and PageDown.

import { isTyping } from "./dom.js";

const restart = (start) => (player) => player.live && player.tell({ restart: start });
const ACTIONS = {
  " ": (player) => player.play(!player.playing),
  ArrowRight: (player) => player.nudge(1),
  PageDown: (player) => player.nudge(1),
  ArrowLeft: (player) => player.nudge(-1),
  PageUp: (player) => player.nudge(-1),
  "]": (player) => player.shiftSpeed(1),
  "[": (player) => player.shiftSpeed(-1),
  "+": (player) => player.stage.zoomBy(1.5),
  "=": (player) => player.stage.zoomBy(1.5),
  "-": (player) => player.stage.zoomBy(1 / 1.5),
  0: (player) => player.stage.zoomBy(0),
  f: (player) => player.present(),
  h: restart("hot"),
  c: restart("cold"),
  p: restart("perfect"),
  n: restart("another"),
};

// A key that the focused control uses itself is left to it.
function isTaken(event) {
  const focus = event.composedPath()[0];
  if (event.key.startsWith("Page")) return focus.matches?.("textarea, [role=grid] *, [role=combobox]");
  if (event.key === " ") return isTyping(event) || focus.matches?.("button, summary, a, input:not([type=range])");
  if (event.key.startsWith("Arrow")) return isTyping(event) || focus.matches?.("input, [role=slider], [role=tab], [role=radio]");
  return isTyping(event);
}

export function onKey(player, event) {
  const action = ACTIONS[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey || isTaken(event)) return;
  event.preventDefault();
  event.stopPropagation(); // Streamlit has keys of its own
  action(player);
}
