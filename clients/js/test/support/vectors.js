import { readFileSync } from "node:fs";

/**
 * @param {string} file
 * @returns {{ name: string, frames: any[] }[]}
 */
function streamsIn(file) {
  return JSON.parse(readFileSync(new URL(`../../../conformance/${file}`, import.meta.url), "utf8"));
}

export const STREAMS = streamsIn("state-vectors.json");
export const DATAGRAM_STREAMS = streamsIn("datagram-vectors.json");

/** @param {{ hex: string }} frame */
export function bytesOf({ hex }) {
  return Buffer.from(hex, "hex");
}
