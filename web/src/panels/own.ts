import { address } from "../address";
import { byId, element } from "../dom";
import type { About, Setup } from "../protocol";
import type { Runner } from "../runner";
import { Draft } from "./draft";
import {
  dropped,
  type Found,
  isScenario,
  levelsAmong,
  mayLink,
  picked,
  readText,
  requireWithinLimits,
} from "./files";
import type { Panel } from "./panel";

/** The scenario runs once the typing has paused for this long. */
const TYPING_MS = 600;
/** Each has a field, and stands for the tool's flag of that name. */
const CHOICES = ["walls", "water", "cover", "level"];
const NAMES_MAP = /^\s*\[?\s*map\s*[.\]=]/m;

export class Own implements Panel {
  readonly opening = { own: "" };
  readonly #runner: Runner;
  readonly #draft = new Draft(() => this.#runSoon());
  readonly #files = new Map<string, Uint8Array>();
  readonly #map = byId<HTMLSelectElement>("map");
  readonly #errors = byId("own-error");
  #name = "scenario.toml";
  /** Whether files came last. On a phone their error is far below, but typing must not scroll. */
  #hasNewFiles = false;
  #timer = 0;

  /** `enter` brings this panel up, since a file may be dropped on any. */
  constructor(runner: Runner, enter: () => void) {
    this.#runner = runner;
    const picker = byId<HTMLInputElement>("files");
    picker.onchange = async (): Promise<void> => {
      await this.#take(picked(picker.files), enter);
      picker.value = "";
    };
    const hasFiles = (event: DragEvent): boolean =>
      event.dataTransfer?.types.includes("Files") ?? false;
    addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
    addEventListener("drop", async (event) => {
      if (!event.dataTransfer || !hasFiles(event)) return;
      event.preventDefault();
      await this.#take(await dropped(event.dataTransfer), enter);
    });
    byId("choices").onchange = (): void => {
      address.set({ view: null });
      this.open();
    };
  }

  open(): void {
    const hasNewFiles = this.#hasNewFiles;
    this.#hasNewFiles = false;
    this.close();
    this.#draft.share();
    void this.#runner.start({
      setup: this.#setup(),
      overlays: ["cones", "rays", "crumbs"],
      errors: this.#errors,
      onStart: showNotes,
      onError: () => hasNewFiles && this.#errors.scrollIntoView({ block: "nearest" }),
    });
  }

  close(): void {
    clearTimeout(this.#timer);
  }

  #runSoon(): void {
    this.close();
    this.#timer = setTimeout(() => this.open(), TYPING_MS);
  }

  #setup(): Setup {
    const level = this.#map.value;
    // A setting's value is read as TOML, in which JSON's quoting keeps any name a string.
    const setting = (key: string, value: string): Setup["settings"] =>
      value ? [[`map.${key}`, JSON.stringify(value)]] : [];
    const choice = (key: string): Setup["settings"] =>
      setting(key, byId<HTMLInputElement>(`choice-${key}`).value.trim());
    const settings = [...setting("file", level), ...CHOICES.flatMap(choice)];
    return { name: this.#name, text: this.#draft.text, settings, simd: true, files: this.#files };
  }

  async #take(found: Found, enter: () => void): Promise<void> {
    try {
      requireWithinLimits(found);
      await this.#read(found);
      address.set({ view: null });
      this.#hasNewFiles = true;
      enter();
    } catch (error) {
      if (byId("own").hidden) byId("to-own").click();
      this.#runner.refuse(this.#errors, error as Error);
      this.#errors.scrollIntoView({ block: "nearest" });
    }
  }

  /** Files add up, so that a tileset can follow its level. */
  async #read(found: Found): Promise<void> {
    for (const [path, file] of found)
      this.#files.set(path, new Uint8Array(await file.arrayBuffer()));
    const paths = found.map(([path]) => path);
    const scenario = found.find(([path]) => isScenario(path));
    if (scenario) {
      this.#draft.replace(await readText(scenario[1]));
      this.#name = scenario[0];
    }
    if (scenario && NAMES_MAP.test(this.#draft.text)) this.#listLevels("");
    else this.#listLevels(this.#newLevel(paths) ?? this.#map.value);
  }

  /** Files that come with one that an error has asked for belong to the level that is there. */
  #newLevel(paths: string[]): string | undefined {
    const [current, error] = [this.#map.value, this.#errors.textContent ?? ""];
    if (paths.includes(current) || !paths.some((path) => error.includes(path))) {
      return levelsAmong(paths).find((path) => !mayLink(current, path));
    }
    return undefined;
  }

  #listLevels(chosen: string): void {
    const option = (value: string, text = value): HTMLElement => element("option", { value }, text);
    const levels = levelsAmong([...this.#files.keys()]).map((path) => option(path));
    if (chosen !== this.#map.value) {
      for (const key of CHOICES) byId<HTMLInputElement>(`choice-${key}`).value = "";
    }
    this.#map.replaceChildren(option("", "The scenario's own map"), ...levels);
    this.#map.value = chosen;
    byId("choices").hidden = false;
  }
}

function showNotes({ notes, warnings }: About): void {
  byId("notes").replaceChildren(
    ...warnings.map((text) => element("li", { className: "warning" }, text)),
    ...notes.map((text) => element("li", {}, text)),
  );
}
