import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before } from "node:test";
import { chromium } from "playwright-core";
import { Server } from "./server.js";

/** Starts `chromium`, or the browser that CHROMIUM names. */
function launchBrowser() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((dir) => join(dir, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((file) => existsSync(file));
  assert.ok(executablePath, "Install chromium, or name a browser in CHROMIUM.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** The options of a window that is a small phone's. */
export const PHONE = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true };

/** A server and a browser, which run for the length of the calling file's tests. */
export function serverAndBrowser(server = new Server()) {
  /** @type {import("playwright-core").Browser} */
  let browser;
  before(async () => {
    await server.start();
    browser = await launchBrowser();
  });
  after(async () => {
    await browser?.close();
    await server.close();
  });
  /**
   * @param {import("node:test").TestContext} test
   * @param {import("playwright-core").BrowserContextOptions} [options]
   */
  const openWindow = (test, options) => windowOf(browser, test, options);
  return { server, openWindow };
}

/**
 * A window for the length of a test. A script's error in any of its tabs fails the test.
 *
 * @param {import("playwright-core").Browser} browser
 * @param {import("node:test").TestContext} test
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
async function windowOf(browser, test, options) {
  const context = await browser.newContext({ viewport: { width: 1248, height: 680 }, ...options });
  /** @type {Error[]} */
  const errors = [];
  context.on("weberror", (problem) => errors.push(problem.error()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  return context;
}
