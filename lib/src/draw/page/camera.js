"use strict";
/* exported Camera */

const MOST_TAP_TRAVEL = 6; // In pixels.

/** Which part of a run a canvas shows. The wheel or a pinch zooms it, and dragging pans it. */
class Camera {
  constructor(canvas, run, onChange) {
    Object.assign(this, { canvas, run, onChange, flip: run.yDown ? 1 : -1, isFitted: true });
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      this.zoom(Math.exp(-pixels / 400), event.offsetX, event.offsetY);
    });
    this.bindPointers();
    new ResizeObserver(() => this.resize()).observe(canvas);
    this.resize();
  }

  /** `isDragged` tells the end of a drag or a pinch from a click or a tap. */
  bindPointers() {
    const { canvas } = this;
    const held = new Map();
    let travel = 0;
    const grip = () => {
      const [a, b = a] = held.values();
      return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, spread: Math.hypot(a.x - b.x, a.y - b.y) };
    };
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      held.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
      [this.isDragged, travel] = [held.size > 1, 0];
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!held.has(event.pointerId)) return;
      const from = grip();
      held.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
      const to = grip();
      travel += Math.hypot(to.x - from.x, to.y - from.y);
      this.isDragged ||= travel > MOST_TAP_TRAVEL;
      this.pan(to.x - from.x, to.y - from.y);
      if (from.spread && to.spread) this.zoom(to.spread / from.spread, to.x, to.y);
    });
    for (const type of ["pointerup", "lostpointercapture"])
      canvas.addEventListener(type, (event) => held.delete(event.pointerId));
  }

  screenX(x) {
    return this.width / 2 + (x - this.x) * this.scale;
  }
  screenY(y) {
    return this.height / 2 + (y - this.y) * this.scale * this.flip;
  }
  worldX(x) {
    return this.x + (x - this.width / 2) / this.scale;
  }
  worldY(y) {
    return this.y + ((y - this.height / 2) / this.scale) * this.flip;
  }

  /** Whether anything within `reach` of a point of the world is in view. */
  sees(x, y, reach) {
    return (
      (Math.abs(x - this.x) - reach) * this.scale < this.width / 2 &&
      (Math.abs(y - this.y) - reach) * this.scale < this.height / 2
    );
  }

  resize() {
    this.width = Math.max(this.canvas.clientWidth, 100);
    this.height = Math.max(this.canvas.clientHeight, 100);
    if (this.isFitted) this.fit();
    this.onChange();
  }

  fit() {
    const [left, low, right, high] = this.run.view;
    this.x = (left + right) / 2;
    this.y = (low + high) / 2;
    this.scale = this.fittedScale = Math.min(
      (this.width - 64) / Math.max(right - left, 1000),
      (this.height - 64) / Math.max(high - low, 1000),
    );
    this.isFitted = true;
    this.onChange();
  }

  /** Keeps the point under pixel (x, y) where it is. */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const [heldX, heldY] = [this.worldX(x), this.worldY(y)];
    this.scale = Math.max(this.fittedScale / 1000, Math.min(this.scale * factor, 4));
    this.pan(x - this.screenX(heldX), y - this.screenY(heldY));
  }

  pan(right, down) {
    this.x -= right / this.scale;
    this.y -= (down / this.scale) * this.flip;
    this.isFitted = false;
    this.onChange();
  }

  reveal(x, y) {
    if (!this.sees(x, y, -20 / this.scale))
      this.pan(this.width / 2 - this.screenX(x), this.height / 2 - this.screenY(y));
  }
}
