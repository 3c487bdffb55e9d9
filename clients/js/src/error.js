/** A refusal by the server, or a request that the client gave up on. */
export class TactusError extends Error {
  /**
   * @param {number} code as in HTTP, such as 422
   * @param {string} reason a stable word for programs
   * @param {string} message a sentence for people
   */
  constructor(code, reason, message) {
    super(message);
    this.name = "TactusError";
    this.code = code;
    this.reason = reason;
  }
}

/**
 * @param {unknown} failure
 * @param {number[]} codes
 * @returns {failure is TactusError}
 */
export function hasCode(failure, ...codes) {
  return failure instanceof TactusError && codes.includes(failure.code);
}
