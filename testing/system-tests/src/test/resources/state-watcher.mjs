// The JavaScript side of StateWatchers.java. It takes a command a line, and prints an event a line.
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const [source, url] = process.argv.slice(2);
const { Client } = await import(pathToFileURL(source));
const print = (event) => console.log(JSON.stringify(event));
const client = new Client(url, { requestTimeout: 90_000, silenceTimeout: 90_000, maxBackoff: 100 });
client.onError(({ message }) => print({ error: message }));
await client.login();

async function perform({ room, spectate, type, action, data }) {
  if (room === undefined) {
    return client.request(type, action, data);
  }
  (await client.join(room, { spectate })).onState((state) => print({ room, state }));
}

for await (const line of createInterface({ input: process.stdin })) {
  await perform(JSON.parse(line)).then(
    (reply = null) => print({ reply }),
    ({ message }) => print({ failure: message }),
  );
}
client.close();
