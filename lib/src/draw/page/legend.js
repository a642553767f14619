"use strict";
/* global INK, JointPainter, MarkingPainter, NO_DIRECTION, Renderer, TURN, element */
/* exported showLegend */

/** Gives a pen for the entry's symbol, which has 22 by 16 pixels. */
function addToLegend(name) {
  const swatch = element("canvas", { width: 44, height: 32 });
  document.getElementById("legend").append(element("span", {}, swatch, name));
  const pen = swatch.getContext("2d");
  pen.scale(2, 2);
  return pen;
}

function addStyle(style) {
  const pen = addToLegend(style.name);
  pen.rect(2, 2, 18, 12);
  Renderer.paint(pen, style);
}

function addContacts(run, renderer) {
  const hasContact = (isRing) =>
    run.events.some(({ normal }) => normal !== undefined && (normal === null) === isRing) ||
    run.frames.some(({ contacts }) =>
      contacts.some((tag, i) => i % 3 === 2 && (tag === NO_DIRECTION) === isRing),
    );
  if (hasContact(false)) renderer.drawContact(4, 8, 0, 16, addToLegend("contact and normal"));
  if (!hasContact(true)) return;
  const name = run.map ? "standing, or in a sensor" : "in a sensor";
  renderer.drawContact(11, 8, null, 22, addToLegend(name));
}

function addHeights(run) {
  if (run.relief) {
    const pen = addToLegend(`darker ground is higher; contours ${run.relief.interval} apart`);
    for (const left of [2, 8, 14]) {
      pen.fillStyle = INK + "30";
      pen.fillRect(left, 2, 20 - left, 12);
    }
  }
  const meaning = element("span", {}, element("code", {}, "name at 1.50"), "a body's elevation");
  document.getElementById("legend").append(meaning);
}

/** Names each kind of thing that the run shows at any step. */
function showLegend(run, renderer) {
  const used = new Set(run.bodies.map((body) => body.style));
  if (run.markings.sets.some((set) => set.sensors.length)) used.add(renderer.styles.sensor);
  if (run.terrain.length) used.add(renderer.styles.terrain);
  if (used.has(renderer.styles.dynamic)) used.add(renderer.styles.asleep);
  run.styles.filter((style) => used.has(style)).forEach(addStyle);
  for (const kind of renderer.markings.usedKinds())
    MarkingPainter.drawSymbol(addToLegend(kind.style.name), kind);
  for (const mark of renderer.joints.usedMarks())
    JointPainter.drawMark(addToLegend(mark.style.name), mark, [14, 10]);
  if (run.frames.some((frame) => frame.particles.length)) {
    const pen = Object.assign(addToLegend("particle"), { fillStyle: run.particleColor });
    pen.arc(11, 8, 2.5, 0, TURN);
    pen.fill();
  }
  addContacts(run, renderer);
  if (run.regions.length) addStyle(renderer.regionStyle);
  if (run.map) addHeights(run);
}
