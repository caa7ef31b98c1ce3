// Exports a graph and opens its explorer in a headless browser.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

export function statewalk(args, input) {
  return execFileSync(process.env.STATEWALK, args, { input, encoding: "utf8", maxBuffer: 1 << 28 });
}

/** @param {string[]} names */
function onPath(...names) {
  const found = names
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);
  if (!found) throw new Error(`there is no ${names[0]} on PATH`);
  return found;
}

/** @param {string} name `chromium` or `firefox`. */
export function launch(name = "chromium") {
  if (name === "firefox") {
    // This channel drives an ordinary Firefox, by WebDriver BiDi. Playwright stays at 1.64 for it: 1.66
    // sends a command that Firefox ESR 153 does not know.
    return firefox.launch({ channel: "moz-firefox", executablePath: onPath("firefox-esr", "firefox") });
  }
  return chromium.launch({
    executablePath: onPath("chromium", "chromium-browser", "google-chrome"),
    // Chromium refuses to start as root with its sandbox on.
    chromiumSandbox: process.getuid?.() !== 0,
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-gpu",
      "--disable-quic",
      "--disable-sync",
      "--no-first-run",
    ],
  });
}

/**
 * Opens an empty tab. `faults` collects errors, dialogs and requests for anything but a page on disk.
 * @param {import("playwright-core").Browser} browser
 * @param {{width: number, height: number}} viewport
 */
export async function newTab(browser, viewport) {
  const page = await browser.newPage({ viewport });
  const faults = [];
  const isPage = (request) => request.isNavigationRequest() && /^(file|about):/.test(request.url());
  page.setDefaultTimeout(20_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => isPage(request) || faults.push(request.url()));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  return { page, faults };
}

/**
 * @param {import("playwright-core").Page} page
 * @param {string} file
 * @param {string} hash
 */
export async function open(page, file, hash = "") {
  await page.goto(pathToFileURL(file).href + hash);
  await nextFrame(page);
}

export function nextFrame(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}
