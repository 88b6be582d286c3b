/** The Scale panel: a built-in scenario, at any size. */

import { byId, element } from "../dom";
import { grouped } from "../format";
import { type Catalogue, MOST_MONSTERS } from "../protocol";
import { type Choices, parseMonsters, parseSeed } from "../state/choices";
import { type Store, shown } from "../state/store";

/** The slider's counts: ten round ones in each power of ten. */
const STOPS = [1, 10, 100, 1e3, 1e4, 1e5]
  .flatMap((unit) => [10, 12, 15, 20, 25, 30, 40, 50, 60, 80].map((step) => step * unit))
  .filter((count) => count <= MOST_MONSTERS);

export function followScale(store: Store, catalogue: Catalogue): void {
  const scenario = byId<HTMLSelectElement>("scenario");
  const input = byId<HTMLInputElement>;
  const [slider, count, seed, simd] = [
    input("monsters"),
    input("count"),
    input("seed"),
    input("simd"),
  ];
  scenario.append(...catalogue.scenarios.map(([name]) => element("option", {}, name)));
  slider.max = `${STOPS.length - 1}`;

  function ask(changes: Partial<Choices["scale"]>): void {
    const isNewLevel = "scenario" in changes || "monsters" in changes;
    void store.ask((choices) => ({
      ...choices,
      scale: { ...choices.scale, ...changes },
      look: isNewLevel ? { ...choices.look, view: null } : choices.look,
    }));
  }

  /** An empty field leaves the scenario's own value. */
  function askFor(key: "monsters" | "seed", text: string, parse: (text: string) => unknown): void {
    try {
      ask({ [key]: text.trim() ? parse(text) : null });
    } catch (error) {
      store.complain(`"${text}" will not do for the ${key}: ${(error as Error).message}.`);
      showChoices();
    }
  }

  function showCount(monsters: number | null): void {
    count.value = slider.ariaValueText = monsters === null ? "" : grouped(monsters);
    if (monsters !== null) slider.valueAsNumber = STOPS.findIndex((stop) => stop >= monsters);
  }

  function showChoices(): void {
    const [{ scale }, { running, asked }] = [shown(store.state), store.state];
    const text = catalogue.scenarios.find(([name]) => name === scale.scenario)?.[1] ?? "";
    [scenario.value, seed.value, simd.checked] = [scale.scenario, scale.seed ?? "", scale.simd];
    byId("summary").textContent = /^# (.*)/.exec(text)?.[1]?.replaceAll("`", "") ?? "";
    showCount(scale.monsters ?? (asked ? null : (running?.about.monsters ?? null)));
  }

  const stop = (): number => STOPS[slider.valueAsNumber] ?? 0;
  scenario.onchange = (): void => ask({ scenario: scenario.value });
  slider.oninput = (): void => showCount(stop());
  slider.onchange = (): void => ask({ monsters: stop() });
  count.onchange = (): void => askFor("monsters", count.value, parseMonsters);
  seed.onchange = (): void => askFor("seed", seed.value, parseSeed);
  simd.onchange = (): void => ask({ simd: simd.checked });
  store.watch((state) => Object.values(shown(state).scale), showChoices);
  store.watch(
    ({ running }) => [running],
    ({ running, choices }) => {
      const name = running?.about.simd;
      byId("instructions").textContent =
        name === "off" ? "one lane" : name ? `${name}, four lanes` : "";
      const isBeingTyped = document.activeElement === count && count.value !== "";
      if (running && choices.scale.monsters === null && !isBeingTyped)
        showCount(running.about.monsters);
    },
  );
}
