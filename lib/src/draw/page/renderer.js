"use strict";
/* global Grid, INK, JointPainter, MarkingPainter, SpriteCache, labelOf, write */
/* exported Renderer, NO_DIRECTION, TURN */

const MARK = "#f0e442";
const TURN = 2 * Math.PI;
const NO_DIRECTION = 63; // A contact's tag; see recorded_frames.cpp.

/** Draws a run at its step, as a camera sees it. */
class Renderer {
  constructor(canvas, run, camera) {
    Object.assign(this, { canvas, run, camera, pen: canvas.getContext("2d", { alpha: false }) });
    this.styles = Object.fromEntries(run.styles.map((style) => [style.name, style]));
    this.regionStyle = {
      name: "region of an unmet expectation",
      fill: "#0000",
      line: "#a84400",
      width: 2,
      dash: 6,
    };
    this.sprites = new SpriteCache(camera, (pen, body, style, middle) => {
      this.trace(body, pen, middle, middle);
      Renderer.paint(pen, style);
    });
    this.joints = new JointPainter(run, camera);
    this.markings = new MarkingPainter(run, camera);
    this.order = [...run.bodies].sort((a, b) => a.layer - b.layer);
    const reaches = run.moving.map((body) => body.reach).sort((a, b) => a - b);
    this.usualReach = reaches[reaches.length >> 1] ?? Infinity;
    // Of many bodies, only the first of each `repeat` is named.
    const isFirst = (body) => !/#[1-9]\d*$/.test(body.name);
    this.named = run.bodies.length <= 40 ? run.bodies : run.bodies.filter(isFirst).slice(0, 40);
    if (run.relief) {
      this.relief = Object.assign(new Image(), { src: run.relief.image, onload: camera.onChange });
    }
  }

  /** Fills and strokes the pen's path in a style. */
  static paint(pen, style) {
    pen.fillStyle = style.fill;
    pen.fill();
    if (style.hatch) {
      pen.fillStyle = style.pattern ??= Renderer.hatching(pen, style.hatch);
      pen.fill();
    }
    pen.strokeStyle = style.line;
    pen.lineWidth = style.width < 1.2 ? 1 : style.width; // Hairlines are much the quickest.
    if (style.dash) pen.setLineDash([style.dash, style.dash]);
    pen.stroke();
    if (style.dash) pen.setLineDash([]);
  }

  static hatching(pen, color) {
    const tile = Object.assign(document.createElement("canvas"), { width: 7, height: 7 });
    const tilePen = tile.getContext("2d");
    tilePen.strokeStyle = color;
    tilePen.stroke(new Path2D("M-1 1l2-2M0 7L7 0M6 8l2-2"));
    return pen.createPattern(tile, "repeat");
  }

  /** Makes a body's pieces the pen's path. A spoke shows how far a circle has turned. */
  trace(
    body,
    pen = this.pen,
    left = this.camera.screenX(body.x),
    top = this.camera.screenY(body.y),
  ) {
    const { camera } = this;
    const cos = Math.cos(body.angle) * camera.scale;
    const sin = Math.sin(body.angle) * camera.scale;
    pen.beginPath();
    for (const piece of body.pieces) {
      for (let i = 0; i + 1 < piece.length; i += 2) {
        const x = left + cos * piece[i] - sin * piece[i + 1];
        const y = top + (sin * piece[i] + cos * piece[i + 1]) * camera.flip;
        if (piece.length > 3) {
          if (i === 0) pen.moveTo(x, y);
          else pen.lineTo(x, y);
          continue;
        }
        const [radius, angle] = [piece[2] * camera.scale, body.angle * camera.flip];
        const rim = body.moves && radius > 4 ? 0 : radius;
        pen.moveTo(x + rim * Math.cos(angle), y + rim * Math.sin(angle));
        pen.arc(x, y, radius, angle, angle + camera.flip * TURN, camera.flip < 0);
      }
      if (piece.length > 3) pen.closePath();
    }
  }

  isSeen(body) {
    return this.run.step < body.removed && this.camera.sees(body.x, body.y, body.reach);
  }

  /** The uppermost body at a pixel. */
  bodyAt(x, y) {
    const { camera } = this;
    return this.order.findLast((body) => {
      const distance = Math.hypot(camera.worldX(x) - body.x, camera.worldY(y) - body.y);
      if (distance > body.reach || !this.isSeen(body)) return false;
      this.trace(body);
      return this.pen.isPointInPath(x * devicePixelRatio, y * devicePixelRatio);
    });
  }

