/** The siege's tools, which paint terrains and command the squad, and the keyboard's cursor. */

import { byId, element, swatch } from "../dom";
import { css } from "../format";
import type { About, Act, Point, Shape } from "../protocol";
import type { State, Store } from "../state/store";
import { clamp } from "./camera";
import { WAYS } from "./steering";

/** The terrain that each brush lays. They paint over these only, so houses and graves stay. */
const BRUSHES: Record<string, string> = {
  Wall: "wall",
  Palisade: "palisade",
  Gate: "gate",
  Mud: "mud",
  Erase: "floor",
};
const OTHERS = {
  Move: "The guards run there, and ignore the horde on the way",
  Attack: "The guards go for that monster, or fight their way to that place",
  Hold: "The guards stop where they are, and strike what is in reach",
  Look: "Drag to pan, or choose a monster to see why it does what it does",
};
const NAMES = [...Object.keys(BRUSHES), ...Object.keys(OTHERS)];
/** Attack means a monster whose centre is within this many tiles, and otherwise the ground. */
const AIM = 0.6;

interface Listener {
  /** The user points at a place with no tool that changes the world. */
  look(at: Point): void;
  /** There is an act to send, or the cursor has moved here. */
  changed(cursor?: Point): void;
}

/** All places are in tiles. */
export class Tools {
  readonly #store: Store;
  readonly #listener: Listener;
  readonly #buttons = NAMES.map((name, at) => this.#button(name, at + 1));
  #acts: Act[] = [];
  #level: Point = [1, 1];
  /** The middle of a tile, once the keyboard has been used. */
  #cursor: Point | null = null;
  #isSpaceHeld = false;

  constructor(store: Store, listener: Listener) {
    [this.#store, this.#listener] = [store, listener];
    byId("tools").append(...this.#buttons);
    addEventListener("keyup", ({ code }) => {
      if (code === "Space") this.#isSpaceHeld = false;
    });
    addEventListener("blur", () => {
      this.#isSpaceHeld = false;
    });
    store.watch(
      (state) => [hasTools(state), state.tool],
      () => this.#show(),
    );
  }

  get areShown(): boolean {
    return hasTools(this.#store.state);
  }

  get shapes(): Shape[] {
    if (!this.#cursor) return [];
    return [{ figure: "ring", of: [this.#cursor, 0.7], colour: [255, 255, 255], opacity: 1 }];
  }

  /** Takes up a new world, or none. */
  reset(about: About | null): void {
    [this.#acts, this.#cursor, this.#level] = [[], null, about?.size ?? [1, 1]];
    for (const [at, name] of NAMES.entries()) {
      const terrain = about?.terrains.find((it) => it.name === BRUSHES[name]);
      if (terrain) this.#buttons[at]?.replaceChildren(swatch(css(terrain.colour)), name);
    }
  }

  takeActs(): Act[] {
    return this.#acts.splice(0);
  }

  tap(at: Point): void {
    if (this.stroke(at, at)) return;
    if (this.#tool === "Move") this.#act({ move: at });
    else if (this.#tool === "Attack") this.#act({ attack: [at, AIM] });
    else this.#listener.look(at);
  }

  /** Paints a line, if the tool is a brush. */
  stroke(from: Point, to: Point): boolean {
    const terrain = BRUSHES[this.#tool];
    if (terrain) this.#act({ paint: [terrain, Object.values(BRUSHES), tilesAlong(from, to)] });
    return terrain !== undefined;
  }

  press(event: KeyboardEvent): void {
    if (!this.areShown || !this.#store.state.running) return;
    const way = WAYS[event.code];
    const name = NAMES[Number(/^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1]) - 1];
    if (name) {
      this.#pick(name);
      byId("picture").focus();
    } else if (way) {
      const cursor = this.#moveCursor(way);
      if (this.#isSpaceHeld) this.stroke(cursor, cursor);
    } else if (["Space", "Enter"].includes(event.code) && event.target === byId("picture")) {
      event.preventDefault();
      this.#isSpaceHeld ||= event.code === "Space";
      if (!event.repeat) this.tap(this.#moveCursor([0, 0]));
    }
  }

  get #tool(): string {
    return this.areShown ? this.#store.state.tool : "Look";
  }

  #button(name: string, key: number): HTMLElement {
    const title = `${OTHERS[name as keyof typeof OTHERS] ?? name} (${key})`;
    return element("button", { type: "button", title, onclick: () => this.#pick(name) }, name);
  }

  /** Hold needs no place, so it acts at once. */
  #pick(tool: string): void {
    if (tool === "Hold") this.#act("hold");
    else this.#store.set({ tool });
  }

  #act(act: Act): void {
    this.#acts.push(act);
    this.#listener.changed();
  }

  /** The cursor starts in the middle of the level. */
  #moveCursor(way: Point): Point {
    const along = (axis: 0 | 1): number => {
      const side = this.#level[axis];
      return clamp((this.#cursor?.[axis] ?? (side >> 1) + 0.5) + way[axis], 0.5, side - 0.5);
    };
    this.#cursor = [along(0), along(1)];
    this.#listener.changed(this.#cursor);
    return this.#cursor;
  }

  #show(): void {
    byId("app").classList.toggle("has-tools", this.areShown);
    byId("picture").classList.toggle("armed", this.#tool !== "Look");
    byId("tools").hidden = !this.areShown;
    for (const [at, button] of this.#buttons.entries()) {
      if (NAMES[at] !== "Hold") button.ariaPressed = String(NAMES[at] === this.#tool);
    }
  }
}

function hasTools({ choices: { part, learn } }: State): boolean {
  return part === "learn" && learn.lesson.squad !== undefined;
}

/** Each tile shares a side with the next, so that a quick stroke leaves no gap in a wall. */
function tilesAlong(from: Point, to: Point): Point[] {
  let [x, y] = [Math.floor(from[0]), Math.floor(from[1])];
  const [dx, dy] = [Math.floor(to[0]) - x, Math.floor(to[1]) - y];
  const [across, down] = [Math.abs(dx), Math.abs(dy)];
  const tiles: Point[] = [[x, y]];
  for (let lead = across - down; tiles.length <= across + down; tiles.push([x, y])) {
    if (lead > 0) [x, lead] = [x + Math.sign(dx), lead - 2 * down];
    else [y, lead] = [y + Math.sign(dy), lead + 2 * across];
  }
  return tiles;
}
