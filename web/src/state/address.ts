/** Reads the choices from the page's address, and keeps the address and the history up with them. */

import { type Catalogue, OVERLAYS } from "../protocol";
import { TOUR } from "../tour";
import {
  type Choices,
  FLAGS,
  newWork,
  type Part,
  pageOf,
  parseCount,
  parseMonsters,
  parseSeed,
  STARTER,
  type Work,
} from "./choices";
import type { Drafts } from "./drafts";
import { fromLink, loadPack, MOST_CARRIED, NO_FILES } from "./packs";
import type { Message, Store } from "./store";

/** Safari lets the address change 100 times in 30 seconds. */
const PERIOD_MS = 350;
const MOST_TICKS = 999_999_999;
/** The key, in the tab's own storage, of the entry at which the page was last left. */
const LEFT_AT = "hordekeep.entry";

/** What a history entry holds beside its address. A link has none of it. */
interface Entry {
  /** The stored work, which is newer and fuller than the address. */
  draft?: string;
  scale?: Choices["scale"];
}

export class Address {
  readonly #drafts: Drafts;
  readonly #scenarios: string[];

  constructor(drafts: Drafts, catalogue: Catalogue) {
    [this.#drafts, this.#scenarios] = [drafts, catalogue.scenarios.map(([name]) => name)];
  }

  /** The choices as the page loads: those of the address, over those that were kept. */
  async first(defaults: Choices): Promise<[Choices, Message | null]> {
    keepEntryOverReloads();
    const { draft, scale = defaults.scale }: Entry = history.state ?? {};
    const kept = (await this.#drafts.open(draft)) ?? (await this.#drafts.open());
    return this.#read({ ...defaults, scale, work: kept ?? this.#drafts.adopt(defaults.work) });
  }

  follow(store: Store): void {
    let [last, timer, isReading] = [store.state.choices, 0, false];
    const write = (how: "pushState" | "replaceState"): void => {
      clearTimeout(timer);
      timer = 0;
      const entry: Entry = { draft: this.#drafts.keyOf(last.work), scale: last.scale };
      history[how](entry, "", addressOf(last));
    };
    store.watch(
      ({ choices }) => [choices],
      ({ choices }) => {
        if (isReading) return;
        const isNewPage = pageOf(choices) !== pageOf(last);
        if (isNewPage && timer) write("replaceState");
        last = choices;
        if (isNewPage) write("pushState");
        // A reload must find a new draft at once. Later changes to it are read from the storage.
        else if (this.#drafts.keyOf(last.work) !== history.state?.draft) write("replaceState");
        else timer ||= setTimeout(write, PERIOD_MS, "replaceState");
      },
    );
    addEventListener("popstate", async () => {
      clearTimeout(timer);
      isReading = true;
      const address = location.href;
      const [choices, message] = await this.#read(store.state.choices);
      if (location.href !== address) return;
      [last, timer, isReading] = [choices, 0, false];
      store.open(choices, message);
    });
  }

  /** The address decides the part that it names. The others stay as they are. */
  async #read(current: Choices): Promise<[Choices, Message | null]> {
    const query = new Query(location.search);
    const link = new URLSearchParams(location.hash.slice(1));
    const isLink = ["toml", "long", "map"].some((key) => link.has(key));
    const isScale = ["scenario", "monsters", "seed", "simd"].some((key) => query.has(key));
    const part: Part = query.has("own") || isLink ? "own" : isScale ? "scale" : "learn";
    const choices = { ...current, part, look: readLook(query) };
    if (part === "learn") choices.learn = readLearn(query);
    if (part === "scale") choices.scale = readScale(query, this.#scenarios);
    if (part === "own") {
      const { draft }: Entry = history.state ?? {};
      const isCurrent = draft !== undefined && draft === this.#drafts.keyOf(current.work);
      const kept = isCurrent ? current.work : draft && (await this.#drafts.open(draft));
      choices.work = kept || (isLink ? await this.#openLink(link) : current.work);
    }
    const text = query.faults.join("\n");
    return [choices, text ? { text, isError: true } : null];
  }

  /** A text that is too long to stay in the address is stored at once, or a reload would lose it. */
  async #openLink(link: URLSearchParams): Promise<Work> {
    const work = await readWork(link);
    return (work.text?.length ?? 0) > MOST_CARRIED ? work : this.#drafts.adopt(work);
  }
}

/** Chromium drops an entry's state if the address changes while a reload is under way. */
function keepEntryOverReloads(): void {
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const ifStorageWorks = (use: () => void): void => {
    try {
      use();
    } catch {}
  };
  const leave = (): void =>
    sessionStorage.setItem(LEFT_AT, JSON.stringify([Date.now(), history.state]));
  const restore = (): void => {
    const [time, entry] = JSON.parse(sessionStorage.getItem(LEFT_AT) ?? "[]");
    // A page that was left before this reload began may have had another address.
    if (time >= Math.floor(performance.timeOrigin)) history.replaceState(entry, "");
  };
  addEventListener("pagehide", () => ifStorageWorks(leave));
  if (arrival?.type === "reload" && !history.state) ifStorageWorks(restore);
}

/** The address's keys. A bad value is left out, and noted. */
class Query extends URLSearchParams {
  readonly faults: string[] = [];

  read<T>(key: string, parse: (text: string) => T): T | null {
    const text = this.get(key);
    try {
      return text === null ? null : parse(text);
    } catch (error) {
      this.faults.push(`${key}=${text} in the address is left out: ${(error as Error).message}.`);
      return null;
    }
  }

  isOn(key: string): boolean {
    return this.read(key, (text) => oneOf(["on", "off"], text)) !== "off";
  }
}

function oneOf<T extends string>(names: readonly T[], text: string): T {
  if (names.includes(text as T)) return text as T;
  throw new Error(`write ${names.slice(0, -1).join(", ")} or ${names.at(-1)}`);
}

function readLook(query: Query): Choices["look"] {
  const overlays = (text: string) => (text ? text.split(",") : []).map((it) => oneOf(OVERLAYS, it));
  const view = (text: string): string => {
    const numbers = text.split(",").map(Number);
    if (numbers.length === 3 && numbers.every(Number.isFinite) && Number(numbers[2]) > 0)
      return text;
    throw new Error("write the centre and the width in tiles, such as 12,7,24");
  };
  return {
    ticks: query.read("ticks", (text) => parseCount(text, MOST_TICKS)),
    show: query.read("show", overlays),
    view: query.read("view", view),
  };
}

function readLearn(query: Query): Choices["learn"] {
  const ids = TOUR.map(({ id }) => id);
  const id = query.read("tour", (text) => oneOf(ids, text));
  return { lesson: TOUR.find((it) => it.id === id) ?? TOUR[0], isRuleOn: query.isOn("rule") };
}

function readScale(query: Query, scenarios: string[]): Choices["scale"] {
  return {
    scenario: query.read("scenario", (text) => oneOf(scenarios, text)) ?? "horde",
    monsters: query.read("monsters", parseMonsters),
    seed: query.read("seed", parseSeed),
    simd: query.isOn("simd"),
  };
}

async function readWork(link: URLSearchParams): Promise<Work> {
  const [map, carried] = [link.get("map") ?? "", link.get("files")];
  const pack = await (carried ? fromLink(carried) : loadPack(link.get("pack") ?? ""));
  return {
    ...newWork(),
    name: link.get("name") ?? STARTER.name,
    text: link.has("long") ? null : (link.get("toml") ?? STARTER.text),
    pack: pack ?? NO_FILES,
    map,
    flags: { [map]: Object.fromEntries(FLAGS.map((flag) => [flag, link.get(flag) ?? ""])) },
    used: link.getAll("uses"),
    carried: pack && carried,
  };
}

function addressOf({ part, learn, scale, work, look }: Choices): URL {
  const off = (isOn: boolean): string | null => (isOn ? null : "off");
  const keys = {
    learn: { tour: learn.lesson.id, rule: off(learn.isRuleOn) },
    scale: { ...scale, simd: off(scale.simd) },
    own: { own: "" },
  }[part];
  const url = new URL(location.href);
  url.search = encode(Object.entries({ ...keys, ...look })).replaceAll("%2C", ",");
  // What follows the `#` is never sent to a server.
  url.hash = part === "own" ? encode(linkOf(work)) : "";
  return url;
}

/** The names come first, so that a link that is cut short can still say what it lacks. */
function linkOf({ name, text, pack, map, flags, used, carried }: Work): [string, unknown][] {
  const isLong = text === null || text.length > MOST_CARRIED;
  const keys = {
    name: name === STARTER.name ? null : name,
    long: isLong ? "" : null,
    map: map || null,
    ...Object.fromEntries(FLAGS.map((flag) => [flag, flags[map]?.[flag] || null])),
    pack: used.length > 0 && !carried ? pack.id : null,
  };
  const contents = { toml: isLong || text === STARTER.text ? null : text, files: carried };
  const uses = used.map((path): [string, string] => ["uses", path]);
  return [...Object.entries(keys), ...uses, ...Object.entries(contents)];
}

function encode(entries: [string, unknown][]): string {
  const given = entries.filter(([, value]) => value !== null);
  return new URLSearchParams(given.map(([key, value]) => [key, `${value}`])).toString();
}
