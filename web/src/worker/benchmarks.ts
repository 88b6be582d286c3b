/** The page's two measurements. Both time the whole tick, with nothing being drawn. */

import type { Session } from "../../generated/engine";
import { grouped } from "../format";
import type { About, Capacity, Race, Scene, Setup } from "../protocol";
import { MOST_MONSTERS, TICK_MS } from "../protocol";
import { open } from "./open";

type Tell = (progress: string) => void;

const FIRST_COUNT = 10_000;
const TIMED_TICKS = 100;
const REPEATS = 3;
/** The search ends when the count is known to within this share, or after so many trials. */
const PRECISION = 0.06;
const MOST_TRIALS = 10;

const TURNS = 75;
const TICKS_A_TURN = 4;

function time(session: Session, ticks: number): number[] {
  return Array.from({ length: ticks }, () => {
    const start = performance.now();
    session.step();
    return performance.now() - start;
  });
}

function quantile(values: number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.max(Math.ceil(share * sorted.length) - 1, 0)] ?? 0;
}

function warmedUp(setup: Setup): Session {
  const session = open(setup);
  time(session, (JSON.parse(session.about()) as About).warmup);
  return session;
}

/** The 99th-percentile tick, with each tick at its least over the repeats, as `stress` has it. */
function steadyTail(setup: Setup, monsters: number): number {
  const settings = setup.settings.filter(([key]) => key !== "crowd.monsters");
  const start = warmedUp({ ...setup, settings: [...settings, ["crowd.monsters", `${monsters}`]] });
  let steady: number[] = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    const session = start.fork(setup.simd);
    steady = time(session, TIMED_TICKS).map((ms, tick) => Math.min(ms, steady[tick] ?? ms));
    session.free();
  }
  start.free();
  return quantile(steady, 0.99);
}

/** The most monsters that hold 60 Hz. Each trial aims where a cost in proportion would fit. */
export function findCapacity(setup: Setup, tell: Tell): Capacity {
  let [fits, fails, count] = [0, Number.POSITIVE_INFINITY, FIRST_COUNT];
  for (let trial = 0; trial < MOST_TRIALS || fails === Number.POSITIVE_INFINITY; trial++) {
    tell(`Trying ${grouped(count)} monsters.${fits ? ` ${grouped(fits)} hold 60 Hz.` : ""}`);
    const share = steadyTail(setup, count) / TICK_MS;
    if (share <= 1) fits = count;
    else fails = count;
    if (fits === MOST_MONSTERS || fits * (1 + PRECISION) + 1 >= fails) break;
    const aim = count / Math.max(share, 1 / 8);
    const [least, most] = [fits * (1 + PRECISION), fails / (1 + PRECISION)];
    const next = least < most ? Math.min(Math.max(aim, least), most) : (fits + fails) / 2;
    count = Math.min(Math.ceil(Number(next.toPrecision(3))), MOST_MONSTERS);
  }
  const high = Math.min(fails, MOST_MONSTERS);
  return { monsters: fits, low: fits, high, isAtLimit: fits === MOST_MONSTERS };
}

/** Both paths take short turns on the same ticks, so the machine's noise falls on both alike. */
export function race(setup: Setup, tell: Tell): Race {
  tell("Warming up.");
  const start = warmedUp({ ...setup, simd: true });
  // The browser optimises code only once it has run for a while.
  const rehearsal = start.fork(false);
  time(rehearsal, TIMED_TICKS);
  rehearsal.free();
  const side = (simd: boolean) => ({ session: start.fork(simd), turns: [] as number[] });
  const [simd, scalar] = [side(true), side(false)];
  for (let turn = 0; turn < TURNS; turn++) {
    tell(`Turn ${turn + 1} of ${TURNS}.`);
    for (const { session, turns } of turn % 2 ? [simd, scalar] : [scalar, simd]) {
      turns.push(time(session, TICKS_A_TURN).reduce((sum, ms) => sum + ms) / TICKS_A_TURN);
    }
  }
  const hash = simd.session.hash();
  if (hash !== scalar.session.hash()) throw new Error("The two paths gave different states.");
  const simdMs = quantile(simd.turns, 0.5);
  if (simdMs * TICKS_A_TURN < 2)
    throw new Error("These ticks are too short to time. Add monsters.");
  return {
    monsters: (JSON.parse(start.scene()) as Scene).monsters,
    ticks: TURNS * TICKS_A_TURN,
    hash,
    simdMs,
    scalarMs: quantile(scalar.turns, 0.5),
    speedup: medianWithInterval(simd.turns.map((ms, turn) => (scalar.turns[turn] ?? ms) / ms)),
  };
}

/** The 95% interval is from the order of the values, and assumes nothing of their distribution. */
function medianWithInterval(values: number[]): Race["speedup"] {
  const margin = 0.98 / Math.sqrt(values.length);
  const at = (offset: number): number => quantile(values, 0.5 + offset);
  return { ratio: at(0), low: at(-margin), high: at(margin) };
}
