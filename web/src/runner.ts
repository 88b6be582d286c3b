/** Plays the running world, and keeps its frames flowing to the stage and the chart. */

import { Chart } from "./chart";
import { byId } from "./dom";
import type { Catalogue, Frame, FrameRequest } from "./protocol";
import { Stage } from "./stage/stage";
import { isSpokenFor } from "./stage/steering";
import type { Running, State, Store } from "./state/store";

export class Runner {
  readonly #store: Store;
  readonly #stage: Stage;
  readonly #chart: Chart;
  #tick = 0;
  /** The tick that Step has asked for. */
  #stepsTo = 0;

  constructor(store: Store, catalogue: Catalogue) {
    this.#store = store;
    this.#stage = new Stage(store, catalogue);
    this.#chart = new Chart(catalogue.phases);
    byId("pause").onclick = (): void => this.#pause(!store.state.isPaused);
    byId("step").onclick = (): void => this.#step();
    byId("restart").onclick = (): void => void store.ask();
    addEventListener("keydown", (event) => {
      if (isSpokenFor(event) || store.state.isMeasuring) return;
      if (event.code === "Period") this.#step();
      if (event.code === "KeyP" && !event.repeat) this.#pause(!store.state.isPaused);
    });
    store.watch(
      ({ running }) => [running],
      (state) => this.#start(state),
    );
    store.watch(
      ({ isPaused, isMeasuring, asked }) => [isPaused, isMeasuring, asked === null],
      ({ isPaused, isMeasuring, asked }) => {
        byId("pause").textContent = isPaused || isMeasuring ? "Play" : "Pause";
        byId<HTMLFieldSetElement>("transport").disabled = isMeasuring;
        byId("loading").hidden = asked === null;
        this.#stage.isStale = true;
      },
    );
  }

  #start(state: State): void {
    [this.#tick, this.#stepsTo] = [0, 0];
    this.#stage.reset(state);
    this.#chart.reset();
    if (state.running) this.#play(state.running).catch((error) => this.#store.crash(error));
  }

  async #play(running: Running): Promise<void> {
    while (this.#store.state.running === running) {
      const frame = await running.engine.call("frame", this.#stage.request(this.#pace()));
      this.#tick = frame.tick;
      this.#stage.show(frame);
      this.#chart.add(frame.times);
      const { choices, asked, isPaused } = this.#store.state;
      // A scene starts again at its end, unless the user has joined in.
      const isOver = choices.part === "learn" && frame.tick >= running.about.ticks;
      if (isOver && !frame.hasJoined && !isPaused && !asked) void this.#store.ask();
      await this.#nextTurn(running, frame);
    }
  }

  #pace(): FrameRequest["pace"] {
    const { isPaused, isMeasuring, choices } = this.#store.state;
    if (isMeasuring) return "paused";
    return isPaused ? (choices.look.ticks ?? this.#stepsTo) : "real-time";
  }

  /** Waits for the screen if the worker keeps up, and for the user if nothing moves. */
  async #nextTurn(running: Running, frame: Frame): Promise<void> {
    const isStill = (): boolean => this.#pace() !== "real-time";
    if (frame.isBehind && (isStill() || !document.hidden)) return;
    do await new Promise(requestAnimationFrame);
    while (this.#store.state.running === running && isStill() && !this.#stage.isStale);
  }

  #pause(isPaused: boolean): void {
    this.#store.look({ ticks: null });
    this.#store.set({ isPaused });
  }

  #step(): void {
    this.#pause(true);
    [this.#stepsTo, this.#stage.isStale] = [Math.max(this.#tick, this.#stepsTo) + 1, true];
  }
}
