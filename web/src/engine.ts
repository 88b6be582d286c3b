/** The page's side of a worker. Each simulation gets a new one, which is how it is cancelled. */

import type { Calls, Catalogue, Reply } from "./protocol";

/** A module with one function, whose body is `v128.const 0; drop`. */
const SIMD_PROBE = Uint8Array.from([
  ...[0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 23, 1, 21, 0, 253, 12],
  ...new Array<number>(16).fill(0),
  ...[26, 11],
]);

export async function compileEngine(): Promise<WebAssembly.Module> {
  if (typeof WebAssembly === "undefined" || !WebAssembly.validate(SIMD_PROBE)) {
    throw new Error(
      "This browser has no WebAssembly SIMD, which the engine needs. Chrome 91, Firefox 89 and Safari 16.4 brought it.",
    );
  }
  const response = await fetch("engine.wasm").catch(() => null);
  if (!response?.ok) {
    throw new Error(
      "engine.wasm could not be fetched. Open the page from a server: web/serve is one.",
    );
  }
  return WebAssembly.compile(await response.arrayBuffer());
}

export class Engine {
  readonly catalogue: Promise<Catalogue>;
  readonly #worker = new Worker("worker.js");
  readonly #waiting: ((reply: Reply) => void)[] = [];

  constructor(module: WebAssembly.Module, onProgress?: (progress: string) => void) {
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>): void => {
      if ("progress" in data) onProgress?.(data.progress);
      else this.#waiting.shift()?.(data);
    };
    this.#worker.onerror = (): void => {
      for (const answer of this.#waiting.splice(0)) answer({ error: "The worker did not start." });
    };
    this.catalogue = this.call("start", module);
  }

  call<K extends keyof Calls>(
    name: K,
    ...input: Parameters<Calls[K]>
  ): Promise<ReturnType<Calls[K]>> {
    this.#worker.postMessage([name, ...input]);
    return new Promise((resolve, reject) => {
      this.#waiting.push((reply) => {
        if ("result" in reply) resolve(reply.result as ReturnType<Calls[K]>);
        if ("error" in reply) reject(new Error(reply.error));
      });
    });
  }

  /** Calls that are under way are never answered. */
  stop(): void {
    this.#worker.terminate();
    this.#waiting.length = 0;
  }
}
