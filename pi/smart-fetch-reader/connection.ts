/**
 * The little of an MCP client that one known server needs.
 *
 * Not a library's, because Pi installs no dependencies for a package given by its path, and lends extensions none.
 */

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import manifest from "../../package.json" with { type: "json" };
import { type Command, lastLines } from "./programs.ts";

export type OnProgress = (news: string, total?: number) => void;

interface Pending {
  resolve(result: any): void;
  reject(error: Error): void;
  onProgress?: OnProgress;
}

const START_MS = 60_000;
const PING_MS = 20_000;
const GRACE_MS = 2_000;

export class Connection {
  readonly ready: Promise<void>;
  alive = true;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #ended: Promise<void>;
  readonly #pending = new Map<number, Pending>();
  readonly #born = performance.now();
  #lastId = 0;
  #started = false;
  #heard = true;
  #stderr = "";

  constructor([program, ...options]: Command, cwd: string, pingMs = PING_MS) {
    // For us the reader does without MCP's SDK, which takes most of its start-up. This is a variable and no flag,
    // since READER_COMMAND may name a version that does not know it.
    const env = { ...process.env, SMART_FETCH_READER_CLIENT: "pi-extension" };
    const child = (this.#child = spawn(program, [...options, "mcp"], { cwd, env, windowsHide: true }));
    let partial = "";
    // Not readline, which also splits at the U+2028 in a page.
    child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
      const lines = chunk.split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? "";
      for (const line of lines) this.#receive(line);
    });
    child.stderr.setEncoding("utf8").on("data", (chunk) => (this.#stderr = (this.#stderr + chunk).slice(-4000)));
    // A broken pipe means that the child has gone, which `exit` reports.
    child.stdin.on("error", () => {});
    const watch = setInterval(() => this.#checkPulse(), pingMs).unref();
    this.#ended = new Promise<string>((resolve) => {
      child.on("error", (error) => resolve(error.message));
      child.on("exit", (status, signal) => {
        this.alive = false;
        const end = () => resolve(signal ?? `exit status ${status}`);
        // Its last words may be on their way still, or a grandchild may keep the pipes open.
        child.on("close", end);
        setTimeout(end, 300).unref();
      });
    }).then((cause) => {
      clearInterval(watch);
      this.#fail(cause);
      child.stdout.destroy();
      child.stderr.destroy();
    });
    const clientInfo = { name: `${manifest.name}-pi`, version: manifest.version };
    this.ready = this.request("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo }).reply.then(
      () => {
        this.#started = true;
        this.#send({ method: "notifications/initialized" });
      },
    );
  }

  /** `cancel` does nothing once the reply has come. */
  request<T>(method: string, params: { _meta?: object; [name: string]: unknown } | object, onProgress?: OnProgress) {
    const id = ++this.#lastId;
    const reply = new Promise<T>((resolve, reject) => this.#pending.set(id, { resolve, reject, onProgress }));
    const _meta = { ...("_meta" in params && params._meta), progressToken: id };
    this.#send({ id, method, params: { ...params, _meta } });
    if (!this.alive) void this.#ended.then(() => this.#fail("it had already ended"));
    const cancel = () => {
      if (this.#pending.delete(id)) this.#send({ method: "notifications/cancelled", params: { requestId: id } });
    };
    return { reply, cancel };
  }

  async close(): Promise<void> {
    this.alive = false;
    this.#child.stdin.end();
    const overdue = setTimeout(() => this.#child.kill("SIGKILL"), GRACE_MS);
    await this.#ended;
    clearTimeout(overdue);
  }

  kill(): void {
    this.alive = false;
    this.#child.kill("SIGKILL");
    // Behind a wrapper script, the reader itself ends with its input.
    for (const pipe of this.#child.stdio) pipe?.destroy();
  }

  #send(message: object): void {
    // Half of a surrogate pair, as a model may write, would make the whole line invalid JSON to the server.
    const wellFormed = (_: string, value: unknown) => (typeof value === "string" ? value.toWellFormed() : value);
    this.#child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message }, wellFormed)}\n`);
  }

  #receive(line: string): void {
    let message;
    try {
      message = JSON.parse(line) ?? {};
    } catch {
      return; // The chatter of a wrapper script.
    }
    this.#heard = true;
    if (message.method === "notifications/progress") {
      this.#pending.get(message.params.progressToken)?.onProgress?.(message.params.message, message.params.total);
    } else if (!message.method) {
      const pending = this.#pending.get(message.id);
      this.#pending.delete(message.id);
      if (message.error) pending?.reject(new Error(message.error.message));
      else pending?.resolve(message.result);
    }
  }

  /** The server keeps every call's deadline itself, so only a frozen one needs ending from here. */
  #checkPulse(): void {
    if (!this.#pending.size || (!this.#started && performance.now() - this.#born < START_MS)) {
      this.#heard = true;
    } else if (this.#heard) {
      this.#heard = false;
      if (this.#started) this.#send({ id: ++this.#lastId, method: "ping" });
    } else {
      this.#fail("it was not answering");
      this.kill();
    }
  }

  #fail(cause: string): void {
    this.alive = false;
    const advice = process.env.READER_COMMAND
      ? "READER_COMMAND must be the path of the `reader` program, without arguments."
      : "The user can check it with /reader, and repair it with /reader install.";
    const message = this.#started
      ? `The reader stopped (${cause}). Call the tool again: that restarts it.`
      : [`The reader did not start (${cause}).`, lastLines(this.#stderr), advice].filter(Boolean).join("\n");
    for (const pending of this.#pending.values()) pending.reject(new Error(message));
    this.#pending.clear();
  }
}
