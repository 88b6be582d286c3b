/** What passes between the page, its worker and the engine in `web/engine`. */

export type Point = [x: number, y: number];
export type Colour = [red: number, green: number, blue: number];
export type Rect = [left: number, top: number, width: number, height: number];

export const TICK_MS = 1000 / 60;
/** `web/engine/src/setup.rs` has the same figure. */
export const MOST_MONSTERS = 1_000_000;
export const OVERLAYS = [
  "cones",
  "rays",
  "crumbs",
  "feelers",
  "routes",
  "labels",
  "field",
] as const;
export type Overlay = (typeof OVERLAYS)[number];

export interface Catalogue {
  scenarios: [name: string, text: string][];
  states: [name: string, colour: Colour][];
  phases: string[];
}

export interface Setup {
  /** A built-in scenario or, with `text`, the name that errors call it by. */
  name: string;
  text?: string;
  settings: [key: string, value: string][];
  simd: boolean;
  files?: ReadonlyMap<string, Uint8Array>;
  /** The faction that the user commands. */
  squad?: string;
}

/** The paths of the files that a set-up read, and of those that it asked for in vain. */
export interface Reads {
  used: string[];
  missing: string[];
}

export interface Terrain {
  name: string;
  /** No two have the same. */
  colour: Colour;
  /** The pattern on each of its tiles, and that pattern's colour. */
  marks: Rect[];
  ink: Colour;
  isListed: boolean;
}

export interface About {
  monsters: number;
  size: Point;
  /** The corners of the part that has floor. */
  bounds: [min: Point, max: Point];
  /** By number, with null for a kind of which there are none. */
  kinds: (string | null)[];
  terrains: Terrain[];
  simd: string;
  warmup: number;
  ticks: number;
  notes: string[];
  warnings: string[];
}

export interface Ground {
  rect: Rect;
  /** A pixel stands for this many tiles along each axis. */
  stride: number;
  pixels: Uint8Array;
}

export interface View {
  min: Point;
  max: Point;
  scale: number;
  overlays: Overlay[];
}

/** What the user does to the world with a tool. */
export type Act =
  | { paint: [terrain: string, over: string[], tiles: Point[]] }
  | { move: Point }
  | { attack: [Point, reach: number] }
  | "hold";

export interface FrameRequest {
  view: View;
  walk: Point;
  acts: Act[];
  /** Follow the clock, run no further, or run to this tick as fast as possible. */
  pace: "real-time" | "paused" | number;
  /** The monster nearest to a point, the one of a number, or the next in view. */
  choose?: [...Point, reach: number] | number | "next" | "none";
}

export type Shape = { colour: Colour; opacity: number } & (
  | { figure: "polygon" | "line" | "dashes"; of: Point[] }
  | { figure: "arrows"; of: [centre: Point, toTip: Point][] }
  | { figure: "disc" | "ring"; of: [Point, radius: number] }
  | { figure: "label"; of: [Point, text: string] }
);

export interface Reasons {
  name: string;
  state: string;
  motive: string;
  facts: [name: string, value: string][];
}

export interface Scene {
  tick: number;
  monsters: number;
  players: number;
  you: Point | null;
  /** Whether the user has walked, painted or commanded in this world. */
  hasJoined: boolean;
  chosen: { number: number; at: Point; target: Point | null; reasons: Reasons } | null;
  shapes: Shape[];
}

export interface Frame extends Scene {
  bodies: Uint8Array;
  /** The tiles in view, if they are few enough for a door to be seen. */
  ground: Ground | null;
  /** For each tick since the last frame, the milliseconds of each phase and then of the rest. */
  times: Float32Array[];
  /** The monsters in each state, or null for a state that none has been in. */
  states: (number | null)[];
  /** Given only while the simulation stands still. */
  hash: string | null;
  isBehind: boolean;
}

export interface Capacity {
  monsters: number;
  /** The count lies between these, as far as the search narrowed it. */
  low: number;
  high: number;
  isAtLimit: boolean;
}

export interface Race {
  monsters: number;
  ticks: number;
  hash: string;
  simdMs: number;
  scalarMs: number;
  speedup: { ratio: number; low: number; high: number };
}

/** What the worker can be asked. */
export interface Calls {
  start(module: WebAssembly.Module): void;
  catalogue(): Catalogue;
  /** For each text, why it is no scenario, or null if it is one. */
  check(texts: { name: string; text: string }[]): (string | null)[];
  load(setup: Setup): { about: About; ground: Ground; used: string[] };
  frame(request: FrameRequest): Frame;
  capacity(setup: Setup): Capacity;
  race(setup: Setup): Race;
}

export type Reply = { result: unknown } | { error: string; reads?: Reads } | { progress: string };
