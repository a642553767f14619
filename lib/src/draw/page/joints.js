"use strict";
/* global INK */
/* exported JointPainter */

// As in joint_style.h.
const [DISTANCE, WORLD, BROKEN] = [1, 5, 6];
const [DASHED, COIL] = [1, 2];
const JOINT_MARK_SIZE = 4;

/** Across the line between two points, and `size` long. */
function across([fromX, fromY], [toX, toY], size) {
  const scale = size / Math.hypot(toX - fromX, toY - fromY) || 0;
  return [scale * (fromY - toY), scale * (toX - fromX)];
}

/** Draws a run's joints at its step, as joint_painter.cpp does in a picture. */
class JointPainter {
  constructor(run, camera) {
    Object.assign(this, { run, camera });
    const world = { x: 0, y: 0, angle: 0, removed: Infinity };
    this.joints = run.joints.map(([mark, link, broken, a, b, ax, ay, bx, by, rail]) => {
      const sides = { a: run.bodies[a] ?? world, b: run.bodies[b], isFixed: a === null };
      return { mark, link, broken: broken || Infinity, ax, ay, bx, by, rail, ...sides };
    });
  }

  /** The marks that the run shows at any step. */
  usedMarks() {
    const used = new Set(this.joints.map((joint) => joint.mark));
    if (this.joints.some((joint) => joint.isFixed)) used.add(WORLD);
    if (this.joints.some((joint) => joint.broken < Infinity)) used.add(BROKEN);
    return this.run.jointMarks.filter((mark, index) => used.has(index));
  }

  static drawMark(pen, { outline, style }, [x, y], size = JOINT_MARK_SIZE) {
    pen.beginPath();
    for (let i = 0; i < outline.length; i += 2)
      pen.lineTo(x + (size * outline[i]) / 100, y + (size * outline[i + 1]) / 100);
    pen.closePath();
    Object.assign(pen, { fillStyle: style.fill, strokeStyle: style.line });
    pen.lineWidth = (style.width * size) / JOINT_MARK_SIZE;
    pen.fill();
    pen.stroke();
  }

  /** On the screen, a point of a body. */
  pixelOf(body, x, y) {
    const [cos, sin] = [Math.cos(body.angle), Math.sin(body.angle)];
    const { camera } = this;
    return [camera.screenX(body.x + cos * x - sin * y), camera.screenY(body.y + sin * x + cos * y)];
  }

  drawRail(pen, { a, rail }, size) {
    const ends = [this.pixelOf(a, rail[0], rail[1]), this.pixelOf(a, rail[2], rail[3])];
    const [stopX, stopY] = across(...ends, size);
    pen.beginPath();
    for (const [x, y] of ends) {
      pen.lineTo(x, y);
      pen.moveTo(x + stopX, y + stopY);
      pen.lineTo(x - stopX, y - stopY);
      pen.moveTo(x, y);
    }
    Object.assign(pen, { strokeStyle: this.run.jointMarks[WORLD].style.line }).stroke();
  }

  static drawLink(pen, link, from, to, size) {
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    if (Math.hypot(dx, dy) < size) return;
    const bends = link === COIL ? 10 : 0;
    const [sideX, sideY] = across(from, to, size);
    pen.beginPath();
    pen.moveTo(...from);
    for (let i = 0; i < bends; i++) {
      const [part, side] = [(i + 0.5) / bends, i % 2 ? -1 : 1];
      pen.lineTo(from[0] + part * dx + side * sideX, from[1] + part * dy + side * sideY);
    }
    pen.lineTo(...to);
    if (link === DASHED) pen.setLineDash([4, 4]);
    Object.assign(pen, { strokeStyle: INK }).stroke();
    if (link === DASHED) pen.setLineDash([]);
  }

  /** `bodySize` is that of a usual body, in pixels; marks shrink so as not to hide it. */
  draw(pen, bodySize) {
    const { run, camera } = this;
    const size = Math.min(Math.max(0.16 * bodySize, 1.5), JOINT_MARK_SIZE);
    const marks = [];
    pen.lineWidth = 0.35 * size;
    for (const joint of this.joints) {
      const a = this.pixelOf(joint.a, joint.ax, joint.ay);
      const b = this.pixelOf(joint.b, joint.bx, joint.by);
      if (joint.isFixed) marks.push([WORLD, a]);
      if (run.step >= joint.broken) {
        if (run.step < joint.a.removed) marks.push([BROKEN, a]);
        if (run.step < joint.b.removed) marks.push([BROKEN, b]);
        continue;
      }
      if (joint.rail) this.drawRail(pen, joint, size);
      JointPainter.drawLink(pen, joint.link, a, b, size);
      if (joint.mark === DISTANCE) marks.push([DISTANCE, a]);
      marks.push([joint.mark, b]);
    }
    for (const [mark, [x, y]] of marks) {
      if (x < 0 || y < 0 || x > camera.width || y > camera.height) continue;
      const shown = mark === BROKEN ? JOINT_MARK_SIZE : size;
      JointPainter.drawMark(pen, run.jointMarks[mark], [x, y], shown);
    }
  }
}
