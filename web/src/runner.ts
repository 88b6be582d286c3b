/** Keeps one simulation going in a worker, and its frames flowing to the stage and the chart. */

import { address } from "./address";
import { Chart } from "./chart";
import { byId } from "./dom";
import { Engine } from "./engine";
import type { About, Catalogue, Frame, Overlay, Setup } from "./protocol";
import { Stage } from "./stage/stage";
import { isSpokenFor } from "./stage/steering";

export interface Show {
  setup: Setup;
  overlays: readonly Overlay[];
  /** Whether it starts again at its scenario's last tick, unless the user has joined in. */
  loops?: boolean;
  onStart?(about: About, frame: Frame): void;
  onError?(): void;
  /** Where its errors are written. */
  errors: HTMLElement;
}

export class Runner {
  readonly #module: WebAssembly.Module;
  readonly #stage: Stage;
  readonly #chart: Chart;
  readonly #transport = byId<HTMLFieldSetElement>("transport");
  #running: Engine | null = null;
  #loading: Engine | null = null;
  #show: Show | null = null;
  #isPaused = false;
  #tick = 0;
  /** The tick that a paused simulation is to reach. */
  #goal = 0;

  constructor(module: WebAssembly.Module, catalogue: Catalogue) {
    this.#module = module;
    this.#stage = new Stage(catalogue);
    this.#chart = new Chart(catalogue.phases);
    byId("pause").onclick = (): void => this.pause(!this.#isPaused);
    byId("step").onclick = (): void => this.#step();
    byId("restart").onclick = (): void => this.#restart();
    addEventListener("keydown", (event) => {
      if (isSpokenFor(event) || this.#transport.disabled) return;
      if (event.code === "Period") this.#step();
      if (event.code === "KeyP" && !event.repeat) this.pause(!this.#isPaused);
    });
  }

  get isPaused(): boolean {
    return this.#isPaused;
  }

  pause(isPaused: boolean): void {
    address.set({ ticks: null });
    this.#hold(isPaused, 0);
  }

  /** While it is locked, the user cannot set it going. */
  lock(isLocked: boolean): void {
    this.#transport.disabled = isLocked;
  }

  /** Replaces the simulation. If the new one is refused, the old one goes on. */
  async start(show: Show): Promise<void> {
    const engine = new Engine(this.#module);
    this.#loading?.stop();
    [this.#loading, this.#show] = [engine, show];
    byId("loading").hidden = false;
    try {
      const goal = goalInAddress();
      const { about, ground } = await engine.call("load", show.setup);
      this.#running?.stop();
      [this.#running, this.#loading, this.#tick] = [engine, null, 0];
      byId("loading").hidden = true;
      show.errors.textContent = "";
      this.#hold(goal !== null, goal ?? 0);
      this.#stage.reset(about, ground, show.overlays);
      this.#chart.reset();
      await this.#play(engine, show, about);
    } catch (error) {
      engine.stop();
      this.refuse(show.errors, error as Error);
      show.onError?.();
    }
  }

  /** Shows an error, and drops a simulation that is being set up and would clear it. */
  refuse(errors: HTMLElement, error: Error): void {
    this.#loading?.stop();
    byId("loading").hidden = true;
    errors.textContent = error.message;
  }

  async #play(engine: Engine, show: Show, about: About): Promise<void> {
    for (let isFirst = true; this.#running === engine; isFirst = false) {
      const pace = this.#isPaused ? this.#goal || "paused" : "real-time";
      const frame = await engine.call("frame", this.#stage.request(pace));
      this.#tick = frame.tick;
      this.#stage.show(frame);
      this.#chart.add(frame.times);
      if (isFirst) show.onStart?.(about, frame);
      const isOver = show.loops && frame.tick >= about.ticks && !frame.you && !this.#isPaused;
      if (isOver && this.#show === show) this.#restart();
      await this.#nextTurn(engine, frame);
    }
  }

  /** Waits for the screen if the worker keeps up, and for the user if nothing moves. */
  async #nextTurn(engine: Engine, frame: Frame): Promise<void> {
    if (frame.isBehind && (this.#isPaused || !document.hidden)) return;
    do await new Promise(requestAnimationFrame);
    while (this.#running === engine && this.#isPaused && !this.#stage.isStale);
  }

  #hold(isPaused: boolean, goal: number): void {
    [this.#isPaused, this.#goal, this.#stage.isStale] = [isPaused, goal, true];
    byId("pause").textContent = isPaused ? "Play" : "Pause";
  }

  #step(): void {
    address.set({ ticks: null });
    this.#hold(true, this.#tick + 1);
  }

  #restart(): void {
    if (this.#show) void this.start({ ...this.#show });
  }
}

function goalInAddress(): number | null {
  const text = address.get("ticks");
  if (text === null || /^\d{1,9}$/.test(text)) return text === null ? null : Number(text);
  throw new Error(
    `ticks=${text} in the address: write a whole number under a billion, such as 300`,
  );
}
