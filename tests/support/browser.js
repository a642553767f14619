// Opens playback pages in headless Chromium.
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

/** The browser that CHROMIUM names, or else the first on the PATH. */
function findBrowser() {
  const folders = process.env.PATH.split(path.delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const paths = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  return process.env.CHROMIUM ?? paths.find((file) => fs.existsSync(file));
}

/** Gives what `use` makes of each file's page. Fails if a page errs or asks for anything. */
async function withPages(files, use) {
  const browser = await chromium.launch({
    executablePath: findBrowser(),
    args: ["--disable-quic", "--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"],
  });
  try {
    const results = [];
    for (const file of files) {
      const address = pathToFileURL(file).href;
      const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, offline: true });
      const faults = [];
      page.on("pageerror", (error) => faults.push(error.stack));
      page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
      page.on("request", (request) => request.url() === address || faults.push(request.url()));
      await page.goto(address);
      results.push(await use(page, file));
      if (faults.length) throw new Error(faults.join("\n"));
      await page.close();
    }
    return results;
  } finally {
    await browser.close();
  }
}

/** The box around the canvas's pixels of exactly this colour, or null if there are none. */
function boxOf(page, color) {
  return page.evaluate(async ([red, green, blue]) => {
    await new Promise((done) => window.requestAnimationFrame(done));
    const canvas = document.getElementById("canvas");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const box = [Infinity, Infinity, -1, -1];
    for (let i = 0; i < data.length; i += 4) {
      if (data[i] !== red || data[i + 1] !== green || data[i + 2] !== blue) continue;
      const [x, y] = [(i / 4) % canvas.width, Math.floor(i / 4 / canvas.width)];
      box.splice(0, 2, Math.min(box[0], x), Math.min(box[1], y));
      box.splice(2, 2, Math.max(box[2], x), Math.max(box[3], y));
    }
    const [left, top, right, bottom] = box;
    return right < 0 ? null : { left, top, width: right - left, height: bottom - top };
  }, color);
}

module.exports = { boxOf, findBrowser, withPages };
