/**
 * Keeps the user's work in the browser's storage, on every keystroke.
 *
 * A page writes only under keys that it made up itself, and no draft is ever deleted. So no tab,
 * link or dropped file can overwrite what another holds.
 */

import { newWork, STARTER, type Work } from "./choices";
import { deletePacksBut, fromLink, loadPack, NO_FILES, newId, storePack } from "./packs";
import type { Store, Text } from "./store";

const PREFIX = "hordekeep.draft.";
/** Dropped files are large, so only those of the newest drafts are kept. */
const DRAFTS_WITH_FILES = 20;

interface Stored extends Omit<Work, "pack"> {
  pack: string;
  time: number;
}

export class Drafts {
  /** What this page has written, oldest first. It stands in where storage is full or off. */
  readonly #written = new Map<string, Work>();
  /** Work that was opened. It is not written until it differs from this. */
  readonly #opened = new Map<string, Work>();
  /** For each draft of this page, the key under which storage holds its latest state. */
  readonly #keys = new Map<string, string>();
  /** When each of those was last edited. */
  readonly #times = new Map<string, number>();
  readonly #storedPacks = new Set([NO_FILES.id]);

  /** The work under a key, or without one the newest of any tab. */
  async open(key?: string): Promise<Work | null> {
    const written = this.#written.get(key ?? "");
    if (written) return written;
    const found = readAll().find(({ draft }) => key === undefined || draft === key);
    if (!found) return null;
    const { time: _, ...stored } = found;
    const kept = await loadPack(stored.pack);
    if (kept) this.#storedPacks.add(kept.id);
    const pack = kept ?? (await fromLink(stored.carried)) ?? NO_FILES;
    const work = this.adopt({ ...stored, pack, draft: newId() });
    this.#keys.set(work.draft, stored.draft);
    return work;
  }

  /** Marks work as not the user's doing, so that merely looking at it stores nothing. */
  adopt(work: Work): Work {
    this.#opened.set(work.draft, work);
    return work;
  }

  keyOf({ draft }: Work): string | undefined {
    return this.#keys.get(draft);
  }

  follow(store: Store): void {
    let last = store.state.choices.work;
    const list = (): void => store.set({ texts: this.#texts() });
    store.watch(
      ({ choices }) => [choices.work],
      ({ choices: { work } }) => {
        const [replaced, opened] = [
          last.draft === work.draft ? null : last,
          this.#opened.get(work.draft),
        ];
        // A world that has finished loading changes the work too, which must not make it the newest.
        const isEdited = replaced !== null || differ(last, work);
        const time = isEdited ? Date.now() : (this.#times.get(work.draft) ?? Date.now());
        last = work;
        // A link's text that was never edited can be brought back too, but is not the newest work.
        const isUnkept = replaced?.text && replaced.text !== STARTER.text && !this.keyOf(replaced);
        if (isUnkept) this.#write(replaced, 0, store);
        const isNew = !this.#written.has(work.draft);
        if (!isNew || !opened || differ(opened, work)) this.#write(work, time, store);
        if (replaced || (isNew && this.#written.has(work.draft))) list();
      },
    );
    addEventListener("storage", list);
    list();
    const kept = (): string[] =>
      readAll()
        .slice(0, DRAFTS_WITH_FILES)
        .map(({ pack }) => pack);
    deletePacksBut(() => [...kept(), ...this.#storedPacks]).catch(() => {});
  }

  #write(work: Work, time: number, store: Store): void {
    this.#written.delete(work.draft);
    this.#written.set(work.draft, work);
    this.#times.set(work.draft, time);
    try {
      const stored: Stored = { ...work, pack: work.pack.id, time };
      localStorage.setItem(PREFIX + work.draft, JSON.stringify(stored));
      this.#keys.set(work.draft, work.draft);
    } catch {
      this.#keys.delete(work.draft);
      store.set({ hasStorageFailed: true });
    }
    if (this.#storedPacks.has(work.pack.id)) return;
    this.#storedPacks.add(work.pack.id);
    storePack(work.pack).catch(() => store.set({ hasStorageFailed: true }));
  }

  /** This page's texts and then all others, each with the newest first. */
  #texts(): Text[] {
    const others = readAll().filter(({ draft }) => !this.#written.has(draft));
    const all = [
      ...[...this.#written.values()].reverse(),
      ...others.map((stored) => ({ ...stored, draft: newId() })),
    ];
    return all.flatMap(({ draft, name, text }) => (text?.trim() ? { draft, name, text } : []));
  }
}

function differ(a: Work, b: Work): boolean {
  return (["text", "pack", "map", "flags"] as const).some((key) => a[key] !== b[key]);
}

/** Every stored draft, the newest first. */
function readAll(): Stored[] {
  try {
    const entries = Object.entries<string>({ ...localStorage });
    return entries.flatMap(([key, value]) => read(key, value)).sort((a, b) => b.time - a.time);
  } catch {
    return [];
  }
}

function read(key: string, value: string): Stored[] {
  const ofText = (text: string, draft: string, time: number): Stored => ({
    ...{ ...newWork(), pack: NO_FILES.id },
    ...{ text, draft, time },
  });
  try {
    // Release 0.2 kept one text, and a list of those that it replaced.
    if (key === "hordekeep.scenario") return [ofText(value, key, 1)];
    if (key === "hordekeep.earlier") {
      return (JSON.parse(value) as string[]).map((it, at) => ofText(it, key + at, 0)).reverse();
    }
    return key.startsWith(PREFIX) ? [{ ...ofText("", key, 0), ...JSON.parse(value) }] : [];
  } catch {
    return [];
  }
}
