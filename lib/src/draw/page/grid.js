"use strict";
/* exported Grid, INK, write */

const INK = "#1d2733";
const MUTED = "#5c6875";

/** Writes text with a halo, so that it can be read over lines. */
function write(pen, text, x, y, { color = INK, align = "center", halo = "white" }) {
  Object.assign(pen, { textAlign: align, fillStyle: color, strokeStyle: halo, lineWidth: 3 });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/** The grid that suits what a camera sees. Its lines are pairs of a coordinate and a pixel. */
class Grid {
  constructor(camera, quantum) {
    const most = (130 / camera.scale) * quantum;
    const power = 10 ** Math.floor(Math.log10(most));
    const step = power * ([5, 2].find((factor) => factor * power <= most) ?? 1);
    const lines = (from, to, toScreen) => {
      const first = Math.ceil((Math.min(from, to) * quantum) / step);
      const length = Math.ceil((Math.abs(to - from) * quantum) / step);
      return Array.from({ length }, (_, i) => (first + i) * step).map((value) => [
        Number(value.toPrecision(12)),
        Math.round(toScreen(value / quantum)),
      ]);
    };
    Object.assign(this, { camera, step, spacing: (step / quantum) * camera.scale });
    this.columns = lines(camera.worldX(0), camera.worldX(camera.width), (x) => camera.screenX(x));
    this.rows = lines(camera.worldY(0), camera.worldY(camera.height), (y) => camera.screenY(y));
  }

  drawLines(pen) {
    const line = (value, ...box) => {
      pen.fillStyle = MUTED + (value === 0 ? "59" : "1f");
      pen.fillRect(...box);
    };
    for (const [value, x] of this.columns) line(value, x, 0, 1, this.camera.height);
    for (const [value, y] of this.rows) line(value, 0, y, this.camera.width, 1);
  }

  drawScale(pen) {
    const { width, height } = this.camera;
    const put = (text, x, y, align) => write(pen, text, x, y, { color: MUTED, align });
    for (const [value, x] of this.columns)
      if (x > 30 && x < width - 20) put(value, x, height - 10, "center");
    for (const [value, y] of this.rows) if (y < height - 24) put(value, 5, y, "left");
    const left = width - 10 - this.spacing;
    put(
      `${Number(this.step.toPrecision(3))} unit${this.step === 1 ? "" : "s"}`,
      left - 5,
      13,
      "right",
    );
    Object.assign(pen, { strokeStyle: MUTED, lineWidth: 1.3 });
    pen.stroke(new Path2D(`M${left} 11v5h${this.spacing}v-5`));
  }
}
