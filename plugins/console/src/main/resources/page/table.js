import { h } from "./dom.js";

/** @import { Row } from "./api.js" */
/** @import { Content } from "./dom.js" */

const MOST_ROWS = 200;

/** A table that changes only the cells that differ, so a refresh leaves focus and selection be. */
export class Table {
  #body = h("tbody");
  #note = h("p", {}, "Loading…");
  /** @type {Row[]} */
  #rows = [];
  #key;
  #columns;
  #empty;
  filter = h("input", { type: "search", placeholder: "Filter", ariaLabel: "Filter" });

  /**
   * @param {(row: Row) => string} key tells rows apart; a row's buttons may depend on nothing else
   * @param {Record<string, (row: Row) => Content>} columns by title; `#Title` holds numbers
   * @param {string} empty what to say when there are no rows
   */
  constructor(key, columns, empty) {
    this.#key = key;
    this.#empty = empty;
    this.#columns = Object.entries(columns).map(([title, cell]) => ({
      title: title.replace("#", ""),
      className: title.startsWith("#") ? "number" : "",
      cell,
    }));
    const titles = this.#columns.map(({ title, className }) => h("th", { className }, title));
    const table = h("table", {}, h("thead", {}, h("tr", {}, ...titles)), this.#body);
    this.element = h("div", { className: "card table" }, table, this.#note);
    this.filter.oninput = () => this.show(this.#rows);
  }

  /** @param {Row[]} rows */
  show(rows) {
    this.#rows = rows;
    const wanted = this.filter.value.toLowerCase();
    const found = rows.filter((row) => Object.values(row).join(" ").toLowerCase().includes(wanted));
    const old = new Map([...this.#body.rows].map((line) => [line.dataset.key, line]));
    const lines = found.slice(0, MOST_ROWS).map((row) => this.#line(row, old.get(this.#key(row))));
    [...this.#body.rows].filter((line) => !lines.includes(line)).forEach((line) => line.remove());
    lines.forEach((line, i) => {
      if (this.#body.rows[i] !== line) {
        this.#body.insertBefore(line, this.#body.rows[i] ?? null);
      }
    });
    this.#note.hidden = found.length > 0 && found.length <= MOST_ROWS;
    this.#note.textContent = found.length
      ? `The first ${MOST_ROWS} of ${found.length}. Filter to find others.`
      : rows.length
        ? "Nothing matches the filter."
        : this.#empty;
  }

  /** @param {Row} row */
  #line(row, line = h("tr")) {
    line.dataset.key = this.#key(row);
    this.#columns.forEach(({ className, cell }, i) => {
      const fresh = h("td", { className }, cell(row));
      const old = line.cells[i];
      if (!old) {
        line.append(fresh);
      } else if (!old.isEqualNode(fresh) && !old.querySelector(":disabled")) {
        old.replaceWith(fresh);
      }
    });
    return line;
  }
}
