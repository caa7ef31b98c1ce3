// Runs the in-memory searches as WebAssembly. Usage: node wasm.test.js PATH_TO_MODULE
const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { test } = require("node:test");

/**
 * @typedef {object} Exports What `src/wasm.rs` exports.
 * @property {WebAssembly.Memory} memory
 * @property {() => number} case_count
 * @property {(number: number) => void} run_case
 * @property {() => number} panic_text
 * @property {() => number} refuses_a_time_limit
 */

const compiled = new WebAssembly.Module(readFileSync(process.argv[2]));

/**
 * A trap leaves an instance unusable, so each test has its own.
 * @returns {Exports}
 */
function instantiate() {
  return /** @type {Exports} */ (new WebAssembly.Instance(compiled).exports);
}

/**
 * @param {Exports} wasm
 * @returns {string | undefined}
 */
function panicText(wasm) {
  const address = wasm.panic_text();
  const bytes = Buffer.from(wasm.memory.buffer, address);
  return address === 0 ? undefined : bytes.toString("utf8", 0, bytes.indexOf(0));
}

test("the module needs nothing from its host", () => {
  assert.deepEqual(WebAssembly.Module.imports(compiled), []);
});

test("in-memory searches give the right answers", () => {
  const wasm = instantiate();
  assert.ok(wasm.case_count() > 0);
  for (let number = 0; number < wasm.case_count(); number++) {
    try {
      wasm.run_case(number);
    } catch (trap) {
      throw new Error(panicText(wasm) ?? `case ${number} trapped`, { cause: trap });
    }
  }
});

test("a time limit is refused, since there is no clock", () => {
  assert.equal(instantiate().refuses_a_time_limit(), 1);
});
