/** The panel for the user's own level and scenario. */

import { byId, element } from "../dom";
import { type Engines, Refusal } from "../engine";
import type { Flags, Work } from "../state/choices";
import { MOST_CARRIED } from "../state/packs";
import type { Offer, State, Store, Text } from "../state/store";
import { offerOf, scenarioAmong, unusedAmong } from "./drop";
import { dropped, type Found, picked, read } from "./files";
import { LevelForm } from "./level-form";

export function followOwn(store: Store, engines: Engines): void {
  listenForFiles(store, engines);
  followLevel(store);
  followRefused(store);
  followText(store);
  store.watch(
    ({ running, refused }) => [running, refused],
    ({ running, refused }) => {
      const { notes = [], warnings = [] } = (!refused && running?.about) || {};
      byId("notes").replaceChildren(
        ...warnings.map((text) => element("li", { className: "warning" }, text)),
        ...notes.map((text) => element("li", {}, text)),
      );
    },
  );
}

/** Runs a level if the engine accepts it, and otherwise sets it aside to be mended. */
async function propose(store: Store, offer: Offer): Promise<boolean> {
  const outcome = await store.ask(({ work, look, ...choices }) => ({
    ...choices,
    // Flags that were typed for another level since the offer was made are kept.
    work: withFlags({ ...work, ...offer, flags: work.flags }, offer.flags[offer.map] ?? {}),
    look: offer.map === work.map && !offer.text ? look : { ...look, view: null },
  }));
  if (outcome === "abandoned") return false;
  store.set({ refused: outcome instanceof Refusal ? { offer, refusal: outcome } : null });
  return outcome === "accepted";
}

function withFlags<T extends Offer | Work>(level: T, flags: Flags): T {
  return { ...level, flags: { ...level.flags, [level.map]: flags } };
}

function listenForFiles(store: Store, engines: Engines): void {
  async function take(found: Promise<Found>): Promise<void> {
    store.turnTo("own");
    const files = await read(await found);
    const [scenario, passedOver] = await scenarioAmong(files, engines);
    store.turnTo("own");
    if (!(await propose(store, offerOf(files, scenario, store.state)))) return;
    const text = [...passedOver, ...unusedAmong(files, store.state.choices.work)].join("\n");
    if (text) store.set({ message: { text, isError: false } });
  }

  // Each drop builds on what came of the one before.
  let drops = Promise.resolve();
  const enqueue = (found: Promise<Found>): void => {
    const complain = async (error: Error): Promise<void> => {
      await store.settled();
      store.complain(error.message);
    };
    drops = drops.then(() => take(found)).catch(complain);
  };
  const picker = byId<HTMLInputElement>("files");
  picker.onchange = (): void => {
    if (picker.files?.length) enqueue(Promise.resolve(picked(picker.files)));
    picker.value = "";
  };
  const hasFiles = (event: DragEvent): boolean =>
    event.dataTransfer?.types.includes("Files") ?? false;
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer || !hasFiles(event)) return;
    event.preventDefault();
    enqueue(dropped(event.dataTransfer));
  });
}

function followLevel(store: Store): void {
  const level = ({ pack, map, flags }: Work): Offer => ({ pack, map, flags });
  const show = ({ choices: { work } }: State): void => {
    byId("level").hidden = work.pack.files.size === 0 && work.map === "";
    form.show(level(work));
  };
  const form = new LevelForm(
    byId("level"),
    async (map) => {
      if (!(await propose(store, { ...level(store.state.choices.work), map }))) show(store.state);
    },
    // Flags that are refused stay in their fields to be corrected, until another world runs.
    (flags) => store.ask((choices) => ({ ...choices, work: withFlags(choices.work, flags) })),
  );
  store.watch(({ running, choices: { work } }) => [running, work.pack, work.map, work.flags], show);
}

function followRefused(store: Store): void {
  const retry = (change: (offer: Offer) => Offer): void => {
    if (store.state.refused) void propose(store, change(store.state.refused.offer));
  };
  const form = new LevelForm(
    byId("refused-level"),
    (map) => retry((offer) => ({ ...offer, map })),
    (flags) => retry((offer) => withFlags(offer, flags)),
  );
  byId("retry").onclick = (): void => retry((offer) => offer);
  byId("forget").onclick = (): void => store.set({ refused: null, message: null });
  store.watch(
    ({ refused }) => [refused],
    ({ refused }) => {
      byId("refused").hidden = !refused;
      if (!refused) return;
      byId("refused-name").textContent = refused.offer.map || refused.offer.name || "That";
      form.show(refused.offer);
      byId("refused").scrollIntoView({ block: "nearest" });
    },
  );
}

function followText(store: Store): void {
  const [editor, list] = [byId<HTMLTextAreaElement>("toml"), byId<HTMLSelectElement>("texts")];
  const bringBack = (at: number): void => {
    const text = earlierTexts(store.state)[at];
    if (text) store.write(text);
  };
  editor.oninput = (): void => store.write({ text: editor.value });
  byId("undo").onclick = (): void => bringBack(0);
  list.onchange = (): void => bringBack(list.selectedIndex - 1);
  store.watch(
    ({ choices, texts, hasStorageFailed }) => [choices.work, texts, hasStorageFailed],
    (state) => {
      const [{ text }, earlier] = [state.choices.work, earlierTexts(state)];
      if (editor.value !== (text ?? "")) editor.value = text ?? "";
      byId("undo").hidden = earlier.length === 0;
      list.hidden = earlier.length < 2;
      const names = [`All ${earlier.length} earlier texts…`, ...earlier.map(summary)];
      list.replaceChildren(...names.map((name) => element("option", {}, name)));
      byId("limits").textContent = limits(state);
    },
  );
}

function earlierTexts({ texts, choices: { work } }: State): Text[] {
  const seen = new Set([work.text]);
  return texts.filter(
    ({ draft, text }) => draft !== work.draft && !seen.has(text) && seen.add(text),
  );
}

function summary({ name, text }: Text): string {
  return `${name}: ${text.slice(0, 200).replace(/\s+/g, " ").slice(0, 70)}`;
}

/** What a link or the storage will not hold. */
function limits({ choices: { work }, hasStorageFailed }: State): string {
  const { text, used, carried } = work;
  const large = [
    ...(text && text.length > MOST_CARRIED ? ["this text"] : []),
    ...(carried ? [] : used),
  ];
  return [
    large.length > 0 ? `Too large for a link, which will ask for them: ${large.join(", ")}.` : "",
    hasStorageFailed ? "This browser's storage is full or off, so keep a copy of your work." : "",
  ]
    .join(" ")
    .trim();
}
