// Plays frames that Python makes. It keeps those near the step on screen, and asks for what is missing.

import { Channel, mount } from "./channel.js";
import { Dials } from "./dials.js";
import { clamp, partsOf, setText } from "./dom.js";
import { onKey } from "./keys.js";
import { Stage } from "./stage.js";
import { Traces } from "./traces.js";

const SPEEDS = [0.5, 1, 2, 5, 10, 20, 30, 60];
const SECONDS_AHEAD = 4;
const FIRST_AHEAD = 24; // frames
const WORDS_MS = 150; // how often words and traces change in fast play

class Player {
  constructor(root) {
    const parts = partsOf(root);
    Object.assign(this, { root, parts, channel: new Channel(), frames: new Map(), playing: false, due: 0 });
    this.stage = new Stage(root, (click) => this.tell({ click }));
    this.traces = new Traces(parts.traces);
    this.dials = new Dials(root, this);
    parts.play.onclick = () => this.play(!this.playing);
    parts.step.onclick = () => this.nudge(1);
    parts.back.onclick = () => this.nudge(-1);
    parts.scrubber.oninput = () => this.goTo(parts.scrubber.valueAsNumber);
    parts.speed.onchange = () => this.chooseSpeed(Number(parts.speed.value));
    parts.cancel.onclick = () => this.tell({ cancel: true });
    parts.present.onclick = () => this.present();
    parts.fit.onclick = () => this.stage.zoomBy(0);
    parts.banner.onclick = ({ target: { dataset: { tour } } }) => {
      if (tour) this.tell({ tour });
      if (tour === "answer") setText(parts.question, "Computing…");
    };
    parts.aside.onclick = ({ target }) => {
      const action = target.closest("[data-action]")?.dataset.action;
      if (action) this.tell({ action });
    };
  }

  get live() {
    return Boolean(this.dials.values);
  }

  get hurried() {
    return this.playing && this.speed > 20;
  }

  get moves() {
    return this.reel.last !== this.reel.first;
  }

  receive(reply) {
    if (!this.running) this.start();
    if (reply.reel.id !== this.reel?.id) this.load(reply.reel);
    if (reply.scene && reply.scene.id !== this.scene?.id) this.scene = reply.scene;
    // A player that was just made may be sent frames for a scene that it never got. It asks again.
    if (reply.sceneId === this.scene?.id) for (const frame of reply.frames) this.frames.set(frame.step, frame);
    this.changing &&= !this.channel.idle;
    this.broken = reply.broken;
    this.showBusy(reply.busy);
    this.dress(reply.look);
    if (reply.dials) this.dials.update(reply.dials, this.channel.idle && !this.channel.outbox.length);
    const problem = reply.broken || reply.problem;
    if (problem !== this.problem) this.say((this.problem = problem));
  }

  start() {
    this.running = true;
    if (performance.now() - this.now > 1000) this.play(false); // the viewer was on another page
    const listening = new AbortController(), options = { capture: true, signal: listening.signal };
    addEventListener("keydown", (event) => this.moves && this.root.checkVisibility() && onKey(this, event), options);
    // A touch anywhere may change the model, and Python must then know which step is on screen.
    for (const kind of ["keydown", "pointerdown"]) addEventListener(kind, () => (this.touched = true), options);
    const tick = (now) => {
      this.running = this.root.isConnected;
      if (!this.running) return listening.abort();
      requestAnimationFrame(tick);
      this.tick(now);
    };
    requestAnimationFrame(tick);
  }

  load(reel) {
    const owed = reel.carriedOn && reel.first === this.step ? Math.max(0, this.target - this.step) : 0; // Step, pressed meanwhile
    Object.assign(this, { reel, target: reel.at + owed, furthest: reel.at, reported: reel.at, fresh: true });
    this.frames.clear();
    this.traces.restart(reel.first, reel.carriedOn);
    if (reel.speed !== this.reelSpeed) this.setSpeed((this.reelSpeed = reel.speed));
    this.root.classList.toggle("still", !this.moves);
    this.root.dataset.testid = this.moves ? "player" : "picture";
  }

  dress({ reserve, beside, clickable, notice, banner }) {
    this.root.style.setProperty("--reserve", `${reserve}px`);
    this.root.classList.toggle("beside", beside);
    this.root.classList.toggle("clickable", clickable);
    this.stage.clickable = clickable;
    setText(this.parts.notice, notice);
    this.parts.banner.hidden = !banner;
    if (!banner) return;
    for (const name of ["look", "question"]) setText(this.parts[name], banner[name]);
    this.parts.previous.disabled = banner.first;
    this.parts.next.disabled = banner.last;
  }

  showBusy(busy) {
    const { parts } = this;
    this.busy = Boolean(busy);
    if (!busy) return;
    setText(parts.busyText, busy.text);
    if (busy.share) parts.progress.value = busy.share;
    else parts.progress.removeAttribute("value");
    parts.cancel.hidden = !busy.cancellable;
  }

  say(text, kind = "problem") {
    setText(this.parts.message, text ?? "");
    this.parts.message.className = kind;
    clearTimeout(this.fading);
    if (kind === "done") this.fading = setTimeout(() => this.say(this.problem), 3000);
  }

