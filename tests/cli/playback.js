// Uses the page of render_test.cpp's scene as a person would, and prints what it saw as JSON.
// Exits with 77 if there is no browser.
const { boxOf, findBrowser, withPages } = require("../support/browser.js");

async function tryOut(page) {
  const look = async () => ({
    step: Number(await page.inputValue("#scrub")),
    marked: await page.textContent("#marked"),
    moving: await boxOf(page, [0x7c, 0xc4, 0xee]),
    marks: await boxOf(page, [0xf0, 0xe4, 0x42]),
  });
  const seen = {
    title: await page.textContent("#title"),
    lastStep: Number(await page.getAttribute("#scrub", "max")),
    events: await page.locator("#events li").allInnerTexts(),
    expectations: await page.locator("#expectations li").allInnerTexts(),
    opened: await look(),
  };
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const actions = {
    stepped: () => press("ArrowRight", "Shift+ArrowRight", "ArrowLeft"),
    buttoned: () => page.click("#forward"),
    scrubbed: () => page.fill("#scrub", "40"),
    zoomed: () => press("+"),
    fitted: () => press("0"),
    dragged: async () => {
      await page.mouse.move(100, 200);
      await page.mouse.down();
      await page.mouse.move(150, 230);
      await page.mouse.up();
    },
    clicked: () => page.click("#events li:first-child button"),
    cleared: () => press("Escape"),
    blamed: () => page.click("#expectations button"),
    played: async () => {
      await press("Escape", "Home", " ");
      await page.waitForFunction(() => document.getElementById("play").textContent === "Play");
    },
  };
  for (const [name, act] of Object.entries(actions)) {
    await act();
    seen[name] = await look();
  }
  await page.fill("#filter", "nobody");
  return { ...seen, filtered: await page.locator("#events li").count() };
}

if (!findBrowser()) process.exit(77);
withPages([process.argv[2]], tryOut).then(([seen]) => console.log(JSON.stringify(seen)));
