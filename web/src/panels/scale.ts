import { address } from "../address";
import { byId, element } from "../dom";
import { grouped } from "../format";
import type { Catalogue, Setup } from "../protocol";
import type { Runner } from "../runner";
import { Measurements } from "./measurements";
import type { Panel } from "./panel";

/** The slider is logarithmic, between these. */
const [FEWEST, MOST] = [10, 200_000];

export class Scale implements Panel {
  readonly opening = { scenario: "horde", monsters: "20000" };
  readonly #runner: Runner;
  readonly #measurements: Measurements;
  readonly #summaries = new Map<string, string>();
  readonly #scenario = byId<HTMLSelectElement>("scenario");
  readonly #slider = byId<HTMLInputElement>("monsters");
  readonly #seed = byId<HTMLInputElement>("seed");
  readonly #simd = byId<HTMLInputElement>("simd");

  constructor(runner: Runner, module: WebAssembly.Module, catalogue: Catalogue) {
    this.#runner = runner;
    this.#measurements = new Measurements(runner, module, setup);
    for (const [name, text] of catalogue.scenarios) {
      this.#scenario.append(element("option", {}, name));
      this.#summaries.set(name, /^# (.*)/.exec(text)?.[1]?.replaceAll("`", "") ?? "");
    }
    const onChange = (input: HTMLElement, changes: () => Record<string, string | null>): void => {
      input.onchange = (): void => {
        address.set(changes());
        this.open();
      };
    };
    onChange(this.#scenario, () => ({ scenario: this.#scenario.value, view: null }));
    onChange(this.#slider, () => ({ monsters: String(this.#count()), view: null }));
    onChange(this.#seed, () => ({ seed: this.#seed.value.trim() || null }));
    onChange(this.#simd, () => ({ simd: this.#simd.checked ? null : "off" }));
    this.#slider.oninput = (): void => this.#writeCount(this.#count());
  }

  open(): void {
    const chosen = setup();
    this.#measurements.cancel();
    this.#scenario.value = chosen.name;
    this.#seed.value = address.get("seed") ?? "";
    this.#simd.checked = chosen.simd;
    byId("summary").textContent = this.#summaries.get(chosen.name) ?? "";
    void this.#runner.start({
      setup: chosen,
      overlays: [],
      errors: byId("scale-error"),
      onStart: ({ simd }, { monsters }) => {
        const multiple = Math.max(monsters / FEWEST, 1);
        this.#slider.valueAsNumber = Math.log(multiple) / Math.log(MOST / FEWEST);
        this.#writeCount(monsters);
        byId("instructions").textContent = simd === "off" ? "one lane" : `${simd}, four lanes`;
      },
    });
  }

  close(): void {
    this.#measurements.cancel();
  }

  #count(): number {
    return Number((FEWEST * (MOST / FEWEST) ** this.#slider.valueAsNumber).toPrecision(2));
  }

  #writeCount(count: number): void {
    byId("count").textContent = this.#slider.ariaValueText = grouped(count);
  }
}

/** The address's values go to the engine as they are, so it is the engine that refuses a bad one. */
function setup(): Setup {
  const given = { "crowd.monsters": address.get("monsters"), seed: address.get("seed") };
  return {
    name: address.get("scenario") ?? "horde",
    settings: Object.entries(given).filter((it): it is [string, string] => it[1] !== null),
    simd: address.get("simd") !== "off",
  };
}
