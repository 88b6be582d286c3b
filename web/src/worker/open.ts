import { Files, Session } from "../../generated/engine";
import type { Reads, Setup } from "../protocol";

/** What the last set-up read, whether or not it succeeded. */
export let reads: Reads = { used: [], missing: [] };

/** Sets a scenario up. Throws the engine's own error if it cannot. */
export function open({ files, ...setup }: Setup): Session {
  const pack = new Files();
  for (const [path, bytes] of files ?? []) pack.add(path, bytes);
  let session: Session | Error;
  try {
    session = new Session(JSON.stringify(setup), pack);
  } catch (error) {
    // After a crash the files are still borrowed, and nothing more can be asked of them.
    if (error instanceof WebAssembly.RuntimeError) throw error;
    session = error as Error;
  }
  reads = JSON.parse(pack.reads());
  pack.free();
  if (session instanceof Error) throw session;
  return session;
}
