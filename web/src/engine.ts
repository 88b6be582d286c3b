/** The page's side of a worker. Each simulation gets a new one, which is how it is cancelled. */

import type { Calls, Reads, Reply } from "./protocol";

/** A module with one function, whose body is `v128.const 0; drop`. */
const SIMD_PROBE = Uint8Array.from([
  ...[0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 23, 1, 21, 0, 253, 12],
  ...new Array<number>(16).fill(0),
  ...[26, 11],
]);

type Result<K extends keyof Calls> = Promise<ReturnType<Calls[K]>>;

/** The engine's error, with the files that it had read or missed by then. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly reads: Reads = { used: [], missing: [] },
  ) {
    super(message);
  }
}

export interface Engines {
  start(onProgress?: (progress: string) => void): Engine;
  /** Makes one call, in a worker of its own. */
  once<K extends keyof Calls>(name: K, ...input: Parameters<Calls[K]>): Result<K>;
}

/** Fetches the engine and its worker, after which the page needs no network. */
export async function loadEngines(): Promise<Engines> {
  if (typeof WebAssembly === "undefined" || !WebAssembly.validate(SIMD_PROBE)) {
    throw new Error(
      "This browser has no WebAssembly SIMD, which the engine needs. Chrome 91, Firefox 89 and Safari 16.4 brought it.",
    );
  }
  const [wasm, worker] = await Promise.all([download("engine.wasm"), download("worker.js")]);
  const module = await WebAssembly.compile(wasm);
  const script = URL.createObjectURL(new Blob([worker], { type: "text/javascript" }));
  return {
    start: (onProgress) => new Engine(script, module, onProgress),
    once(name, ...input) {
      const engine = new Engine(script, module);
      return engine.call(name, ...input).finally(() => engine.stop());
    },
  };
}

async function download(name: string): Promise<ArrayBuffer> {
  const response = await fetch(name).catch(() => null);
  if (response?.ok) return response.arrayBuffer();
  throw new Error(`${name} could not be fetched. Open the page from a server: web/serve is one.`);
}

export class Engine {
  readonly #worker: Worker;
  readonly #waiting: ((reply: Reply) => void)[] = [];

  constructor(script: string, module: WebAssembly.Module, onProgress?: (progress: string) => void) {
    this.#worker = new Worker(script);
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>): void => {
      if ("progress" in data) onProgress?.(data.progress);
      else this.#waiting.shift()?.(data);
    };
    this.#worker.onerror = (): void => {
      for (const answer of this.#waiting.splice(0)) answer({ error: "The worker did not start." });
    };
    // If this fails, so does the call that follows it.
    this.call("start", module).catch(() => {});
  }

  call<K extends keyof Calls>(name: K, ...input: Parameters<Calls[K]>): Result<K> {
    this.#worker.postMessage([name, ...input]);
    return new Promise((resolve, reject) => {
      this.#waiting.push((reply) => {
        if ("result" in reply) resolve(reply.result as ReturnType<Calls[K]>);
        if ("error" in reply) reject(new Refusal(reply.error, reply.reads));
      });
    });
  }

  /** Calls that are under way are never answered. */
  stop(): void {
    this.#worker.terminate();
    this.#waiting.length = 0;
  }
}
