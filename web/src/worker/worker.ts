/** The worker's entry: answers the page's calls, one at a time. */

import { catalogue, check_scenario, initSync } from "../../generated/engine";
import type { Calls, Reply } from "../protocol";
import { findCapacity, race } from "./benchmarks";
import { reads } from "./open";
import { Playback } from "./playback";

const CRASH = "The engine stopped, most likely for want of memory. Try a smaller scenario.";

let playback: Playback;

function tell(progress: string): void {
  postMessage({ progress } satisfies Reply);
}

function faultOf({ name, text }: { name: string; text: string }): string | null {
  try {
    check_scenario(name, text);
    return null;
  } catch (error) {
    return (error as Error).message;
  }
}

const calls: Calls = {
  start: (module) => void initSync({ module }),
  catalogue: () => JSON.parse(catalogue()),
  check: (texts) => texts.map(faultOf),
  load(setup) {
    playback = new Playback(setup);
    return {
      about: playback.about,
      ground: playback.ground([0, 0, ...playback.about.size]),
      used: reads.used,
    };
  },
  frame: (request) => playback.frame(request),
  capacity: (setup) => findCapacity(setup, tell),
  race: (setup) => race(setup, tell),
};

/** The large arrays of a result, which are handed over and not copied. */
function buffers(result: object): Transferable[] {
  const arrays = Object.values(result).filter((value) => value instanceof Uint8Array);
  return arrays.map((array) => array.buffer as ArrayBuffer);
}

self.onmessage = ({ data: [name, argument] }: MessageEvent<[keyof Calls, never]>): void => {
  try {
    const result = calls[name](argument);
    postMessage({ result } satisfies Reply, { transfer: buffers(result ?? {}) });
  } catch (error) {
    const isCrash = error instanceof WebAssembly.RuntimeError;
    postMessage({ error: isCrash ? CRASH : (error as Error).message, reads } satisfies Reply);
  }
};
