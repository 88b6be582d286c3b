/** Runs a simulation by the clock, and makes the frames that the page asks for. */

import type { Session } from "../../generated/engine";
import type { About, Frame, FrameRequest, Ground, Rect, Scene, Setup, View } from "../protocol";
import { TICK_MS } from "../protocol";
import { open } from "./open";

/** Time beyond this many ticks is dropped, so that a slow device plays slowly and not in jumps. */
const MOST_OWED = 4;
/** A frame starts no further tick after this long. */
const SLICE_MS = 30;
const MOST_REFRESHED_TILES = 40_000;
/** Safari on a phone has no larger canvas. */
const MOST_PIXELS = 16_000_000;

export class Playback {
  readonly about: About;
  readonly #session: Session;
  #states: (number | null)[] = [];
  #owed = 0;
  #clock: number | null = null;

  constructor(setup: Setup) {
    this.#session = open(setup);
    const { monsters }: Scene = JSON.parse(this.#session.scene());
    this.about = { ...JSON.parse(this.#session.about()), monsters };
    this.#countStates();
  }

  frame(request: FrameRequest): Frame {
    const session = this.#session;
    session.look(JSON.stringify(request.view));
    this.#choose(request.choose);
    for (const act of request.acts) session.act(JSON.stringify(act));
    this.#earn(request.pace);
    const times = this.#run(request);
    const isBehind = this.#owed >= 1;
    return {
      ...(JSON.parse(session.scene()) as Scene),
      bodies: session.bodies(),
      ground: this.#groundIn(request.view),
      times,
      states: this.#states,
      hash: request.pace === "real-time" || isBehind ? null : session.hash(),
      isBehind,
    };
  }

  ground(rect: Rect): Ground {
    const [, , width, height] = rect;
    const stride = Math.ceil(Math.sqrt((width * height) / MOST_PIXELS));
    return { rect, stride, pixels: this.#session.ground(...rect, stride) };
  }

  #choose(which: FrameRequest["choose"]): void {
    if (which === "next") this.#session.choose_next();
    else if (which === "none") this.#session.choose_number(Number.NaN);
    else if (typeof which === "number") this.#session.choose_number(which);
    else if (which) this.#session.choose(...which);
  }

  #earn(pace: FrameRequest["pace"]): void {
    if (pace === "real-time") {
      const now = performance.now();
      // Starting half a tick in keeps a 60 Hz screen's jitter from doubling and skipping ticks.
      const owed = this.#clock === null ? 1.5 : this.#owed + (now - this.#clock) / TICK_MS;
      [this.#owed, this.#clock] = [Math.min(owed, MOST_OWED + 0.5), now];
    } else {
      [this.#owed, this.#clock] = [pace === "paused" ? 0 : pace - this.#session.tick(), null];
    }
  }

  #run({ walk }: FrameRequest): Float32Array[] {
    const times: Float32Array[] = [];
    const deadline = performance.now() + SLICE_MS;
    for (; this.#owed >= 1 && performance.now() < deadline; this.#owed--) {
      if (walk.some(Boolean)) this.#session.walk(...walk);
      this.#session.step();
      times.push(this.#session.times());
      this.#countStates();
    }
    return times;
  }

  #countStates(): void {
    const wasSeen = (state: number): boolean => typeof this.#states[state] === "number";
    const counts = [...this.#session.state_counts()];
    this.#states = counts.map((count, state) => (count > 0 || wasSeen(state) ? count : null));
  }

  #groundIn({ min, max }: View): Ground | null {
    const [left, top] = [Math.max(Math.floor(min[0]), 0), Math.max(Math.floor(min[1]), 0)];
    const width = Math.min(Math.ceil(max[0]), this.about.size[0]) - left;
    const height = Math.min(Math.ceil(max[1]), this.about.size[1]) - top;
    const isFew = width > 0 && height > 0 && width * height <= MOST_REFRESHED_TILES;
    return isFew ? this.ground([left, top, width, height]) : null;
  }
}
