import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** Starts `chromium`, or the browser that CHROMIUM names. */
export function launchBrowser() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((dir) => join(dir, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((file) => existsSync(file));
  assert.ok(executablePath, "Install chromium, or name a browser in CHROMIUM.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * A window for the length of a test. A script's error in any of its tabs fails the test.
 *
 * @param {import("node:test").TestContext} test
 * @param {import("playwright-core").Browser} browser
 */
export async function openWindow(test, browser) {
  const context = await browser.newContext({ viewport: { width: 1248, height: 680 } });
  /** @type {Error[]} */
  const errors = [];
  context.on("weberror", (problem) => errors.push(problem.error()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  return context;
}
