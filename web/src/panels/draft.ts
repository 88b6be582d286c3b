/** The scenario's text, kept through reloads and through being replaced by a dropped file. */

import starter from "../../tour/own.toml";
import { address } from "../address";
import { byId } from "../dom";

const [STORE, EARLIER] = ["hordekeep.scenario", "hordekeep.earlier"];
/** How many replaced texts outlast a reload. */
const MOST_STORED = 10;
/** A longer text stays out of the address, where it would break links. */
const MOST_SHARED = 20_000;

export class Draft {
  readonly #editor = byId<HTMLTextAreaElement>("toml");
  readonly #undo = byId("undo");
  readonly #replaced: string[] = storage((it) => JSON.parse(it.getItem(EARLIER) ?? "")) ?? [];

  constructor(onChange: () => void) {
    const [stored, linked] = [storage((it) => it.getItem(STORE)), address.toml];
    this.#swap(stored ?? starter, false);
    // A link's text is shown first, and the user's own is one click away.
    if (linked !== null) this.#swap(linked, stored !== undefined && stored !== null);
    this.#editor.oninput = (): void => {
      this.#save();
      onChange();
    };
    this.#undo.onclick = (): void => {
      this.#swap(this.#replaced.pop() ?? starter, false);
      this.#save();
      onChange();
    };
  }

  get text(): string {
    return this.#editor.value;
  }

  replace(text: string): void {
    this.#swap(text, true);
  }

  share(): void {
    const isShared = this.text.length <= MOST_SHARED;
    address.toml = isShared && this.text !== starter ? this.text : null;
    byId("too-long").hidden = isShared;
  }

  #swap(text: string, keepsOld: boolean): void {
    if (keepsOld && text !== this.text) this.#replaced.push(this.text);
    this.#editor.value = text;
    this.#undo.hidden = this.#replaced.length === 0;
  }

  #save(): void {
    storage((it) => {
      it.setItem(EARLIER, JSON.stringify(this.#replaced.slice(-MOST_STORED)));
      it.setItem(STORE, this.text);
    });
    this.share();
  }
}

/** Storage throws when it is full or turned off, and the page works without it. */
function storage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
