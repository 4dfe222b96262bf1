/** Keeps one `reader mcp` running for as long as it is wanted. */

import { Connection, type OnProgress } from "./connection.ts";
import type { Environment } from "./environment.ts";

export interface Reply {
  content: ({ type: "text"; text: string } | { type: "image"; data: string; mimeType: string })[];
  /** The result's JSON, as `--format json` prints it. */
  structuredContent: Record<string, any>;
  isError: boolean;
}

const IDLE_MS = 300_000;

export class Backend {
  readonly #environment: Environment;
  readonly #idleMs: number;
  #connection?: Connection;
  /** Runs while the reader has been started, but not yet called. */
  #idle?: NodeJS.Timeout;
  #stops = 0;

  constructor(environment: Environment, idleMs = IDLE_MS) {
    this.#environment = environment;
    this.#idleMs = idleMs;
  }

  /** Starts the reader for a while, if it is installed. Any failure is left for a call to meet and report. */
  async prepare(cwd: string): Promise<void> {
    this.#idle?.refresh();
    if (this.#connection?.alive) return;
    const stops = this.#stops;
    try {
      const command = await this.#environment.installed();
      if (!command || this.#connection?.alive || stops !== this.#stops) return;
      this.#connection = new Connection(command, cwd);
      clearTimeout(this.#idle);
      this.#idle = setTimeout(() => this.stop(), this.#idleMs).unref();
      await this.#connection.ready;
    } catch {}
  }

  async call(request: object, cwd: string, onProgress: OnProgress, signal?: AbortSignal): Promise<Reply> {
    if (!this.#connection?.alive || this.#idle) {
      const command = await unlessAborted(this.#environment.command(onProgress), signal);
      // A parallel call may have got here first.
      if (!this.#connection?.alive) this.#connection = new Connection(command, cwd);
      this.#endIdling();
    }
    const connection = this.#connection;
    await unlessAborted(connection.ready, signal);
    const { reply, cancel } = connection.request<Reply>("tools/call", request, onProgress);
    return unlessAborted(reply, signal).finally(cancel);
  }

  /** The next call starts it again. */
  async stop(): Promise<void> {
    this.#stops++;
    // One that was never called has nothing to put away, and may be too busy starting to notice its input end.
    const closed = this.#idle ? this.#connection?.kill() : this.#connection?.close();
    this.#endIdling();
    await closed;
  }

  #endIdling(): void {
    clearTimeout(this.#idle);
    this.#idle = undefined;
  }
}

function unlessAborted<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(new Error("Aborted."));
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}
