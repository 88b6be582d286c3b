import { element } from "../dom";
import { FLAGS, type Flags } from "../state/choices";
import type { Offer } from "../state/store";
import { levelsAmong } from "./drop";

const DEFAULTS = { walls: "as marked", water: "none", cover: "none", level: "the first" };

/** The fields that stand for the tool's `--map`, and for the flags that say how to read it. */
export class LevelForm {
  readonly #map = element("select", { name: "map" });
  readonly #flags = FLAGS.map((name) =>
    element("input", {
      name,
      placeholder: DEFAULTS[name],
      autocapitalize: "off",
      spellcheck: false,
    }),
  );
  #shownMap: string | null = null;

  constructor(parent: HTMLElement, onMap: (map: string) => void, onFlags: (flags: Flags) => void) {
    parent.append(
      element("label", { className: "wide" }, "--map", this.#map),
      ...this.#flags.map((input) => element("label", {}, `--${input.name}`, input)),
    );
    this.#map.onchange = (): void => onMap(this.#map.value);
    const typed = (): Flags =>
      Object.fromEntries(this.#flags.map((it) => [it.name, it.value.trim()]));
    for (const input of this.#flags) input.onchange = (): void => onFlags(typed());
  }

  show({ pack, map, flags }: Offer): void {
    const option = (value: string): HTMLElement =>
      element("option", { value }, value || "The scenario's own map");
    const maps = new Set(["", ...levelsAmong(pack.files.keys()), map]);
    this.#map.replaceChildren(...[...maps].map(option));
    this.#map.value = map;
    for (const input of this.#flags) {
      const isBeingTyped = input === document.activeElement && map === this.#shownMap;
      if (!isBeingTyped) input.value = flags[map]?.[input.name as keyof Flags] ?? "";
    }
    this.#shownMap = map;
  }
}
