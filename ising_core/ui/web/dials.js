// The main page's controls: β, the field and the chain. Python decides what they mean.

import { partsOf, setText } from "./dom.js";

export class Dials {
  constructor(root, player) {
    Object.assign(this, { root, player, parts: partsOf(root) });
    const { parts } = this;
    for (const name of ["beta", "field"]) {
      parts[`${name}Slider`].oninput = ({ target }) => {
        parts[name].value = target.value;
        player.change({ [name]: target.value });
      };
    }
    for (const name of ["beta", "field", "seed", "method", "unit"]) {
      parts[name].onchange = ({ target }) => {
        this.typing = null;
        player.change({ [name]: target.value });
      };
      parts[name].oninput = ({ target }) => (this.typing = target);
      parts[name].onblur = () => (this.typing = null);
    }
    parts.critical.onclick = () => player.change({ beta: String(this.values.critical) });
    for (const button of root.querySelectorAll("[data-restart]")) {
      button.onclick = () => player.tell({ restart: button.dataset.restart });
    }
    parts.copy.onclick = () => this.copyLink();
  }

  // While the user is ahead of Python, only the read-outs follow it.
  update(values, settled) {
    const { parts } = this;
    this.values = values;
    this.root.classList.add("live");
    setText(parts.betaReadout, values.betaReadout);
    setText(parts.fieldReadout, values.fieldReadout);
    if (!settled) return;
    if (!parts.method.length) {
      parts.method.append(...Object.entries(values.methods).map(([name, title]) => new Option(title, name)));
    }
    Object.assign(parts.betaSlider, { max: values.betaMost, step: values.betaStep });
    for (const name of ["beta", "field", "seed", "method", "unit"]) {
      if (parts[name] !== this.typing) parts[name].value = values[name];
    }
    for (const name of ["beta", "field"]) parts[`${name}Slider`].value = values[name].replace("∞", "1e300");
    parts.critical.hidden = parts.criticalMark.hidden = !values.critical;
    parts.criticalMark.style.setProperty("--at", values.critical / values.betaMost);
    parts.critical.title = `Go to the critical point, β = ${values.critical?.toPrecision(7)}`;
  }

  async copyLink() {
    const { player, values: { link, noLink } } = this;
    if (!link) return player.say(noLink);
    const address = `${location.origin}${location.pathname}?${link}&step=${player.step}`;
    try {
      await navigator.clipboard.writeText(address);
      player.say(`Copied a link to step ${player.step}.`, "done");
    } catch {
      prompt("Copy this link:", address); // a page served to a class has no clipboard
    }
  }
}
