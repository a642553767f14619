"use strict";
/* global countUpTo, labelOf, nameTest */
/* exported EventList, element */

const ROW_HEIGHT = 24;

/** Strings become text, never markup. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Those of its sides, after that of its joint. */
function namesOf({ joint, sides }) {
  return [...(joint === undefined ? [] : [joint]), ...sides.map((side) => side.name)];
}

/** Such as "ball + crate", or for a break "knee: thigh + shin". */
function captionOf({ joint, sides }) {
  const pair = sides.map((side) => labelOf(side.name)).join(" + ");
  return joint === undefined ? pair : `${joint}: ${pair}`;
}

/** A run's events. Only the rows in and near view exist, so a long list costs nothing. */
class EventList {
  constructor(run, onChoose) {
    Object.assign(this, { run, onChoose, chosen: null, rows: new Map() });
    this.list = document.getElementById("events");
    this.scroller = document.getElementById("scroller");
    this.scroller.addEventListener("scroll", () => this.update());
    new ResizeObserver(() => this.update()).observe(this.scroller);
    this.input = document.getElementById("filter");
    this.input.addEventListener("input", () => this.filter(this.input.value));
    this.names = [...new Set([...run.bodies.map((it) => it.name), ...run.events.flatMap(namesOf)])];
    this.stepWidth = Math.max(String(run.lastStep).length, "step".length);
    document.getElementById("columns").firstElementChild.style.width = `${this.stepWidth}ch`;
    this.filter("");
  }

  /** Keeps the events in which each word picks a name. A name with spaces is one word. */
  filter(text) {
    const picked = (word) => new Set(this.names.filter(nameTest(word, this.names)));
    const words = text.split(/\s+/).filter(Boolean);
    const whole = words.length > 1 && picked(text.trim());
    const picks = whole.size ? [whole] : words.map(picked);
    const isKept = (event) => picks.every((names) => namesOf(event).some((it) => names.has(it)));
    this.show(words.length ? isKept : null, null);
  }

  /** Lists the events of one body, or for null all of them again. */
  pick(body) {
    if (!body && !this.picked) return;
    this.input.value = body?.name ?? "";
    this.show(body && ((event) => event.sides.includes(body)), body);
  }

  show(isKept, picked) {
    const all = this.run.events;
    Object.assign(this, { picked, events: isKept ? all.filter(isKept) : all });
    const count = isKept ? `${this.events.length} of ${all.length}` : all.length;
    document.getElementById("event-count").textContent = `Events: ${count}`;
    this.list.style.height = `${this.events.length * ROW_HEIGHT}px`;
    this.list.replaceChildren();
    this.rows.clear();
    this.update();
  }

  makeRow(index) {
    const event = this.events[index];
    const names = captionOf(event);
    // Each is cut short by itself, so that a long name does not hide the other.
    const sides = names.split(/(?= \+ )/).map((text) => element("span", {}, text));
    const cells = [
      String(event.step).padStart(this.stepWidth),
      event.kind,
      element("span", { className: "sides" }, ...sides),
      event.kind === "begin" ? `${Number(event.speed.toFixed(2))}/s` : "",
    ].map((text) => element("span", {}, text));
    const button = element(
      "button",
      { title: names, onclick: () => this.onChoose(event) },
      ...cells,
    );
    const row = element("li", {}, button);
    row.style.top = `${index * ROW_HEIGHT}px`;
    return row;
  }

  update() {
    const { scroller, rows } = this;
    const first = Math.max(Math.floor(scroller.scrollTop / ROW_HEIGHT) - 2, 0);
    const end = Math.min(
      first + Math.ceil(scroller.clientHeight / ROW_HEIGHT) + 5,
      this.events.length,
    );
    const past = countUpTo(this.events, this.run.step);
    for (const [index, row] of rows) {
      if (index >= first && index < end) continue;
      row.remove();
      rows.delete(index);
    }
    for (let index = end - 1; index >= first; index--) {
      if (!rows.has(index)) {
        rows.set(index, this.makeRow(index));
        this.list.insertBefore(rows.get(index), rows.get(index + 1) ?? null);
      }
      const { classList } = rows.get(index);
      classList.toggle("coming", index >= past);
      classList.toggle("next", index === past);
      classList.toggle("chosen", this.events[index] === this.chosen);
    }
  }

  /** Scrolls to the chosen event if it is of this step, or else to the next event. */
  follow() {
    const { scroller, events, chosen, run } = this;
    const index = chosen?.step === run.step ? events.indexOf(chosen) : -1;
    const top = (index < 0 ? countUpTo(events, run.step) : index) * ROW_HEIGHT;
    const height = scroller.clientHeight;
    if (top + ROW_HEIGHT <= scroller.scrollTop || top >= scroller.scrollTop + height)
      scroller.scrollTop = top - height / 3;
    this.update();
  }

  /** Chooses the next event for 1, or the previous for -1, and gives it the focus. */
  move(way) {
    const { events, chosen, run } = this;
    const index = chosen?.step === run.step ? events.indexOf(chosen) : -1;
    const next = index < 0 ? countUpTo(events, run.step) + Math.min(way, 0) : index + way;
    if (!events[next]) return;
    this.onChoose(events[next]);
    this.rows.get(next)?.firstChild.focus();
  }
}