  /**
   * On the screen, the middle and half the size of what is seen of a body. Of a static one only the
   * first piece counts, since the middle of a level is often in the air.
   */
  placeOf(body) {
    const { camera } = this;
    const [cos, sin] = [Math.cos(body.angle), Math.sin(body.angle)];
    const [xs, ys] = [[], []];
    for (const piece of body.pieces.slice(0, body.moves ? 64 : 1)) {
      const radius = piece.length === 3 ? piece[2] * camera.scale : 0;
      for (let i = 0; i + 1 < piece.length; i += 2) {
        const x = camera.screenX(body.x + cos * piece[i] - sin * piece[i + 1]);
        const y = camera.screenY(body.y + sin * piece[i] + cos * piece[i + 1]);
        xs.push(x - radius, x + radius);
        ys.push(y - radius, y + radius);
      }
    }
    const span = (values, most) => {
      const [low, high] = [Math.max(Math.min(...values), 0), Math.min(Math.max(...values), most)];
      return [(low + high) / 2, (high - low) / 2];
    };
    const [[x, halfWidth], [y, halfHeight]] = [span(xs, camera.width), span(ys, camera.height)];
    return { x, y, halfWidth, halfHeight };
  }

  /** Adds an arrow to the pen's path. The angle is the world's. */
  traceArrow(x, y, angle, length, pen = this.pen) {
    const [dx, dy] = [Math.cos(angle), Math.sin(angle) * this.camera.flip];
    const [tipX, tipY, head] = [x + length * dx, y + length * dy, Math.min(length / 3, 5)];
    pen.moveTo(x, y);
    pen.lineTo(tipX, tipY);
    pen.moveTo(tipX - head * (dx + 0.6 * dy), tipY - head * (dy - 0.6 * dx));
    pen.lineTo(tipX, tipY);
    pen.lineTo(tipX - head * (dx - 0.6 * dy), tipY - head * (dy + 0.6 * dx));
  }

  drawGround() {
    const { pen, camera, run } = this;
    pen.fillStyle = run.ground;
    pen.fillRect(0, 0, camera.width, camera.height);
    if (this.relief?.complete) {
      const [left, low, right, high] = run.relief.box;
      const top = Math.min(camera.screenY(low), camera.screenY(high));
      const size = [(right - left) * camera.scale, (high - low) * camera.scale];
      pen.drawImage(this.relief, camera.screenX(left), top, ...size);
    }
    if (run.terrain.length === 0) return;
    this.trace({ pieces: [run.terrain], x: 0, y: 0, angle: 0 });
    Renderer.paint(pen, this.styles.terrain);
  }

  drawMarked(body, style) {
    const { solids, sensors } = body.markings;
    this.trace({ ...body, pieces: solids });
    Renderer.paint(this.pen, style);
    this.trace({ ...body, pieces: sensors });
    Renderer.paint(this.pen, this.styles.sensor);
    this.markings.drawStrokes(this.pen, body);
  }

  drawBodies(playing) {
    const { pen, run, styles } = this;
    const isCrowded = playing && run.bodies.length > 200;
    if (run.map) this.order.sort((a, b) => a.elevation + a.height - b.elevation - b.height);
    for (const body of this.order) {
      if (!this.isSeen(body)) continue;
      const style = body.asleep && body.style === styles.dynamic ? styles.asleep : body.style;
      if (body.markings) {
        this.drawMarked(body, style);
      } else if (!(isCrowded && this.sprites.draw(pen, body, style))) {
        this.trace(body);
        Renderer.paint(pen, style);
      }
      if (body.style !== styles.player) continue;
      const { x, y, halfWidth } = this.placeOf(body);
      pen.beginPath();
      this.traceArrow(x, y, body.angle, halfWidth + 10);
      pen.stroke();
    }
  }

  drawRegions() {
    const { pen, camera } = this;
    // A dashed line that is far longer than the canvas is slow to draw.
    const near = (pixel, size) => Math.min(Math.max(pixel, -10), size + 10);
    for (const [left, low, right, high] of this.run.regions) {
      const [x0, x1] = [left, right].map((x) => near(camera.screenX(x), camera.width));
      const [y0, y1] = [low, high].map((y) => near(camera.screenY(y), camera.height));
      pen.beginPath();
      pen.rect(x0, y0, x1 - x0, y1 - y0);
      Renderer.paint(pen, this.regionStyle);
    }
  }

  drawParticles() {
    const { pen, camera, run } = this;
    const { particles } = run.frame;
    pen.fillStyle = run.particleColor;
    for (let i = 0; i < particles.length; i += 3) {
      const radius = Math.max(run.radii[particles[i + 2]] * camera.scale, 1.6);
      pen.beginPath();
      pen.arc(camera.screenX(particles[i]), camera.screenY(particles[i + 1]), radius, 0, TURN);
      pen.fill();
    }
  }

  /** A dot and its normal, or a ring if `angle` is null. */
  drawContact(x, y, angle, length, pen = this.pen) {
    const { run } = this;
    const radius = Math.min(length / 5, 3.5);
    pen.strokeStyle = run.contactColor;
    pen.fillStyle = angle === null ? "white" : run.contactColor;
    pen.lineWidth = Math.max(length / 14, 1);
    pen.beginPath();
    pen.arc(x, y, radius, 0, TURN);
    pen.fill();
    if (angle !== null) this.traceArrow(x, y, angle, length, pen);
    pen.stroke();
  }

