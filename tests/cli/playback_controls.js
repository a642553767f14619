// Uses the pages of playback_test.cpp as a person would. Each is tried by the checks of its name.
// Exits with 77 if there is no browser.
const assert = require("node:assert/strict");
const path = require("node:path");
const { boxOf, findBrowser, withPages } = require("../support/browser.js");

const DYNAMIC = [0x7c, 0xc4, 0xee];
const MARK = [0xf0, 0xe4, 0x42];
const REGION = [0xa8, 0x44, 0x00];

const stepOf = async (page) => Number(await page.inputValue("#scrub"));
const listed = (page) =>
  page.locator("#events button").evaluateAll((rows) => rows.map((it) => it.title));

/** On the page, the middle of what has this colour. */
async function middleOf(page, color) {
  const [box, canvas] = [await boxOf(page, color), await page.locator("#canvas").boundingBox()];
  return { x: canvas.x + box.left + box.width / 2, y: canvas.y + box.top + box.height / 2 };
}

/** What the canvas writes from `act` on, until the next frame is drawn. */
async function writtenBy(page, act) {
  await page.evaluate(() => {
    const pen = document.getElementById("canvas").getContext("2d");
    window.written = [];
    pen.fillText = (text) => window.written.push(text);
  });
  await act();
  return page.evaluate(async () => {
    await new Promise((done) => window.requestAnimationFrame(done));
    delete document.getElementById("canvas").getContext("2d").fillText;
    return window.written;
  });
}

async function assertLegend(page, ...entries) {
  const legend = await page.textContent("#legend");
  for (const entry of entries) assert.ok(legend.includes(entry), `${entry} in ${legend}`);
}

const names = {
  async "the filter takes whole names, globs and parts"(page) {
    const picks = {
      b20: ["b20"],
      "b20?": ["b200", "b201"],
      "b*0": ["b20", "b200"],
      "b20[!0]": ["b201"],
      "b20[0-1] floor": ["b200", "b201"],
      B2: ["b20", "b200", "b201"],
      "b20 b200": [],
      copy: ["copy#0", "copy#1"],
      "copy#1": ["copy#1"],
      "copy cat": ["copy cat"],
      "b20[": [],
    };
    for (const [text, bodies] of Object.entries(picks)) {
      await page.fill("#filter", text);
      assert.deepEqual(
        await listed(page),
        bodies.map((name) => `floor + ${name}`),
        text,
      );
    }
    await page.fill("#filter", "");
  },
  async "Down moves the focus with the choice, and Space presses what has the focus"(page) {
    await page.click("#events li:first-child button");
    await page.keyboard.press("ArrowDown");
    assert.equal(await page.getAttribute("#events .chosen button:focus", "title"), "floor + b200");
    await page.focus("#forward");
    const before = await stepOf(page);
    await page.keyboard.press(" ");
    assert.equal(await page.textContent("#play"), "Play");
    assert.equal(await stepOf(page), before + 1);
  },
  async "the arrows step after a speed is chosen"(page) {
    const before = await stepOf(page);
    await page.focus("#speed");
    await page.selectOption("#speed", "0.25");
    await page.keyboard.press("ArrowRight");
    await page.focus("#speed");
    await page.keyboard.press("ArrowRight");
    assert.equal(await page.inputValue("#speed"), "0.25");
    assert.equal(await stepOf(page), before + 2);
  },
  async "the help has every key, and the columns their names"(page) {
    const keys = await page.locator("#keys kbd").allTextContents();
    assert.equal(keys.join(" "), "Space ← → Home End ↑ ↓ + = − 0 w a s d Esc");
    assert.match(await page.textContent("#keys"), /Shift/);
    const columns = await page.locator("#columns span").allTextContents();
    assert.deepEqual(columns, ["step", "event", "between", "speed"]);
  },
  async "the slider, the clock and the filter agree after Back"(page) {
    await page.fill("#filter", "b20");
    await page.fill("#scrub", "33");
    await page.goto("about:blank");
    await page.goBack();
    await boxOf(page, MARK);
    assert.match(await page.textContent("#clock"), new RegExp(`step +${await stepOf(page)},`));
    assert.equal((await listed(page)).length, (await page.inputValue("#filter")) ? 1 : 6);
  },
};

