/** Which way the user wants to walk, from the keys or the stick on a touch screen. */

import { byId } from "../dom";
import type { Point } from "../protocol";

/** By position and not by letter, so these are ZQSD on an AZERTY keyboard. */
export const WAYS: Record<string, Point> = {
  KeyW: [0, -1],
  KeyA: [-1, 0],
  KeyS: [0, 1],
  KeyD: [1, 0],
  ArrowUp: [0, -1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, 1],
  ArrowRight: [1, 0],
};

/** Whether a key is the browser's, or belongs to the field that has the focus. */
export function isSpokenFor(event: KeyboardEvent): boolean {
  const target = event.target as Element;
  const fields = "textarea, select, input:not([type=checkbox], [type=range])";
  const isSliding = event.code.startsWith("Arrow") && target.matches("[type=range]");
  return event.ctrlKey || event.metaKey || event.altKey || isSliding || target.matches(fields);
}

/** Up and Down scroll the text, unless the user is busy with the stage. */
export function isForText(event: KeyboardEvent): boolean {
  const scrolls = ["ArrowUp", "ArrowDown", "PageUp", "PageDown"].includes(event.code);
  return scrolls && !(event.target as Element).closest("#stage");
}

export function isPan(event: KeyboardEvent): boolean {
  return event.shiftKey && event.code.startsWith("Arrow");
}

export class Steering {
  readonly #held = new Set<string>();
  readonly #stick: HTMLElement;
  #tilt: Point = [0, 0];

  constructor(stick: HTMLElement) {
    this.#stick = stick;
    addEventListener("keydown", (event) => {
      // With Command down, macOS reports no other key's release.
      if (event.metaKey) this.#letGo();
      if (isSpokenFor(event) || isForText(event) || isPan(event) || !(event.code in WAYS)) return;
      event.preventDefault();
      byId("picture").focus();
      this.#held.add(event.code);
    });
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    // A key that is released in another window is never reported to this one.
    addEventListener("blur", () => this.#letGo());
    stick.onpointerdown = (event): void => {
      stick.setPointerCapture(event.pointerId);
      this.#push(event);
    };
    stick.onpointermove = (event): void => {
      if (stick.hasPointerCapture(event.pointerId)) this.#push(event);
    };
    stick.onlostpointercapture = (): void => this.#tiltTo([0, 0]);
  }

  get way(): Point {
    const ways = [...this.#held].map((code): Point => WAYS[code] ?? [0, 0]);
    return ways.reduce<Point>((sum, [x, y]) => [sum[0] + x, sum[1] + y], this.#tilt);
  }

  #push(event: PointerEvent): void {
    const { left, top, width } = this.#stick.getBoundingClientRect();
    const [x, y] = [event.clientX - left - width / 2, event.clientY - top - width / 2];
    const full = Math.max(Math.hypot(x, y), width / 4);
    this.#tiltTo([x / full, y / full]);
  }

  #tiltTo(tilt: Point): void {
    this.#tilt = tilt;
    this.#stick.style.setProperty("--tilt", tilt.map((share) => `${50 * share}%`).join(" "));
  }

  #letGo(): void {
    this.#held.clear();
    this.#tiltTo([0, 0]);
  }
}
