/** The settings, which live in the page's address so that a view can be shared. */

type Key =
  "tour" | "rule" | "scenario" | "monsters" | "seed" | "simd" | "own" | "ticks" | "show" | "view";

/** Browsers limit how often the address may change. */
const DELAY_MS = 200;

class Address {
  readonly #query = new URLSearchParams(location.search);
  /** A scenario's text goes after the `#`, which is never sent to a server. */
  #toml = new URLSearchParams(location.hash.slice(1)).get("toml");
  #timer = 0;
  #isNewPage = false;

  constructor() {
    // Neither Back nor a pasted link that differs only after its `#` loads the page by itself.
    addEventListener("popstate", () => {
      clearTimeout(this.#timer);
      location.reload();
    });
  }

  get(key: Key): string | null {
    return this.#query.get(key);
  }

  /** `null` removes a key. */
  set(changes: Partial<Record<Key, string | null>>): void {
    for (const [key, value] of Object.entries(changes)) {
      if (value === null) this.#query.delete(key);
      else this.#query.set(key, value);
    }
    this.#write();
  }

  /** Makes the change just made one that the browser's Back undoes. */
  turnPage(): void {
    this.#isNewPage = true;
  }

  clear(): void {
    for (const key of [...this.#query.keys()]) this.#query.delete(key);
    this.toml = null;
  }

  get toml(): string | null {
    return this.#toml;
  }

  set toml(text: string | null) {
    this.#toml = text;
    this.#write();
  }

  #write(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      const url = new URL(location.href);
      url.search = this.#query.toString().replaceAll("%2C", ",");
      url.hash = this.#toml === null ? "" : new URLSearchParams({ toml: this.#toml }).toString();
      if (this.#isNewPage) history.pushState(null, "", url);
      else history.replaceState(null, "", url);
      this.#isNewPage = false;
    }, DELAY_MS);
  }
}

export const address = new Address();
