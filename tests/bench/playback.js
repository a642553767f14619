// Measures the size and the frame times of playback pages, drawn without a graphics card:
//   NODE_PATH=build/npm/node_modules node tests/bench/playback.js build/bin/shapekit
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { withPages } = require("../support/browser.js");

/** 1,000 bodies in a box, which either pile up or never stop bouncing. */
function scene(isGas) {
  const wave = (i) => 8 * Math.sin(i * i);
  const bodies = Array.from({ length: 1000 }, (_, i) => ({
    shape: i % 2 ? "crate" : "ball",
    position: [2 * (i % 40) - 39, 2 * Math.floor(i / 40) + 1],
    velocity: [wave(i), wave(i + 1000)],
    restitution: isGas ? 1 : 0,
  }));
  const walls =
    "box 84 1 0 -0.5 1 1 0  box 84 1 0 52 1 1 0  box 1 52 -41.5 26 1 1 0  box 1 52 41.5 26 1 1 0";
  return {
    version: 1,
    gravity: [0, isGas ? 0 : -10],
    shapes: {
      walls: { text: walls },
      crate: { text: "box 1 1 0 0 1 1 0" },
      ball: { text: "circle 0.5 0 0" },
    },
    bodies: [{ shape: "walls", type: "static" }, ...bodies],
  };
}

/** Plays the run, and gives the milliseconds from each frame to the next. */
function frameTimes(page) {
  return page.evaluate(async () => {
    const play = document.getElementById("play");
    const frame = () => new Promise((done) => window.requestAnimationFrame(done));
    const times = [];
    play.click();
    while (play.textContent !== "Play") times.push(await frame());
    return times.slice(1).map((time, i) => time - times[i]);
  });
}

async function report(page, file) {
  // The processor's time is the figure to go by on a busy machine.
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  const workSeconds = async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return metrics.find((metric) => metric.name === "ProcessTime").value;
  };
  const before = await workSeconds();
  const times = (await frameTimes(page)).sort((a, b) => a - b);
  const work = (1000 * ((await workSeconds()) - before)) / times.length;
  const at = (part) => times[Math.floor(part * (times.length - 1))].toFixed(1);
  const megabytes = (fs.statSync(file).size / 1e6).toFixed(2);
  console.log(
    `${path.basename(file)}: ${megabytes} MB, ${times.length} frames, ` +
      `median ${at(0.5)} ms, 95% within ${at(0.95)} ms, ${work.toFixed(1)} ms of work each`,
  );
}

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "playback-"));
const pages = ["pile", "gas"].map((name) => {
  const page = path.join(folder, `${name}.html`);
  const input = JSON.stringify(scene(name === "gas"));
  execFileSync(process.argv[2], ["render", "-", "-o", page], { input });
  return page;
});
withPages(pages, report).finally(() => fs.rmSync(folder, { recursive: true }));
