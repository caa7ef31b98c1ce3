// Clicks through the explorer as a person would.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch, nextFrame, open, statewalk } from "./browser.js";

const readJson = (name) => JSON.parse(readFileSync(new URL(name, import.meta.url), "utf8"));
const PUZZLES = readJson("puzzles.json");
const LABELS = readJson("labels.json");
const [SNAKE] = PUZZLES;
const GOAL_RING = [0x2b, 0x8a, 0x3e];

const folder = mkdtempSync(join(tmpdir(), "statewalk-"));
const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

const run = (command, puzzle, ...flags) => statewalk([command, ...puzzle.arguments, ...flags], puzzle.input);
const json = (command, puzzle) => JSON.parse(run(command, puzzle, "--format", "json"));

async function explore(puzzle, flags, check) {
  const file = join(folder, "graph.html");
  run("export", puzzle, "-o", file, ...flags);
  const { page, faults } = await open(browser, file);
  await check(page, (selector) => page.textContent(selector));
  await nextFrame(page);
  assert.deepEqual(faults, []);
  await page.close();
}

async function fact(page, name) {
  return (await page.textContent(`dt:text-is("${name}") + dd`)).replaceAll(",", "");
}

/** The middle of the goal's ring on the screen, found by its colour. */
async function findGoal(page) {
  await nextFrame(page);
  return page.evaluate((colour) => {
    const canvas = document.getElementById("view");
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const [xs, ys] = [[], []];
    for (let pixel = 0; pixel < data.length / 4; pixel++) {
      if (colour.every((value, channel) => Math.abs(data[4 * pixel + channel] - value) < 4)) {
        xs.push(pixel % width);
        ys.push(Math.floor(pixel / width));
      }
    }
    const middle = (values) => (Math.min(...values) + Math.max(...values)) / 2;
    const { left, top } = canvas.getBoundingClientRect();
    return { x: left + middle(xs), y: top + middle(ys) };
  }, GOAL_RING);
}

for (const puzzle of PUZZLES) {
  test(`${puzzle.arguments[0]}: shows the analysis, and the arrow keys reach a goal`, () =>
    explore(puzzle, [], async (page, text) => {
      const analysis = json("analyze", puzzle);
      assert.equal(Number(await fact(page, "States")), analysis.states);
      assert.equal(Number(await fact(page, "Dead ends")), analysis.dead_ends);
      assert.equal(Number(await fact(page, "Optimal cost")), Number(analysis.optimal_cost.toPrecision(6)));
      assert.match(await text("#state-name"), /start/);
      const steps = Number((await text("#step")).match(/^Step 0 of (\d+)$/)[1]);
      for (let step = 0; step < steps; step++) await page.keyboard.press("ArrowRight");
      assert.match(await text("#state-name"), /goal/);
      assert.equal(await fact(page, "Cost to a goal"), "0");
      await page.keyboard.press("ArrowLeft");
      assert.equal(await text("#step"), `Step ${steps - 1} of ${steps}`);
      await page.click("#facts button");
      assert.equal(await text("#label"), analysis.hardest_state);
    }));
}

test("a state's moves are those of the graph, and can be followed", () =>
  explore(SNAKE, [], async (page, text) => {
    const { nodes, edges } = json("export", SNAKE);
    let id = "s0";
    for (let step = 0; step < 4; step++) {
      const moves = edges.filter((edge) => edge.source === id);
      assert.deepEqual(
        await page.locator("#moves span").allTextContents(),
        moves.map((move) => move.action),
      );
      const board = await text("#board");
      await page.locator("#moves button").last().click();
      id = moves.at(-1).target;
      assert.equal(await text("#label"), nodes.find((node) => node.id === id).label);
      assert.notEqual(await text("#board"), board);
    }
  }));

test("a drag pans, the wheel zooms, and a click still finds its state", () =>
  explore(SNAKE, [], async (page, text) => {
    const fitted = await findGoal(page);
    await page.mouse.move(600, 100);
    await page.mouse.down();
    await page.mouse.move(300, 160);
    await page.mouse.up();
    const panned = await findGoal(page);
    assert.ok(Math.hypot(panned.x - fitted.x + 300, panned.y - fitted.y - 60) < 2);
    assert.match(await text("#state-name"), /start/);

    await page.mouse.wheel(0, -100);
    await nextFrame(page);
    const zoomed = await findGoal(page);
    assert.ok(zoomed.x > panned.x + 50);
    await page.mouse.click(zoomed.x, zoomed.y);
    assert.match(await text("#state-name"), /goal/);
    await page.click("#fit");
    assert.deepEqual(await findGoal(page), fitted);
  }));

test("labels stay text", () => {
  const nodes = LABELS.map((id, place) => ({ id, start: place === 0, goal: place === LABELS.length - 1 }));
  const edges = LABELS.slice(1).map((target, place) => ({ source: LABELS[place], target }));
  const puzzle = { arguments: ["graph"], input: JSON.stringify({ directed: true, nodes, edges }) };
  return explore(puzzle, [], async (page, text) => {
    for (const label of LABELS) {
      assert.equal(await text("#label"), label);
      assert.equal(await page.locator("img, b").count(), 0);
      await page.keyboard.press("ArrowRight");
    }
  });
});

test("a graph cut short does not claim that there is no solution", () =>
  explore(SNAKE, ["--max-depth", "2"], async (page, text) => {
    assert.match(await text("#notice"), /Cut short by max-depth/);
    assert.equal(await fact(page, "Best cost"), "unknown");
    assert.equal(await fact(page, "Cost to a goal"), "no goal found");
  }));

test("a large board is rebuilt from its differences", () => {
  const puzzle = { arguments: ["snake"], input: `${".".repeat(16)}\n`.repeat(16) };
  return explore(puzzle, [], async (page, text) => {
    await page.keyboard.press("End");
    assert.equal(await text("#board"), `${`${".".repeat(16)}\n`.repeat(15)}${".".repeat(14)}o>`);
  });
});

test("50,000 states can be clicked and zoomed", () => {
  const puzzle = { arguments: ["snake"], input: `${".".repeat(160)}\n`.repeat(160) };
  return explore(puzzle, [], async (page, text) => {
    assert.equal(Number(await fact(page, "States")), 2 * 160 * 159);
    const goal = await findGoal(page);
    await page.mouse.move(goal.x, goal.y);
    await page.mouse.wheel(0, -1200);
    await nextFrame(page);
    const zoomed = await findGoal(page);
    await page.mouse.click(zoomed.x, zoomed.y);
    assert.match(await text("#state-name"), /goal/);
  });
});
