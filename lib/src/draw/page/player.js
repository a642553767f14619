"use strict";
/* global Run, Camera, Renderer, EventList, element, labelOf, showLegend */

const byId = (id) => document.getElementById(id);
const counted = (count, one, many) => `${count} ${count === 1 ? one : many}`;

/** Ties the controls to a run. */
class Player {
  constructor(run) {
    Object.assign(this, { run, mark: null, pointer: null, playing: false, isDue: false });
    run.seek(run.step);
    this.camera = new Camera(byId("canvas"), run, () => this.redraw());
    this.renderer = new Renderer(byId("canvas"), run, this.camera);
    this.events = new EventList(run, (event) => this.chooseEvent(event));
    this.describe();
    this.listExpectations();
    this.bindControls();
    this.bindKeys();
    this.seek(run.step);
  }

  describe() {
    const { run, renderer } = this;
    byId("title").textContent = document.title;
    byId("summary").textContent = [
      counted(run.bodies.length, "body", "bodies"),
      ...(run.joints.length ? [counted(run.joints.length, "joint", "joints")] : []),
      counted(run.lastStep, "step", "steps"),
      run.map ? "seen from above" : "seen from the side",
    ].join(", ");
    const notes = [...(run.failure ? [`The run stopped: ${run.failure}.`] : []), ...run.notes];
    Object.assign(byId("notes"), { textContent: notes.join(" "), hidden: notes.length === 0 });
    showLegend(run, renderer);
  }

  listExpectations() {
    const { run } = this;
    const unmet = run.expectations.filter((expectation) => !expectation.met);
    const all = counted(run.expectations.length, "expectation", "expectations");
    byId("verdicts").hidden = run.expectations.length === 0;
    byId("verdict").textContent = unmet.length
      ? `✗ ${unmet.length} of ${all} not met`
      : `✓ ${all} met`;
    byId("verdict").classList.toggle("failed", unmet.length > 0);
    for (const { key, line, message, step, sides } of unmet) {
      const onclick = () => this.choose({ step, sides }, message);
      const head = element("b", {}, line ? `${key}, line ${line}: ` : `${key}: `);
      byId("expectations").append(element("li", {}, element("button", { onclick }, head, message)));
    }
  }

  bindControls() {
    const { run, camera } = this;
    byId("play").onclick = () => this.setPlaying(!this.playing);
    byId("back").onclick = () => this.goTo(run.step - 1);
    byId("forward").onclick = () => this.goTo(run.step + 1);
    byId("scrub").max = run.lastStep;
    byId("scrub").oninput = () => this.goTo(byId("scrub").valueAsNumber);
    byId("zoom-in").onclick = () => camera.zoom(1.5);
    byId("zoom-out").onclick = () => camera.zoom(1 / 1.5);
    byId("fit").onclick = () => camera.fit();
    byId("show-contacts").onchange = byId("show-names").onchange = () => this.redraw();
    byId("speed").onchange = () => byId("speed").blur();
    const canvas = byId("canvas");
    canvas.onpointermove = canvas.onpointerleave = (event) => {
      this.pointer = event.type === "pointermove" ? [event.offsetX, event.offsetY] : null;
      this.redraw();
    };
    // A browser makes no click of a slow tap, or of one that follows a fling.
    canvas.onpointerup = (event) => {
      if (event.button !== 0) return;
      if (!camera.isDragged) this.chooseBody(this.renderer.bodyAt(event.offsetX, event.offsetY));
    };
  }

  /** Each group is a line of the help: what it does, and for each key its name and its action. */
  keyGroups() {
    const { run, camera, events } = this;
    const stepBy = (way) => (many) => this.goTo(run.step + way * (many ? 10 : 1));
    const zoomIn = () => camera.zoom(1.5);
    const clear = () => {
      this.chooseBody(null);
      document.activeElement.blur(); // So that Space plays again.
    };
    return {
      play: { " ": ["Space", () => this.setPlaying(!this.playing)] },
      "step, ten with Shift": { ArrowLeft: ["←", stepBy(-1)], ArrowRight: ["→", stepBy(1)] },
      "first, last step": {
        Home: ["Home", () => this.goTo(0)],
        End: ["End", () => this.goTo(run.lastStep)],
      },
      event: { ArrowUp: ["↑", () => events.move(-1)], ArrowDown: ["↓", () => events.move(1)] },
      zoom: { "+": ["+", zoomIn], "=": ["=", zoomIn], "-": ["−", () => camera.zoom(1 / 1.5)] },
      fit: { 0: ["0", () => camera.fit()] },
      pan: {
        w: ["w", () => camera.pan(0, 60)],
        a: ["a", () => camera.pan(60, 0)],
        s: ["s", () => camera.pan(0, -60)],
        d: ["d", () => camera.pan(-60, 0)],
      },
      unmark: { Escape: ["Esc", clear] },
    };
  }

