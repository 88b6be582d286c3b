/** The picture of the world, and what the user does to look at it. */

import { address } from "../address";
import { byId, element } from "../dom";
import type { About, Catalogue, Frame, FrameRequest, Ground, Overlay, Point } from "../protocol";
import { OVERLAYS } from "../protocol";
import { Bodies } from "./bodies";
import { Camera } from "./camera";
import { Floor } from "./floor";
import { watchGestures } from "./gestures";
import { Readouts } from "./readouts";
import { Steering } from "./steering";

/** Pixels a tile: a large level opens at the first, and a user who walks is shown at the second. */
const OPENING_SCALE = 7;
const WALKING_SCALE = 24;
/** A tap chooses a monster within this many pixels, or within its tile. */
const TAP_REACH = 22;
/** Pixels beyond the view whose monsters are fetched too, so that a pan finds them there. */
const MARGIN = 100;

export class Stage {
  /** Whether the user has changed anything since the last request. */
  isStale = false;
  readonly #surface = byId("picture");
  readonly #camera = new Camera();
  readonly #floor = new Floor(byId("floor"));
  readonly #bodies = new Bodies(byId("bodies"), () => this.#redraw());
  readonly #steering = new Steering(byId("stick"));
  readonly #switches = new Map(OVERLAYS.map((overlay) => [overlay, this.#addSwitch(overlay)]));
  readonly #readouts: Readouts;
  #frame: Frame | null = null;
  #choose: FrameRequest["choose"];
  #drawing = 0;

  constructor(catalogue: Catalogue) {
    this.#readouts = new Readouts(catalogue);
    watchGestures(this.#surface, {
      move: (from, to, zoom) => this.#move(from, to, zoom),
      tap: (at) => {
        const reach = Math.max(TAP_REACH / this.#camera.scale, 0.6);
        [this.#choose, this.isStale] = [[...this.#camera.toTile(at), reach], true];
      },
    });
    byId("zoom-in").onclick = (): void => this.#zoom(1.6);
    byId("zoom-out").onclick = (): void => this.#zoom(1 / 1.6);
    byId("fit").onclick = (): void => {
      this.#camera.fit();
      this.#zoom(1);
    };
    new ResizeObserver(() => this.#aim()).observe(this.#surface);
  }

  /** Shows a new world, with these overlays unless the address names others. */
  reset(about: About, ground: Ground, overlays: readonly Overlay[]): void {
    const shown: readonly string[] = address.get("show")?.split(",") ?? overlays;
    for (const [overlay, box] of this.#switches) box.checked = shown.includes(overlay);
    this.#frame = null;
    [this.#camera.level, this.#camera.bounds] = [about.size, about.bounds];
    this.#floor.reset(ground);
    this.#readouts.reset(about);
    this.#aim();
  }

  request(pace: FrameRequest["pace"]): FrameRequest {
    const [camera, choose] = [this.#camera, this.#choose];
    [this.#choose, this.isStale] = [undefined, false];
    const view = {
      min: camera.toTile([-MARGIN, -MARGIN]),
      max: camera.toTile([camera.screen[0] + MARGIN, camera.screen[1] + MARGIN]),
      scale: camera.scale,
      overlays: this.#overlays(),
    };
    return { view, walk: this.#steering.way, pace, choose };
  }

  show(frame: Frame): void {
    if (frame.you && this.#steering.way.some(Boolean)) {
      if (this.#camera.scale <= OPENING_SCALE) this.#camera.scale = WALKING_SCALE;
      this.#camera.follow(frame.you);
    }
    if (frame.ground) this.#floor.update(frame.ground);
    this.#frame = frame;
    this.#readouts.show(frame);
    this.#redraw();
  }

  #addSwitch(overlay: Overlay): HTMLInputElement {
    const box = element("input", { type: "checkbox" });
    box.onchange = (): void => {
      address.set({ show: this.#overlays().join() });
      this.isStale = true;
    };
    byId("overlays").append(element("label", {}, box, overlay));
    return box;
  }

  #overlays(): Overlay[] {
    return OVERLAYS.filter((overlay) => this.#switches.get(overlay)?.checked);
  }

  #aim(): void {
    const camera = this.#camera;
    camera.screen = [this.#surface.clientWidth || 1, this.#surface.clientHeight || 1];
    if (!camera.restore(address.get("view") ?? "")) camera.fit(OPENING_SCALE);
    this.isStale = true;
    this.#redraw();
  }

  #zoom(factor: number): void {
    const middle = this.#camera.toPixel(this.#camera.centre);
    this.#move(middle, middle, factor);
  }

  #move(from: Point, to: Point, zoom: number): void {
    this.#camera.move(from, to, zoom);
    address.set({ view: this.#camera.toString() });
    this.isStale = true;
    this.#redraw();
  }

  /** The last frame is drawn again from wherever the camera is, so a slow tick never slows a pan. */
  #redraw(): void {
    this.#drawing ||= requestAnimationFrame(() => {
      this.#drawing = 0;
      if (!this.#frame) return;
      this.#floor.draw(this.#frame.shapes, this.#camera);
      this.#bodies.draw(this.#frame.bodies, this.#camera);
    });
  }
}
