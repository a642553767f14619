"use strict";
/* exported Run, countUpTo */

/** How many items of a list that ascends by `step` are at `step` or before it. */
function countUpTo(items, step) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle].step <= step) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Decodes the format of recorded_frames.h. A list of points comes out as x, y, tag, x, ... */
function readFrames(base64, channels) {
  const bytes = atob(base64);
  let at = 0;
  const number = () => {
    let bits = 0;
    for (let weight = 1; ; weight *= 128) {
      const byte = bytes.charCodeAt(at++);
      bits += (byte & 127) * weight;
      if (!(byte & 128)) return bits % 2 ? -(bits + 1) / 2 : bits / 2;
    }
  };
  const points = () => {
    const list = new Float64Array(3 * number());
    for (let i = 0, x = 0, y = 0; i < list.length; i += 3) {
      list[i] = x += 8 * number();
      list[i + 1] = y += 8 * number();
      list[i + 2] = number();
    }
    return list;
  };
  const frames = [];
  const changes = new Float64Array(channels);
  let poses = new Float64Array(channels);
  while (at < bytes.length) {
    const step = number();
    poses = poses.slice();
    for (let i = 0; i < channels; i++) poses[i] += changes[i] += number();
    frames.push({ step, poses, contacts: points(), particles: points() });
  }
  return frames;
}

/** How far a shape's pieces reach from its origin. */
function reachOf(pieces) {
  let reach = 0;
  for (const piece of pieces) {
    const radius = piece.length === 3 ? piece[2] : 0;
    for (let i = 0; i + 1 < piece.length; i += 2)
      reach = Math.max(reach, Math.hypot(piece[i], piece[i + 1]) + radius);
  }
  return reach;
}

/** A recorded run, at one of its steps. Lengths are in whole `quantum`s. */
class Run {
  constructor(data) {
    Object.assign(this, data);
    const reaches = data.shapes.map(reachOf);
    this.bodies = data.bodies.map(
      ([name, shape, style, height, removed, x, y, angle, elevation]) => {
        const form = {
          pieces: data.shapes[shape],
          reach: reaches[shape],
          style: data.styles[style],
        };
        const life = { moves: x === undefined, removed: removed || Infinity, asleep: false };
        return { name, shape, layer: style, height, x, y, angle, elevation, ...form, ...life };
      },
    );
    this.moving = this.bodies.filter((body) => body.moves);
    this.frames = readFrames(data.frames, this.moving.length * (data.map ? 4 : 3));
    this.lastStep = this.frames.at(-1).step;

    // A side is a body, or only the name of the terrain, a particle or a body that is left out.
    const side = (given) => (typeof given === "number" ? this.bodies[given] : { name: given });
    this.events = data.events.map(([step, begins, a, b, x, y, normalX, normalY, speed]) => {
      const normal = normalX || normalY ? Math.atan2(normalY, normalX) : null;
      return {
        step,
        kind: begins ? "begin" : "end",
        sides: [side(a), side(b)],
        x,
        y,
        normal,
        speed,
      };
    });
    for (const [step, joint, a, b, x, y, force] of data.breaks)
      this.events.push({ step, kind: "break", joint, sides: [side(a), side(b)], x, y, force });
    this.events.sort((a, b) => a.step - b.step);
    this.expectations = data.expectations.map((it) => ({ ...it, sides: it.bodies.map(side) }));
    this.regions = data.expectations.map((it) => it.region).filter(Boolean);
  }

  /** Poses the bodies. Between two frames of a thinned run they move evenly. */
  seek(step) {
    this.step = Math.max(0, Math.min(step, this.lastStep));
    const next = countUpTo(this.frames, this.step);
    const from = this.frames[next - 1];
    const to = this.frames[next] ?? from;
    const part = to === from ? 0 : (this.step - from.step) / (to.step - from.step);
    const between = (i) => from.poses[i] + part * (to.poses[i] - from.poses[i]);
    this.frame = part > 0.5 ? to : from;
    this.moving.forEach((body, index) => {
      const i = index * (this.map ? 4 : 3);
      body.x = between(i);
      body.y = between(i + 1);
      body.angle = Math.floor(between(i + 2) / 2) / 1000;
      body.asleep = from.poses[i + 2] % 2 !== 0;
      body.elevation = this.map ? between(i + 3) : 0;
    });
  }
}