  bindKeys() {
    const groups = this.keyGroups();
    for (const [effect, group] of Object.entries(groups)) {
      const names = Object.values(group).flatMap(([name]) => [element("kbd", {}, name), " "]);
      byId("keys").append(element("span", {}, ...names, effect));
    }
    byId("keys").append("Drag to pan, scroll or pinch to zoom, and click a body for its events.");
    const keys = Object.assign({}, ...Object.values(groups));
    document.addEventListener("keydown", (event) => {
      const { key, target } = event;
      const isTaken = target.matches?.(
        key === " " ? "#filter, button, select, [type=checkbox]" : "#filter",
      );
      if (isTaken || event.ctrlKey || event.metaKey || event.altKey || !keys[key]) return;
      event.preventDefault();
      keys[key][1](event.shiftKey);
    });
  }

  /** Marks a body and lists its events; without one, undoes that. */
  chooseBody(body) {
    this.events.pick(body ?? null);
    this.setMark(body ? { sides: [body] } : null, body ? labelOf(body.name) : "");
    this.seek(this.run.step);
  }

  chooseEvent(event) {
    const [a, b] = event.sides.map((side) => labelOf(side.name));
    const what = {
      begin: `meet at a speed of ${event.speed}`,
      end: "part",
      break: `come apart at the joint ${event.joint}, under a force of ${event.force}`,
    }[event.kind];
    this.choose(event, `Step ${event.step}: ${a} and ${b} ${what}`);
  }

  setMark(mark, text) {
    this.mark = this.events.chosen = mark;
    Object.assign(byId("marked"), { textContent: text, hidden: !mark });
  }

  /** Goes to `mark.step` and marks `mark.sides`. */
  choose(mark, text) {
    this.setMark(mark, text);
    this.goTo(mark.step);
    const spot = [mark, ...mark.sides].find((it) => it.x !== undefined);
    if (spot) this.camera.reveal(spot.x, spot.y);
  }

  setPlaying(playing) {
    if (playing && this.run.step === this.run.lastStep) this.seek(0);
    Object.assign(this, { playing, playhead: this.run.step, lastTime: null, listedAt: 0 });
    this.events.follow();
    byId("play").textContent = playing ? "Pause" : "Play";
    this.redraw();
  }

  goTo(step) {
    if (this.playing) this.setPlaying(false);
    this.seek(step);
  }

  seek(step) {
    const { run } = this;
    run.seek(step);
    const seconds = (at) => (at / run.rate).toFixed(2);
    const fitted = (text, longest) => String(text).padStart(String(longest).length);
    byId("scrub").value = run.step;
    byId("clock").textContent =
      `step ${fitted(run.step, run.lastStep)}, ${fitted(seconds(run.step), seconds(run.lastStep))} s`;
    // Laying the list out takes longer than drawing, and no one reads it at 60 frames a second.
    if (!this.playing || performance.now() > this.listedAt + 250) {
      this.events.follow();
      this.listedAt = performance.now();
    }
    this.redraw();
  }

  redraw() {
    if (!this.isDue) requestAnimationFrame((time) => this.drawFrame(time));
    this.isDue = true;
  }

  drawFrame(time) {
    const { run, mark, pointer } = this;
    if (this.playing) {
      // A hidden tab gets no frames, and should not leap ahead when it is shown again.
      const seconds = Math.min((time - (this.lastTime ?? time)) / 1000, 0.25);
      this.lastTime = time;
      this.playhead += seconds * run.rate * byId("speed").value;
      this.seek(Math.round(this.playhead));
      if (run.step === run.lastStep) this.setPlaying(false);
    }
    const [contacts, names] = [byId("show-contacts").checked, byId("show-names").checked];
    const hovered = pointer && this.renderer.bodyAt(...pointer);
    this.renderer.draw({ playing: this.playing, mark, hovered, contacts, names });
    this.isDue = false;
    if (this.playing) this.redraw();
  }
}

new Player(new Run(JSON.parse(byId("run").textContent)));
