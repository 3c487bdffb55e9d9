import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { until } from "./until.js";

const HOME = fileURLToPath(new URL("../../../..", import.meta.url));
const PROBE_SOURCE = fileURLToPath(new URL("Probe.java", import.meta.url));
const TACTUS = [
  "-XX:TieredStopAtLevel=1",
  // The Java tests leave this archive, which shortens a start. Java does without if it is missing.
  `-XX:SharedArchiveFile=${join(HOME, "testing/system-tests/target/node.jsa")}`,
  "-Xlog:cds*=off",
  `-Dtactus.home=${HOME}`,
  "-jar",
  join(HOME, "server-core/cli/target/server-core.jar"),
];

/** The built server as a real process, on a free loopback port and with data of its own. */
export class Server {
  port = 0;
  /** What it has printed since its last start. */
  output = "";
  #folder = mkdtempSync(join(tmpdir(), "tactus-"));
  #conf;
  /** @type {import("node:child_process").ChildProcess | undefined} */
  #process;

  /** @param {Record<string, any>} [conf] keys of the conf */
  constructor(conf) {
    this.#conf = conf;
    mkdirSync(join(this.#folder, "plugins"));
  }

  get url() {
    return `ws://127.0.0.1:${this.port}/ws`;
  }

  /** Builds Probe.java into a plugin for the next start. */
  withProbe() {
    const inFolder = { cwd: this.#folder };
    const classPath = execFileSync(tool("java"), [...TACTUS, "classpath"])
      .toString()
      .trim();
    const processor = ["-processor", "org.pf4j.processor.ExtensionAnnotationProcessor"];
    execFileSync(
      tool("javac"),
      ["-cp", classPath, ...processor, "-d", "out", PROBE_SOURCE],
      inFolder,
    );
    writeFileSync(join(this.#folder, "manifest"), "Plugin-Id: probe\nPlugin-Version: 1.0.0\n");
    execFileSync(tool("jar"), ["cfm", "plugins/probe.jar", "manifest", "-C", "out", "."], inFolder);
    return this;
  }

  /** Runs `tactus new-plugin`, and gives the project's folder. @param {string[]} words */
  newProject(...words) {
    execFileSync(tool("java"), [...TACTUS, "new-plugin", ...words], { cwd: this.#folder });
    return join(this.#folder, words[0]);
  }

  get dataDir() {
    return join(this.#folder, "data");
  }

  /**
   * After a kill, it starts with the same port and data. Gives what it has printed.
   *
   * @param {string[]} [command]
   */
  async start(command = ["run"]) {
    const file = join(this.#folder, "conf.yaml");
    const conf = {
      data_dir: this.dataDir,
      plugins_dir: [join(HOME, "plugins-dist"), join(this.#folder, "plugins")],
      listeners: { web: { transport: "websocket", port: this.port } },
      ...this.#conf,
      plugins: { console: { port: 0 }, ...this.#conf?.plugins },
    };
    writeFileSync(file, JSON.stringify(conf));
    const child = (this.#process = spawn(tool("java"), [...TACTUS, ...command, "--conf", file]));
    this.output = "";
    child.stdout.on("data", (text) => (this.output += text));
    child.stderr.on("data", (text) => (this.output += text));
    await until(() => this.output.includes("Tactus ready") || child.exitCode !== null, 90_000);
    const address = /ws:\/\/127\.0\.0\.1:(\d+)/.exec(this.output);
    if (!address) {
      throw new Error(`The server didn't start:\n${this.output}`);
    }
    this.port = Number(address[1]);
    return this.output;
  }

  /** Runs `tactus admin` on this server's conf, and gives what it prints. @param {string[]} words */
  admin(...words) {
    const conf = join(this.#folder, "conf.yaml");
    return execFileSync(tool("java"), [...TACTUS, "admin", "--conf", conf, ...words])
      .toString()
      .trim();
  }

  /** @param {NodeJS.Signals} [signal] */
  async kill(signal = "SIGKILL") {
    if (this.#process?.kill(signal)) {
      await once(this.#process, "exit");
    }
  }

  async close() {
    await this.kill();
    rmSync(this.#folder, { recursive: true });
  }
}

/** @param {string} name */
function tool(name) {
  return process.env.JAVA_HOME ? join(process.env.JAVA_HOME, "bin", name) : name;
}
