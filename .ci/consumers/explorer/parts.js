// A part of a graph that is exported, read by the `graph` puzzle and exported again.

import assert from "node:assert/strict";
import { test } from "node:test";
import { explore, fact, page, press, text } from "./page.js";
import { graphOf, run, SNAKE } from "./puzzles.js";

/** Within one move, the goal costs 9. It really costs 2, and `far` is no dead end. */
const SHORT_CUT = graphOf(
  [
    ["start", "goal", 9],
    ["start", "far"],
    ["far", "goal"],
  ],
  "goal",
);

/**
 * @param {import("./puzzles.js").Puzzle} puzzle
 * @param {string[]} flags
 */
function readBack(puzzle, ...flags) {
  return { arguments: ["graph"], input: run("export", puzzle, ...flags) };
}

for (const format of ["json", "graphml"]) {
  test(`a graph cut short is still so after ${format}`, () =>
    explore(readBack(SHORT_CUT, "--max-depth", "1", "--format", format), [], async () => {
      assert.match(await text("#notice"), /Cut short by max-depth/);
      assert.deepEqual([await fact("Optimal cost"), await fact("Best cost")], [undefined, "9"]);
      await page.click("#moves li:last-child button");
      assert.equal(await text("#moves"), "Not expanded");
      assert.doesNotMatch(await page.innerText("body"), /dead end/i);
    }));
}

test("a graph cut short of any goal can be explored again", () =>
  explore(readBack(SNAKE, "--max-depth", "2", "--format", "json"), [], async () => {
    assert.deepEqual([await fact("Best cost"), await text("#step")], ["unknown", "No solution found"]);
  }));

test("a graph of optimal solutions keeps its scope", () =>
  explore(readBack(SNAKE, "--optimal", "--format", "json"), [], async () => {
    assert.match(await text("#notice"), /on optimal solutions/);
    await press("End");
    assert.equal(await text("#moves"), "Not expanded");
  }));
