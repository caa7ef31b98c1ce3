// The search box, and links to states.

import assert from "node:assert/strict";
import { test } from "node:test";
import { explore, page, press, text, texts, written } from "./page.js";
import { chain, json, LABELS, TILES } from "./puzzles.js";

/** @param {string} query */
function search(query) {
  return page.fill("#query", query, { timeout: 5000 });
}

test("a state is found by its label, a part of it, or its id", () =>
  explore(TILES, [], async () => {
    const { nodes } = json("export", TILES);
    await press("/");
    await page.keyboard.type(nodes[300].label);
    await press("Enter");
    assert.equal(await text("#state-name"), "State s300");

    await search("s77");
    await press("Enter");
    assert.equal(await text("#label"), nodes[77].label);
    await search(nodes[200].label.replace(/[ /]+/g, ","));
    await press("Enter");
    assert.equal(await text("#state-name"), "State s200");

    const part = nodes[9].label.slice(-5);
    await search(part);
    const matches = nodes.map((node) => node.label).filter((label) => label.includes(part));
    const listed = await texts("#results span");
    assert.deepEqual(listed.toSorted(), matches.toSorted());
    await press("ArrowDown", "ArrowDown", "Enter");
    assert.equal(await text("#label"), listed[1]);

    await search("s360");
    await press("Enter");
    assert.match(await text("#count"), /No state/);
    assert.equal(await text("#label"), listed[1]);
  }));

test("a link opens on its state", () =>
  explore(TILES, [], async (reopen) => {
    const { nodes } = json("export", TILES);
    await reopen("#s123");
    assert.equal(await text("#label"), nodes[123].label);
    await press("ArrowRight");
    const [label, link] = [await text("#label"), await page.getAttribute("#link", "href")];
    assert.equal(await page.evaluate(() => location.hash), link);
    await reopen(link);
    assert.equal(await text("#label"), label);
    await page.evaluate((hash) => location.assign(hash), `#${encodeURIComponent(nodes[45].label)}`);
    await page.waitForSelector('#state-name:text-is("State s45")');
  }));

test("a state that is found among thousands is brought near", () =>
  explore({ arguments: ["snake"], input: `${".".repeat(60)}\n`.repeat(60) }, [], async () => {
    await search("s3500");
    await press("Enter");
    const [label, drawn] = [await text("#label"), await written(() => press("+", "+", "+"))];
    assert.ok(drawn.some(({ text }) => text === label));
  }));

test("labels stay text in the search box and in links", () =>
  explore(chain(LABELS), [], async (reopen) => {
    await search("<");
    assert.deepEqual(
      await texts("#results span"),
      LABELS.filter((label) => label.includes("<")),
    );
    assert.deepEqual(await texts("img, b"), []);
    await reopen(`#${encodeURIComponent(LABELS[5])}`);
    assert.equal(await text("#label"), LABELS[5]);
    await reopen("#%3Cimg%20src=y%3E");
    assert.equal(await page.inputValue("#query"), "<img src=y>");
    assert.match(await text("#count"), /No state/);
    assert.deepEqual(await texts("img, b"), []);
    await reopen("#%E0%A4%A");
    assert.match(await text("#state-name"), /start/);
  }));
