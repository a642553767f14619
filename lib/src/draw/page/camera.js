"use strict";
/* exported Camera */

/** Which part of a run a canvas shows. The wheel zooms it and dragging pans it. */
class Camera {
  constructor(canvas, run, onChange) {
    Object.assign(this, { canvas, run, onChange, flip: run.yDown ? 1 : -1, isFitted: true });
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      this.zoom(Math.exp(-pixels / 400), event.offsetX, event.offsetY);
    });
    let held = null;
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      held = event;
    });
    canvas.addEventListener("pointermove", (event) => {
      if (held?.pointerId !== event.pointerId) return;
      this.pan(event.clientX - held.clientX, event.clientY - held.clientY);
      held = event;
    });
    canvas.addEventListener("lostpointercapture", () => (held = null));
    new ResizeObserver(() => this.resize()).observe(canvas);
    this.resize();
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
