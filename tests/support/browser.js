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

module.exports = { findBrowser, withPages };
