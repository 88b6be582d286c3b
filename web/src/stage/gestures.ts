/** Turns the mouse, the wheel and fingers into pans, zooms, taps and strokes. */

import type { Point } from "../protocol";

interface Listener {
  move(from: Point, to: Point, zoom: number): void;
  tap(at: Point): void;
  /** Is offered each step of a drag by one pointer, which pans unless this takes it. */
  stroke(from: Point, to: Point): boolean;
}

/** A press that travels fewer pixels than this is a tap. */
const TAP_TRAVEL = 8;

export function watchGestures(surface: HTMLElement, listener: Listener): void {
  const pointers = new Map<number, Point>();
  let travel = 0;
  /** Where the next step of a stroke starts. A pinch makes none, even with its last finger. */
  let pen: Point | null = null;
  const place = (event: MouseEvent): Point => {
    const box = surface.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };

  surface.onpointerdown = (event): void => {
    if (event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    travel = pointers.size === 0 ? 0 : TAP_TRAVEL;
    pen = pointers.size === 0 ? place(event) : null;
    pointers.set(event.pointerId, place(event));
  };
  surface.onpointermove = (event): void => {
    if (!pointers.has(event.pointerId)) return;
    const before = grip([...pointers.values()]);
    pointers.set(event.pointerId, place(event));
    const after = grip([...pointers.values()]);
    travel += distance(before.middle, after.middle);
    if (travel < TAP_TRAVEL) return;
    if (pen && listener.stroke(pen, after.middle)) pen = after.middle;
    else listener.move(before.middle, after.middle, after.span / before.span);
  };
  surface.onpointerup = (event): void => {
    if (pointers.delete(event.pointerId) && travel < TAP_TRAVEL) listener.tap(place(event));
  };
  surface.onpointercancel = (event): void => void pointers.delete(event.pointerId);
  surface.onwheel = (event): void => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
    listener.move(place(event), place(event), 2 ** (-pixels / 300));
  };
}

/** Where the first two pointers are, and how far apart. */
function grip([a = [0, 0], b = a]: Point[]): { middle: Point; span: number } {
  return { middle: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], span: Math.max(distance(a, b), 1) };
}

function distance(a: Point, b: Point): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}
