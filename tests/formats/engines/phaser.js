// Runs a Matter export in Phaser's physics, which needs no browser: node phaser.js FILE STEPS GRAVITY.
// Prints each dynamic body's name, mass, and centre of mass before and after.

"use strict";

const { readFileSync } = require("node:fs");
const { Composite, Engine } = require("phaser/src/physics/matter-js/CustomMain");
const parser = require("phaser/src/physics/matter-js/PhysicsEditorParser");

const [file, steps, gravity] = process.argv.slice(2);
const engine = Engine.create();
engine.world.gravity = engine.gravity = { x: 0, y: Number(gravity) / 1000, scale: 0.001 };

const bodies = Object.values(JSON.parse(readFileSync(file, "utf8")))
  .filter((entry) => entry.type === "fromPhysicsEditor")
  .map((entry) => parser.parseBody(entry.place.x, entry.place.y, entry));
Composite.add(engine.world, bodies);
for (let step = 0; step < Number(steps); step++) Engine.update(engine, 1000 / 60);
for (const { isStatic, label, mass, centerOffset: start, position: end } of bodies) {
  if (!isStatic) console.log("@", label, mass, start.x, start.y, end.x, end.y);
}
