import { Files, Session } from "../../generated/engine";
import type { Setup } from "../protocol";

/** Sets a scenario up. Throws the engine's own error if it cannot. */
export function open({ files, ...setup }: Setup): Session {
  const pack = new Files();
  try {
    for (const [path, bytes] of files ?? []) pack.add(path, bytes);
    return new Session(JSON.stringify(setup), pack);
  } finally {
    pack.free();
  }
}
