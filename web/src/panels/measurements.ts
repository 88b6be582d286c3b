/** The two buttons that measure. The picture is paused meanwhile, so that it takes no time away. */

import { byId, element } from "../dom";
import { Engine } from "../engine";
import { counted, grouped } from "../format";
import type { Capacity, Race, Setup } from "../protocol";
import type { Runner } from "../runner";

type Words = [headline: string, detail: string];

export class Measurements {
  readonly #runner: Runner;
  readonly #module: WebAssembly.Module;
  readonly #result = byId("result");
  #under: { engine: Engine; wasPaused: boolean } | null = null;

  constructor(runner: Runner, module: WebAssembly.Module, setup: () => Setup) {
    [this.#runner, this.#module] = [runner, module];
    byId("capacity").onclick = (): Promise<void> =>
      this.#measure(setup(), (engine, it) => engine.call("capacity", it), describeCapacity);
    byId("race").onclick = (): Promise<void> =>
      this.#measure(setup(), (engine, it) => engine.call("race", it), describeRace);
    byId("cancel").onclick = (): void => this.cancel();
  }

  cancel(): void {
    this.#result.replaceChildren();
    this.#finish();
  }

  async #measure<T>(
    setup: Setup,
    ask: (engine: Engine, setup: Setup) => Promise<T>,
    describe: (result: T, setup: Setup) => Words,
  ): Promise<void> {
    const engine = new Engine(this.#module, (progress) => this.#result.replaceChildren(progress));
    this.#under = { engine, wasPaused: this.#runner.isPaused };
    this.#runner.pause(true);
    this.#showBusy(true);
    delete this.#result.dataset.json;
    try {
      const result = await ask(engine, setup);
      const [headline, detail] = describe(result, setup);
      this.#result.replaceChildren(element("strong", {}, headline), detail);
      this.#result.dataset.json = JSON.stringify(result);
    } catch (error) {
      this.#result.replaceChildren((error as Error).message);
    }
    this.#finish();
  }

  #finish(): void {
    if (!this.#under) return;
    this.#under.engine.stop();
    this.#runner.pause(this.#under.wasPaused);
    this.#under = null;
    this.#showBusy(false);
  }

  #showBusy(isBusy: boolean): void {
    byId("capacity").hidden = byId("race").hidden = isBusy;
    byId("cancel").hidden = !isBusy;
    this.#runner.lock(isBusy);
  }
}

function describeCapacity({ monsters, high, isAtLimit }: Capacity, { name }: Setup): Words {
  const edge = isAtLimit ? "That is the page's limit." : `${grouped(high)} do not.`;
  return [
    `${counted(monsters, "monster")} at 60 Hz`,
    `In ${name} on one thread, 99 ticks in 100 fit 16.7 ms, with nothing drawn. ${edge}`,
  ];
}

function describeRace({ speedup, simdMs, scalarMs, monsters }: Race): Words {
  const [ratio, low, high] = [speedup.ratio, speedup.low, speedup.high].map((it) => it.toFixed(2));
  return [
    `SIMD is ${ratio} times as fast`,
    `The 95% interval is ${low} to ${high}. A tick of ${counted(monsters, "monster")} takes ${simdMs.toFixed(2)} ms against ${scalarMs.toFixed(2)} ms, and both end in the same state.`,
  ];
}
