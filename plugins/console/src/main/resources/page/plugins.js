import { change, read } from "./api.js";
import { ask, badge, button, buttons, code, h, header, stack, toast } from "./dom.js";
import { Table } from "./table.js";

/** @import { Arguments, Gathered, Row } from "./api.js" */

/** @type {Record<string, "good" | "warn" | "bad">} */
const TONES = { RUNNING: "good", DRAINING: "warn", FAILED: "bad", LINGERING: "bad" };

/** @param {string} word */
const status = (word) => badge(word.toLowerCase(), TONES[word]);

/** @param {string} operation @param {Arguments} given */
async function apply(operation, given) {
  /** @type {Gathered} */
  const { rows, failures } = await change(operation, given);
  const lines = [...rows, ...failures].map((/** @type {Row} */ { node, id, msg }) =>
    id ? `${id} on node ${node}: ${msg}` : `Node ${node}: ${msg}`,
  );
  const failed = rows.some(({ result }) => result === "FAILED" || result === "NEEDS_RESTART");
  toast(lines.join("\n") || "Nothing has changed.", failed || failures.length > 0);
}

/** @param {string} label @param {string} plugin @param {string} consequence */
const action = (label, plugin, consequence) =>
  button(label, async () => {
    const more = await ask(label, plugin, consequence, { "node?": "Every node" });
    if (more) {
      await apply(label.toLowerCase().replace(" ", ""), { plugin, ...more });
    }
  });

/** @param {Row} generation */
const build = ({ version, hash, phase, services, rooms }) =>
  h(
    "span",
    {},
    `${version} `,
    code(hash.slice(0, 8)),
    h("span", { className: "dim" }, ` · services ${services} · rooms ${rooms} `),
    phase === "SERVING" ? "" : status(phase),
  );

export function plugins() {
  const table = new Table(
    (row) => `${row.node} ${row.id}`,
    {
      Plugin: (row) =>
        stack(h("b", { title: row.origin }, row.id), h("p", { className: "problem" }, row.problem)),
      Node: (row) => `${row.node}`,
      State: (row) => stack(status(row.state), h("span", { className: "dim" }, row.note)),
      Generations: (row) => stack(...row.generations.map(build)),
      "": ({ id, state }) =>
        state === "DISABLED"
          ? buttons(action("Enable", id, "It runs, also after a restart."))
          : buttons(
              action("Reload", id, "It starts anew. Running matches keep their build."),
              action(
                "Roll back",
                id,
                "Its previous jar serves, until the jar in its folder changes.",
              ),
              action("Disable", id, "It takes no new work, until it is enabled again."),
            ),
    },
    "There are no plugins.",
  );
  const reload = button("Apply changes", () => apply("reload", {}), "primary");
  return {
    content: [
      header(
        "Plugins",
        "New work goes to the newest generation; running rooms keep theirs.",
        table.filter,
        reload,
      ),
      table.element,
    ],
    async refresh() {
      /** @type {Gathered} */
      const answer = await read("plugins");
      table.show(answer.rows.toSorted((a, b) => a.id.localeCompare(b.id)));
      return answer;
    },
  };
}
