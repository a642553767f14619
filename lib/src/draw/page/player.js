"use strict";
/* global Run, Camera, JointPainter, Renderer, EventList, element */

const byId = (id) => document.getElementById(id);
const counted = (count, one, many) => `${count} ${count === 1 ? one : many}`;

/** Gives a pen for the entry's symbol, which has 22 by 16 pixels. */
function addToLegend(name) {
  const swatch = element("canvas", { width: 44, height: 32 });
  byId("legend").append(element("span", {}, swatch, name));
  const pen = swatch.getContext("2d");
  pen.scale(2, 2);
  return pen;
}

/** Ties the controls to a run. */
class Player {
  constructor(run) {
    Object.assign(this, { run, mark: null, hovered: null, playing: false, isDue: false });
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
      ...(run.relief ? [`darker ground is higher, contours ${run.relief.interval} apart`] : []),
    ].join(", ");
    const notes = [...(run.failure ? [`The run stopped: ${run.failure}.`] : []), ...run.notes];
    Object.assign(byId("notes"), { textContent: notes.join(" "), hidden: notes.length === 0 });

    const used = new Set(run.bodies.map((body) => body.style));
    if (run.terrain.length) used.add(renderer.styles.terrain);
    if (used.has(renderer.styles.dynamic)) used.add(renderer.styles.asleep);
    for (const style of run.styles.filter((it) => used.has(it))) {
      const pen = addToLegend(style.name);
      pen.rect(2, 2, 18, 12);
      Renderer.paint(pen, style);
    }
    for (const mark of renderer.joints.usedMarks())
      JointPainter.drawMark(addToLegend(mark.style.name), mark, [14, 10]);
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
    for (const { key, line, message, step, bodies } of unmet) {
      const onclick = () =>
        this.choose({ step, sides: bodies.map((name) => run.named(name)) }, message);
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
    byId("canvas").onpointermove = byId("canvas").onpointerleave = (event) => {
      this.hovered =
        event.type === "pointermove" && this.renderer.bodyAt(event.offsetX, event.offsetY);
      this.redraw();
    };
  }

  bindKeys() {
    const { run, camera, events } = this;
    const actions = {
      " ": () => this.setPlaying(!this.playing),
      ArrowLeft: (many) => this.goTo(run.step - (many ? 10 : 1)),
      ArrowRight: (many) => this.goTo(run.step + (many ? 10 : 1)),
      ArrowUp: () => events.move(-1),
      ArrowDown: () => events.move(1),
      Home: () => this.goTo(0),
      End: () => this.goTo(run.lastStep),
      "+": () => camera.zoom(1.5),
      "=": () => camera.zoom(1.5),
      "-": () => camera.zoom(1 / 1.5),
      0: () => camera.fit(),
      w: () => camera.pan(0, 60),
      a: () => camera.pan(60, 0),
      s: () => camera.pan(0, -60),
      d: () => camera.pan(-60, 0),
      Escape: () => this.choose(null),
    };
    document.addEventListener("keydown", (event) => {
      const isTaken =
        event.target.matches?.("#filter, select") ||
        (event.key === " " && event.target.matches?.("[type=checkbox]"));
      if (isTaken || event.ctrlKey || event.metaKey || event.altKey || !actions[event.key]) return;
      event.preventDefault();
      actions[event.key](event.shiftKey);
    });
  }

  chooseEvent(event) {
    const [a, b] = event.sides.map((side) => side.name);
    const what = {
      begin: `meet at a speed of ${event.speed}`,
      end: "part",
      break: `come apart at the joint ${event.joint}, under a force of ${event.force}`,
    }[event.kind];
    this.choose(event, `Step ${event.step}: ${a} and ${b} ${what}`);
  }

  /** Goes to `mark.step` and marks `mark.sides`; null clears the mark. */
  choose(mark, text = "") {
    this.mark = this.events.chosen = mark;
    Object.assign(byId("marked"), { textContent: text, hidden: !mark });
    this.goTo(mark?.step ?? this.run.step);
    const spot = [mark, ...(mark?.sides ?? [])].find((it) => it?.x !== undefined);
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
    const { run, mark, hovered } = this;
    if (this.playing) {
      // A hidden tab gets no frames, and should not leap ahead when it is shown again.
      const seconds = Math.min((time - (this.lastTime ?? time)) / 1000, 0.25);
      this.lastTime = time;
      this.playhead += seconds * run.rate * byId("speed").value;
      this.seek(Math.round(this.playhead));
      if (run.step === run.lastStep) this.setPlaying(false);
    }
    const [contacts, names] = [byId("show-contacts").checked, byId("show-names").checked];
    this.renderer.draw({ playing: this.playing, mark, hovered, contacts, names });
    this.isDue = false;
    if (this.playing) this.redraw();
  }
}

new Player(new Run(JSON.parse(byId("run").textContent)));
