// Exports a graph and opens its explorer in headless Chromium.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export function statewalk(args, input) {
  return execFileSync(process.env.STATEWALK, args, { input, encoding: "utf8", maxBuffer: 1 << 28 });
}

export function launch() {
  const executablePath = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);
  if (!executablePath) throw new Error("there is no chromium on PATH");
  return chromium.launch({
    executablePath,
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

/** Opens a file offline. `faults` collects errors, dialogs and requests for anything else. */
export async function open(browser, file, viewport = { width: 1280, height: 720 }) {
  const page = await browser.newPage({ viewport, offline: true });
  const url = pathToFileURL(file).href;
  const faults = [];
  page.setDefaultTimeout(20_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.url() !== url && faults.push(request.url()));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  await page.goto(url);
  await nextFrame(page);
  return { page, faults };
}

export function nextFrame(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}