  tick(now) {
    const elapsed = (now - (this.now ?? now)) / 1000;
    this.now = now;
    // While a change is on its way the picture holds, so that the chain carries on from what is on screen.
    if (this.playing) this.due = Math.min(2, this.due + elapsed * this.speed);
    if (this.playing && this.due >= 1 && !this.changing && !this.fresh && this.frames.has(this.step + 1)) {
      this.due -= 1;
      this.target = this.step + 1;
    }
    if ((this.fresh || this.target !== this.step) && !this.changing && this.frames.has(this.target)) this.show(this.target);
    if (!(now < this.themeCheck)) {
      this.themeCheck = now + 400;
      this.stage.followTheme();
    }
    this.followPresenter();
    this.stage.paint(this.hurried);
    // Work on frames that nobody is waiting for yet does not cover the picture.
    const waiting = this.busy && !this.frames.has(this.target + this.playing);
    if (this.parts.busy.hidden === waiting) this.parts.busy.hidden = !waiting;
    if (this.unsaid && (!this.hurried || !(now < this.wordsDue))) {
      this.wordsDue = now + WORDS_MS;
      this.describe();
    }
    this.request();
  }

  show(step) {
    const { reel } = this, frame = this.frames.get(step);
    if (this.stage.view?.scene !== this.scene) this.stage.setScene(this.scene);
    if (this.fresh) this.wordsDue = 0;
    Object.assign(this, { step, unsaid: frame, fresh: false, furthest: Math.max(this.furthest, step) });
    this.stage.show(frame);
    this.traces.show(step, frame.traces);
    if (step === reel.last) this.play(false);
    for (const old of this.frames.keys()) if (Math.abs(old - step) > reel.window) this.frames.delete(old);
    this.root.dataset.frame = step;
  }

  // Changing text costs the browser more than painting the panels does.
  describe() {
    const { parts, reel, step, unsaid: frame } = this;
    this.unsaid = null;
    this.stage.describe(frame);
    this.traces.paint();
    setText(parts.caption, frame.caption);
    setText(parts.counter, `Step ${step.toLocaleString("en")}${reel.last === null ? "" : ` of ${reel.last.toLocaleString("en")}`}`);
    if (frame.aside !== this.aside) this.showAside(frame.aside);
    Object.assign(parts.scrubber, { min: this.earliest, max: reel.last ?? this.furthest, value: step });
    parts.back.ariaDisabled = step === this.earliest;
    parts.step.ariaDisabled = step === reel.last;
  }

  showAside(html) {
    const { aside } = this.parts, focused = aside.querySelector(":focus")?.dataset.action;
    aside.innerHTML = this.aside = html;
    [...aside.querySelectorAll("[data-action]")].find((button) => button.dataset.action === focused)?.focus();
  }

  get earliest() {
    const { first, last, window } = this.reel;
    return last === null ? Math.max(first, this.furthest - window) : first;
  }

  request() {
    const { channel, reel, target } = this;
    // A message need not wait for a request that only asked for frames.
    if (!channel.idle && (this.changing || !channel.outbox.length)) return channel.retry();
    // One change is often followed by another, so the buffer grows only as the chain plays on.
    const wanted = Math.min(Math.ceil(SECONDS_AHEAD * this.speed) + 1, FIRST_AHEAD + Math.floor((this.furthest - reel.at) ** 2 / 40));
    const ahead = Math.min(this.playing ? wanted : 2, reel.window);
    const end = Math.min(target + ahead, reel.last ?? Infinity);
    let from = target;
    while (from <= end && this.frames.has(from)) from++;
    const hungry = from <= end && from <= target + Math.ceil(ahead / 2) && !this.broken;
    const shown = this.fresh ? target : this.step;
    const unreported = shown !== this.reported && (!this.playing || this.touched);
    // During a drag, let a step that is due be seen before the next change replaces it.
    const stepDue = this.playing && this.due >= 1 && this.frames.has(shown + 1);
    if (channel.outbox.length ? stepDue : !hungry && !unreported) return;
    this.changing = channel.outbox.length > 0;
    Object.assign(this, { reported: shown, touched: false });
    channel.ask({ reel: reel.id, scene: this.scene?.id, shown, from, count: end + 1 - from, playing: this.playing });
  }

  tell(message) {
    this.channel.outbox.push(message);
  }

  change(values) {
    const last = this.channel.outbox.at(-1);
    if (last?.change) Object.assign(last.change, values);
    else this.tell({ change: values });
  }

  play(playing) {
    if (playing && this.step === this.reel.last) this.target = this.reel.first;
    if (playing && this.target !== this.step) this.fresh = true;
    Object.assign(this, { playing, due: 1 });
    setText(this.parts.play, playing ? "Pause" : "Play");
  }

  goTo(step) {
    this.play(false);
    this.target = clamp(step, this.earliest, this.reel.last ?? Infinity);
  }

  nudge(steps) {
    this.goTo(this.target + steps);
  }

  setSpeed(speed) {
    this.speed = speed;
    this.speeds = [...new Set([...SPEEDS, speed])].sort((a, b) => a - b);
    this.parts.speed.replaceChildren(...this.speeds.map((value) => new Option(`${value} a second`, value, false, value === speed)));
  }

  chooseSpeed(speed) {
    this.setSpeed(speed);
    if (this.live) this.change({ speed: String(speed) });
  }

  shiftSpeed(by) {
    this.chooseSpeed(this.speeds[this.speeds.indexOf(this.speed) + by] ?? this.speed);
  }

  // The whole document fills the screen, so that a lesson stays there from page to page.
  present() {
    if (document.fullscreenElement) document.exitFullscreen();
    else document.documentElement.requestFullscreen();
  }

  followPresenter() {
    const { root } = this, presenting = document.fullscreenElement === document.documentElement && this.moves;
    if (presenting === root.matches(":popover-open")) return;
    root.popover = presenting ? "manual" : null;
    if (presenting) root.showPopover();
    setText(this.parts.present, presenting ? "Leave" : "Present");
  }
}

export default mount(Player);
