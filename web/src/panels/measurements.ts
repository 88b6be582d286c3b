/** The two buttons that measure. The picture is paused meanwhile, so that it takes no time away. */

import { byId, element } from "../dom";
import type { Engine, Engines } from "../engine";
import { counted, grouped } from "../format";
import type { Capacity, Race, Setup } from "../protocol";
import { setupOf } from "../state/choices";
import type { Store } from "../state/store";

type Words = [headline: string, detail: string];

export function followMeasurements(store: Store, engines: Engines): void {
  const result = byId("result");
  let engine: Engine | null = null;

  function show(json: string, ...words: (Node | string)[]): void {
    result.dataset.json = json;
    result.replaceChildren(...words);
  }

  async function measure<T>(
    call: (engine: Engine, setup: Setup) => Promise<T>,
    describe: (figures: T, setup: Setup) => Words,
  ): Promise<void> {
    // The click may have ended the typing of a seed, whose world is still being set up.
    if ((await store.settled()) !== "accepted" || store.state.isMeasuring) return;
    const setup = setupOf(store.state.choices);
    store.set({ isMeasuring: true });
    engine = engines.start((progress) => show("", progress));
    try {
      const figures = await call(engine, setup);
      const [headline, detail] = describe(figures, setup);
      store.set({ isMeasuring: false });
      show(JSON.stringify(figures), element("strong", {}, headline), detail);
    } catch (error) {
      store.set({ isMeasuring: false });
      show("", (error as Error).message);
    }
    result.scrollIntoView({ block: "nearest" });
  }

  byId("capacity").onclick = () =>
    measure((it, setup) => it.call("capacity", setup), describeCapacity);
  byId("race").onclick = () => measure((it, setup) => it.call("race", setup), describeRace);
  byId("cancel").onclick = (): void => store.set({ isMeasuring: false });
  store.watch(
    ({ isMeasuring, choices }) => [isMeasuring, choices.scale],
    ({ isMeasuring }) => {
      engine?.stop();
      show("");
      // The buttons keep their places, so that a second click cannot land on Stop.
      byId<HTMLFieldSetElement>("measurements").disabled = isMeasuring;
      byId("cancel").hidden = !isMeasuring;
    },
  );
}

function describeCapacity({ monsters, high, isAtLimit }: Capacity, { name }: Setup): Words {
  const edge = isAtLimit ? "That is the page's limit." : `${grouped(high)} do not.`;
  return [
    `${counted(monsters, "monster")} at 60 Hz`,
    `In ${name} on one thread, with nothing drawn and each tick at its best of three runs, 99 ticks in 100 fit 16.7 ms. ${edge}`,
  ];
}

function describeRace({ speedup, simdMs, scalarMs, monsters }: Race): Words {
  const [ratio, low, high] = [speedup.ratio, speedup.low, speedup.high].map((it) => it.toFixed(2));
  return [
    `SIMD is ${ratio} times as fast`,
    `The 95% interval is ${low} to ${high}. A tick of ${counted(monsters, "monster")} takes ${simdMs.toFixed(2)} ms against ${scalarMs.toFixed(2)} ms, and both end in the same state.`,
  ];
}
