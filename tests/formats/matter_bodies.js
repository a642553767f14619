// Prints the name, area, centre and sensor count of each body that Matter.js builds from a file of
// PhysicsEditor's JSON, by the calls that Phaser makes.

"use strict";

const { readFileSync } = require("node:fs");
const { Bodies, Body, Vertices } = require("matter-js");

function partsOf({ circle, vertices, ...options }) {
  if (circle) return [Bodies.circle(circle.x, circle.y, circle.radius, options)];
  return vertices.map((points) => {
    Vertices.clockwiseSort(points);
    if (!Vertices.isConvex(points)) throw new Error("a piece is not convex");
    return Body.create({ position: Vertices.centre(points), vertices: points, ...options });
  });
}

const bodies = [];
for (const entry of Object.values(JSON.parse(readFileSync(process.argv[2], "utf8")))) {
  if (entry.type !== "fromPhysicsEditor") continue;
  const parts = entry.fixtures.flatMap(partsOf);
  const body = Body.create({ label: entry.label, isStatic: entry.isStatic });
  Body.setParts(body, parts);
  const sensors = parts.filter((part) => part.isSensor).length;
  bodies.push({ name: body.label, area: body.area, ...body.position, sensors });
}
console.log(JSON.stringify(bodies));
