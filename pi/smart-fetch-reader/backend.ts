/** Keeps one `reader mcp` running for as long as it is wanted. */

import { Connection, type OnProgress } from "./connection.ts";
import type { Environment } from "./environment.ts";

export interface Reply {
  content: ({ type: "text"; text: string } | { type: "image"; data: string; mimeType: string })[];
  /** The result's JSON, as `--format json` prints it. */
  structuredContent: Record<string, any>;
  isError: boolean;
}

export class Backend {
  readonly #environment: Environment;
  #connection?: Connection;

  constructor(environment: Environment) {
    this.#environment = environment;
  }

  async call(request: object, cwd: string, onProgress: OnProgress, signal?: AbortSignal): Promise<Reply> {
    if (!this.#connection?.alive) {
      const command = await unlessAborted(this.#environment.command(onProgress), signal);
      // A parallel call may have got here first.
      if (!this.#connection?.alive) this.#connection = new Connection(command, cwd);
    }
    const connection = this.#connection;
    await unlessAborted(connection.ready, signal);
    const { reply, cancel } = connection.request<Reply>("tools/call", request, onProgress);
    return unlessAborted(reply, signal).finally(cancel);
  }

  /** The next call starts it again. */
  async stop(): Promise<void> {
    await this.#connection?.close();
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
