"use strict";
/* exported MarkingPainter */

const PATH = 3; // As in markings.h.

/** Draws sensor shapes, one-way tops, conveyors, slippery ground and paths. */
class MarkingPainter {
  constructor(run, camera) {
    Object.assign(this, { camera, ...run.markings });
    const splits = new Map();
    for (const [index, set] of this.owners) {
      const body = run.bodies[index];
      const { strokes, sensors } = this.sets[set];
      if (!splits.has(set)) {
        const senses = new Set(sensors);
        const those = (wanted) => body.pieces.filter((piece, i) => senses.has(i) === wanted);
        splits.set(set, { strokes, solids: those(false), sensors: those(true) });
      }
      body.markings = splits.get(set);
    }
  }

  /** The kinds of stroke that the run shows. */
  usedKinds() {
    const used = new Set(this.sets.flatMap((set) => set.strokes.map(([kind]) => kind)));
    if (this.paths.length) used.add(PATH);
    return this.kinds.filter((kind, index) => used.has(index));
  }

  /** `place(x, y)` gives the pixel of a point. */
  static stroke(pen, { style }, points, place) {
    pen.beginPath();
    for (let i = 0; i < points.length; i += 2) pen.lineTo(...place(points[i], points[i + 1]));
    Object.assign(pen, { strokeStyle: style.line, lineWidth: style.width });
    pen.setLineDash(style.dash ? [style.dash, style.dash] : []);
    pen.stroke();
    pen.setLineDash([]);
  }

  static drawSymbol(pen, kind) {
    MarkingPainter.stroke(pen, kind, kind.symbol, (x, y) => [11 + x, 8 + y]);
  }

  drawPaths(pen) {
    const place = (x, y) => [this.camera.screenX(x), this.camera.screenY(y)];
    for (const path of this.paths) MarkingPainter.stroke(pen, this.kinds[PATH], path, place);
  }

  drawStrokes(pen, body) {
    const { camera } = this;
    const [cos, sin] = [Math.cos(body.angle), Math.sin(body.angle)];
    const place = (x, y) => [
      camera.screenX(body.x + cos * x - sin * y),
      camera.screenY(body.y + sin * x + cos * y),
    ];
    for (const [kind, points] of body.markings.strokes)
      MarkingPainter.stroke(pen, this.kinds[kind], points, place);
  }
}
