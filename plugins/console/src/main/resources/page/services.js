import { confirmed, fill } from "./actions.js";
import { read } from "./api.js";
import { button, buttons, code, h, header, show } from "./dom.js";
import { bytes, number } from "./format.js";
import { Table } from "./table.js";

export function services() {
  const table = new Table(
    (row) => `${row.node} ${row.handle}`,
    {
      Service: (row) => h("b", {}, row.name),
      Node: (row) => `${row.node}`,
      Handle: (row) => code(row.handle),
      "#Mailbox": (row) => number(row.mailbox),
      "#CPU time": (row) => `${number(row.cpuMillis)} ms`,
      "#Lua memory": (row) => (row.memoryBytes < 0 ? "–" : bytes(row.memoryBytes)),
      "": ({ node, handle, name }) =>
        buttons(
          button("Inspect", async () => show(name, await read("service", { node, handle }))),
          confirmed(
            "Kill",
            name,
            { node, handle },
            "Its memory is lost, and what waits in its mailbox fails.",
          ),
        ),
    },
    "No service has such a name.",
  );
  const order = h(
    "select",
    { ariaLabel: "Order" },
    new Option("Oldest first", "handle"),
    new Option("Longest mailbox first", "mailbox"),
    new Option("Busiest first", "cpu"),
  );
  const filter = h("input", { type: "search", placeholder: "Name", ariaLabel: "Name" });
  order.onchange = filter.oninput = () => dispatchEvent(new Event("stale"));
  return {
    content: [header("Services", "Up to 200 of each node's.", filter, order), table.element],
    refresh: () => fill(table, "services", { filter: filter.value, order: order.value }),
  };
}