const stack = {
  async "a crate in the middle of a stack is named, and a click lists its events"(page) {
    const { x, y } = await middleOf(page, DYNAMIC);
    assert.ok((await writtenBy(page, () => page.mouse.move(x, y))).includes("crate#24"));
    await page.mouse.click(x, y);
    assert.equal(await page.inputValue("#filter"), "crate#24");
    assert.deepEqual(await listed(page), ["crate#17 + crate#24", "crate#24 + crate#31"]);
    const mark = await middleOf(page, MARK);
    assert.ok(Math.abs(mark.x - x) < 5 && Math.abs(mark.y - y) < 15); // Its name is marked too.
    await page.keyboard.press("Escape");
    assert.equal(await page.inputValue("#filter"), "");
  },
  async "on a phone a pinch zooms, a tap marks, and the picture stays in sight"(page) {
    await page.setViewportSize({ width: 390, height: 700 });
    const device = await page.context().newCDPSession(page);
    await device.send("Emulation.setTouchEmulationEnabled", { enabled: true, maxTouchPoints: 2 });
    const touch = (type, ...touchPoints) =>
      device.send("Input.dispatchTouchEvent", { type, touchPoints });
    await boxOf(page, DYNAMIC); // The new size takes a frame.
    const [before, { x, y }] = [await boxOf(page, DYNAMIC), await middleOf(page, DYNAMIC)];
    const fingers = (apart) => [-1, 1].map((side, id) => ({ x: x + side * apart, y, id }));
    await touch("touchStart", ...fingers(40));
    for (const apart of [60, 80]) await touch("touchMove", ...fingers(apart));
    await touch("touchEnd");
    const [after, middle] = [await boxOf(page, DYNAMIC), await middleOf(page, DYNAMIC)];
    assert.ok(Math.abs(after.width / before.width - 2) < 0.1, `${before.width} to ${after.width}`);
    assert.ok(Math.hypot(middle.x - x, middle.y - y) < 3);
    assert.equal(await page.inputValue("#filter"), "");

    await touch("touchStart", { x, y });
    await touch("touchEnd");
    await page.waitForSelector("#marked:text-is('crate#24')");
    await page.click("#events li:last-child button");
    await page.evaluate(() => window.scrollTo(0, document.body.scrollHeight));
    assert.ok(await page.evaluate(() => window.scrollY > 100));
    const view = await page.locator("#view").boundingBox();
    assert.ok(view.y >= 0 && view.y + view.height <= 700);
  },
};

const unmet = {
  async "an expectation marks the right copy of a long name, until that is removed"(page) {
    await page.click("#expectations li:first-child button");
    const [mark, all] = [await middleOf(page, MARK), await middleOf(page, DYNAMIC)];
    assert.ok(mark.x > all.x + 50, "the last copy is on the right");
    const written = await writtenBy(page, () => page.click("#forward"));
    assert.ok(
      written.some((text) => /^long.*…#2$/.test(text)),
      written.join(),
    );
    await page.keyboard.press("End");
    assert.equal(await boxOf(page, MARK), null);
    await page.fill("#filter", "*_end#2");
    assert.ok((await listed(page)).length > 0);
    for (const row of await listed(page)) assert.match(row, /…#2$/);
    const row = page.locator("#events .sides").first();
    const [cell, last] = [await row.boundingBox(), await row.locator("span").last().boundingBox()];
    assert.ok(last.width > 30 && last.x + last.width <= cell.x + cell.width + 1, "both names show");
  },
  async "a failed inside has its region, and rings and particles a legend"(page) {
    const region = await boxOf(page, REGION);
    assert.ok(Math.abs(region.width / region.height - 8 / 4) < 0.1, JSON.stringify(region));
    await assertLegend(page, "region", "particle", "in a sensor");
  },
};

const map = {
  "heights have a legend": (page) => assertLegend(page, "elevation", "darker ground", "standing"),
};

if (!findBrowser()) process.exit(77);
withPages(process.argv.slice(2), async (page, file) => {
  const checks = { names, stack, unmet, map }[path.basename(file, ".html")];
  for (const [title, check] of Object.entries(checks)) {
    console.log(title);
    await check(page);
  }
});
