import { varint } from "../../src/bytes.js";
import { bytesOf, STREAMS } from "./vectors.js";

/** Room 42 at tick 100, as `{x: 1.5, hp: 9}`, and a delta that moves `x` at tick 103. */
export const [WHOLE, DELTA] = STREAMS[0].frames.map(bytesOf);

/**
 * A state of that room on an acknowledged baseline, with 3 more ticks and 1 more `hp` than it.
 *
 * @param {number} anchor
 * @param {number} number
 * @param {number} distance
 */
export function healed(anchor, number, distance, input = 0, waiting = 0) {
  const numbers = [anchor, number, distance, input].flatMap(varint);
  return Buffer.from([2, ...numbers, waiting, 0b001010_1_0, 0b1_00010_00]);
}

/**
 * A packet, as a server would write it.
 *
 * @param {{ number: number, newest?: number, count?: number, delay?: number }} header
 * @param {Iterable<number>[]} messages
 */
export function packetOf({ number, newest = 0, count = newest, delay = 0 }, ...messages) {
  const header = [number, newest, count].flatMap((value) => [value >> 8, value]);
  const body = messages.flatMap(([...bytes]) => [...varint(bytes.length), ...bytes]);
  return Uint8Array.from([...header, delay, ...body]);
}
