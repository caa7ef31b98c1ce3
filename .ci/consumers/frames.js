// Times the explorer while it zooms all the way in and out. Usage: node frames.js PAGE.html

import { resolve } from "node:path";
import { launch, newTab, open } from "./browser.js";

const browser = await launch();
const { page } = await newTab(browser, { width: 1600, height: 900 });
await open(page, resolve(process.argv[2]));
const { loaded, frames } = await page.evaluate(async () => {
  const loaded = performance.now();
  const canvas = document.getElementById("view");
  const frames = [];
  let last = await new Promise(requestAnimationFrame);
  for (let frame = 0; frame < 300; frame++) {
    const deltaY = frame < 150 ? -12 : 12;
    canvas.dispatchEvent(new WheelEvent("wheel", { deltaY, clientX: 800, clientY: 450, cancelable: true }));
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    last = now;
  }
  return { loaded, frames };
});
await browser.close();

frames.sort((a, b) => a - b);
const at = (share) => frames[Math.floor(share * (frames.length - 1))].toFixed(1);
console.log(
  `opened in ${loaded.toFixed(0)} ms; ms a frame: median ${at(0.5)}, 95% ${at(0.95)}, worst ${at(1)}`,
);