  drawContacts() {
    const { camera } = this;
    const { contacts } = this.run.frame;
    const fitting = Math.min(0.65 * this.usualReach * camera.scale, 22);
    const length = contacts.length <= 90 ? 22 : fitting;
    this.pen.fillStyle = this.run.contactColor;
    for (let i = 0; i < contacts.length; i += 3) {
      if (!camera.sees(contacts[i], contacts[i + 1], 0)) continue;
      const angle = contacts[i + 2] === NO_DIRECTION ? null : (contacts[i + 2] * TURN) / 120;
      const [x, y] = [camera.screenX(contacts[i]), camera.screenY(contacts[i + 1])];
      // Arrows this short could not be read, and squares on whole pixels are far quicker.
      if (length < 10) this.pen.fillRect(Math.round(x) - 1, Math.round(y) - 1, 2, 2);
      else this.drawContact(x, y, angle, length);
    }
  }

  /**
   * Each name goes on its body or beside it, wherever it hides no name and no small body. Those of
   * the hovered and the marked bodies are written even if there is no such place.
   */
  drawNames(hovered, marked, others) {
    const wanted = hovered ? [hovered, ...marked] : marked;
    const bodies = [...new Set([...wanted, ...others])].filter(
      (it) => it.pieces && (this.isSeen(it) || marked.includes(it)),
    );
    const boxes = bodies.map((body) => this.placeOf(body));
    const taken = boxes.filter((box) => Math.max(box.halfWidth, box.halfHeight) < 30);
    for (const [index, body] of bodies.entries()) {
      const { x, y, halfWidth, halfHeight } = boxes[index];
      const elevation = body.elevation * this.run.quantum;
      const label = labelOf(body.name);
      const text = Math.abs(elevation) < 0.005 ? label : `${label} at ${elevation.toFixed(2)}`;
      const half = this.pen.measureText(text).width / 2 + 2;
      const [across, up] = [halfWidth + half + 7, halfHeight + 13];
      const places = [
        [x, y - up],
        [x + across, y],
        [x - across, y],
        [x, y + up],
      ];
      if (halfWidth > half && halfHeight > 7) places.unshift([x, y]);
      const isFree = ([atX, atY]) =>
        taken.every(
          (it) =>
            it === boxes[index] ||
            Math.abs(it.x - atX) > it.halfWidth + half + (atX === x ? 0 : 7) ||
            Math.abs(it.y - atY) > it.halfHeight + 6,
        );
      const place = places.find(isFree) ?? (wanted.includes(body) && [x, y]);
      if (!place || halfWidth < 0 || halfHeight < 0) continue;
      taken.push({ x: place[0], y: place[1], halfWidth: half, halfHeight: 7 });
      write(this.pen, text, ...place, { halo: marked.includes(body) ? MARK : "white" });
    }
  }

  /** A body that the chosen event removes is marked at that step, and then no more. */
  isStillMarked({ removed = Infinity }, mark) {
    const { step } = this.run;
    return step < removed || (step === removed && step === mark.step);
  }

  /** A heavy double outline on each side of what was chosen, and at its step its contact. */
  drawMark({ step, x, y, normal, joint }, sides) {
    const { pen, camera, run } = this;
    for (const side of sides) {
      if (side.pieces) this.trace(side);
      else if (side.name !== "terrain" || run.map) continue;
      else this.trace({ pieces: [run.terrain], x: 0, y: 0, angle: 0 });
      Object.assign(pen, { strokeStyle: MARK, lineWidth: 8 }).stroke();
      Object.assign(pen, { strokeStyle: INK, lineWidth: 2.5 }).stroke();
    }
    if (x !== undefined && joint === undefined && run.step === step)
      this.drawContact(camera.screenX(x), camera.screenY(y), normal, 34);
  }

  draw({ playing, mark, hovered, contacts, names }) {
    const { canvas, pen, camera } = this;
    const [width, height] = [camera.width, camera.height].map((size) =>
      Math.round(size * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.font = '11.5px "DejaVu Sans Mono", Menlo, Consolas, monospace';
    Object.assign(pen, { textBaseline: "middle", lineJoin: "round" });
    const grid = new Grid(camera, this.run.quantum);
    this.drawGround();
    grid.drawLines(pen);
    this.markings.drawPaths(pen);
    this.drawBodies(playing);
    this.drawRegions();
    this.joints.draw(pen, 2 * this.usualReach * camera.scale);
    this.drawParticles();
    if (contacts) this.drawContacts();
    const marked = mark?.sides.filter((side) => this.isStillMarked(side, mark)) ?? [];
    if (mark) this.drawMark(mark, marked);
    this.drawNames(hovered, marked, names ? this.named : []);
    grid.drawScale(pen);
  }
}
