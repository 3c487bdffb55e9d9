import { readFileSync } from "node:fs";

/** @type {{ name: string, frames: any[] }[]} */
export const STREAMS = JSON.parse(
  readFileSync(new URL("../../../conformance/state-vectors.json", import.meta.url), "utf8"),
);

/** @param {{ hex: string }} frame */
export function bytesOf({ hex }) {
  return Buffer.from(hex, "hex");
}
