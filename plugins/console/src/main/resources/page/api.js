/** @typedef {Record<string, any>} Row */
/** @typedef {Record<string, string | number | string[]>} Arguments */
/** @typedef {{ rows: Row[], failures: { node: number, msg: string }[] }} Gathered */

/** The token is the tab's alone and is never a cookie, so no other page's request carries it. */
export const token = {
  get: () => sessionStorage.getItem("token"),
  /** @param {string} value */
  set: (value) => sessionStorage.setItem("token", value),
  forget: () => sessionStorage.removeItem("token"),
};

export class Refusal extends Error {
  /** @param {number} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** @param {string} path @param {RequestInit} [options] */
async function request(path, options) {
  const headers = { Authorization: `Bearer ${token.get()}`, "Content-Type": "application/json" };
  const response = await fetch(`api/${path}`, { ...options, headers, credentials: "omit" });
  if (!response.ok) {
    throw new Refusal(response.status, (await response.json()).msg);
  }
  return response;
}

/** @param {string} name @param {Arguments} given */
const query = (name, given) =>
  `${name}?${new URLSearchParams(Object.entries(given).map(([key, value]) => [key, `${value}`]))}`;

/** @type {(name: string, given?: Arguments) => Promise<any>} */
export const read = async (name, given = {}) => (await request(query(name, given))).json();

/** @type {(name: string, given: Arguments) => Promise<Response>} */
export const post = (name, given) => request(name, { method: "POST", body: JSON.stringify(given) });

/** @type {(name: string, given?: Arguments) => Promise<any>} */
export const change = async (name, given = {}) => (await post(name, given)).json();

/** @type {(name: string, given: Arguments) => Promise<Blob>} */
export const readFile = async (name, given) => (await request(query(name, given))).blob();

/** Has the browser save a file. @param {Blob} content @param {string} name */
export function offer(content, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
