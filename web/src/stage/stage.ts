/** The picture of the world, and what the user does to look at it. */

import { byId, element } from "../dom";
import { type Catalogue, type Frame, type FrameRequest, OVERLAYS, type Point } from "../protocol";
import { overlaysOf, pageOf } from "../state/choices";
import type { State, Store } from "../state/store";
import { Bodies } from "./bodies";
import { Camera, clamp } from "./camera";
import { Card } from "./card";
import { Floor } from "./floor";
import { watchGestures } from "./gestures";
import { Readouts } from "./readouts";
import { isForText, isPan, isSpokenFor, Steering, WAYS } from "./steering";
import { Tools } from "./tools";

/** Pixels a tile: a large level opens at the first, and a user who walks is shown at the second. */
const OPENING_SCALE = 7;
const WALKING_SCALE = 24;
/** A tap chooses a monster within this many pixels, or within its tile. */
const TAP_REACH = 22;
/** Pixels beyond the view whose monsters are fetched too, so that a pan finds them there. */
const MARGIN = 100;
/** One press of a key or a button pans by this many pixels, or zooms by this factor. */
const [PAN, ZOOM] = [60, 1.6];

export class Stage {
  /** Whether the user has changed anything since the last request. */
  isStale = false;
  readonly #store: Store;
  readonly #surface = byId("picture");
  readonly #camera = new Camera();
  readonly #floor = new Floor(byId("floor"));
  readonly #bodies = new Bodies(byId("bodies"), () => this.#redraw());
  readonly #steering = new Steering(byId("stick"));
  readonly #readouts: Readouts;
  readonly #card: Card;
  readonly #tools: Tools;
  #frame: Frame | null = null;
  /** The page whose world is shown. */
  #page = "";
  /** Whether the view is where a walk took it, and not where the user put it. */
  #hasFollowed = false;
  #choice: FrameRequest["choose"];
  #drawing = 0;

  constructor(store: Store, catalogue: Catalogue) {
    [this.#store, this.#readouts, this.#card] = [
      store,
      new Readouts(catalogue),
      new Card(catalogue),
    ];
    this.#tools = new Tools(store, {
      look: (at) => this.#choose([...at, Math.max(TAP_REACH / this.#camera.scale, 0.6)]),
      changed: (cursor) => {
        if (cursor) this.#follow(cursor);
        this.isStale = true;
      },
    });
    const tile = (pixel: Point): Point => this.#camera.toTile(pixel);
    watchGestures(this.#surface, {
      move: (from, to, zoom) => this.#move(from, to, zoom),
      tap: (at) => this.#tools.tap(tile(at)),
      stroke: (from, to) => this.#tools.stroke(tile(from), tile(to)),
    });
    addEventListener("keydown", (event) => isSpokenFor(event) || this.#press(event));
    byId("close-card").onclick = (): void => this.#choose("none");
    byId("zoom-in").onclick = (): void => this.#zoom(ZOOM);
    byId("zoom-out").onclick = (): void => this.#zoom(1 / ZOOM);
    byId("fit").onclick = (): void => {
      this.#camera.fit();
      this.#zoom(1);
    };
    new ResizeObserver(() => this.#aim()).observe(this.#surface);
    this.#followOverlays();
  }

  /** Shows a new world, or none. */
  reset({ running, choices }: State): void {
    const isSameScene = choices.part === "learn" && this.#page === pageOf(choices);
    this.#choice = isSameScene ? this.#frame?.chosen?.number : undefined;
    if (this.#choice === undefined) this.#card.show(undefined);
    // A new world's player is not where the last one walked to.
    if (this.#hasFollowed && this.#page === pageOf(choices)) this.#store.look({ view: null });
    [this.#frame, this.#page, this.#hasFollowed] = [null, running ? pageOf(choices) : "", false];
    byId("stage").classList.toggle("empty", !running);
    byId("hash").textContent = "";
    this.#floor.reset(running?.ground ?? null, running?.about.terrains ?? []);
    this.#tools.reset(running?.about ?? null);
    if (!running) return;
    [this.#camera.level, this.#camera.bounds] = [running.about.size, running.about.bounds];
    this.#readouts.reset(running.about);
    this.#aim();
  }

  request(pace: FrameRequest["pace"]): FrameRequest {
    const [camera, choose] = [this.#camera, this.#choice];
    [this.#choice, this.isStale] = [undefined, false];
    const margin = choose === "next" ? 0 : MARGIN;
    const view = {
      min: camera.toTile([-margin, -margin]),
      max: camera.toTile([camera.screen[0] + margin, camera.screen[1] + margin]),
      scale: camera.scale,
      overlays: [...overlaysOf(this.#store.state.choices)],
    };
    // Where there are tools, the keys move their cursor and no player.
    const walk: Point = this.#tools.areShown ? [0, 0] : this.#steering.way;
    return { view, walk, acts: this.#tools.takeActs(), pace, choose };
  }

  show(frame: Frame): void {
    if (frame.you && frame.times.length > 0 && this.#steering.way.some(Boolean))
      this.#follow(frame.you, WALKING_SCALE);
    this.#floor.update(frame.ground);
    this.#frame = frame;
    this.#readouts.show(frame);
    this.#card.show(frame.chosen?.reasons);
    this.#redraw();
  }

  #followOverlays(): void {
    const boxes = OVERLAYS.map((overlay) => element("input", { type: "checkbox", value: overlay }));
    byId("overlays").append(...boxes.map((box) => element("label", {}, box, box.value)));
    byId("overlays").onchange = (): void =>
      this.#store.look({ show: OVERLAYS.filter((_, at) => boxes[at]?.checked) });
    this.#store.watch(
      ({ choices }) => [overlaysOf(choices).join()],
      ({ choices }) => {
        for (const box of boxes) box.checked = overlaysOf(choices).some((it) => it === box.value);
        this.isStale = true;
      },
    );
  }

  #press(event: KeyboardEvent): void {
    const [way, [x, y]] = [WAYS[event.code], this.#camera.middle];
    if (way && isPan(event)) {
      event.preventDefault();
      this.#move([x + PAN * way[0], y + PAN * way[1]], [x, y], 1);
    } else if (isForText(event)) {
      // The browser scrolls whatever has the focus once this handler returns.
      if (!byId("text").contains(event.target as Node)) byId("text").focus();
    } else if (event.key === "+" || event.key === "=") this.#zoom(ZOOM);
    else if (event.key === "-") this.#zoom(1 / ZOOM);
    else if (event.code === "KeyN") this.#choose("next");
    else if (event.key === "Escape") this.#choose("none");
    else this.#tools.press(event);
  }

  #choose(choice: FrameRequest["choose"]): void {
    [this.#choice, this.isStale] = [choice, true];
  }

  #follow(point: Point, closeScale = this.#camera.scale): void {
    const [camera, before] = [this.#camera, this.#camera.toString()];
    if (camera.scale <= OPENING_SCALE) camera.scale = closeScale;
    camera.follow(point);
    if (camera.toString() === before) return;
    this.#hasFollowed = true;
    this.#store.look({ view: camera.toString() });
  }

  #aim(): void {
    const [camera, { part, look }] = [this.#camera, this.#store.state.choices];
    camera.screen = [this.#surface.clientWidth || 1, this.#surface.clientHeight || 1];
    if (look.view) camera.restore(look.view);
    else camera.fit(part === "learn" ? 0 : OPENING_SCALE);
    this.isStale = true;
    this.#redraw();
  }

  #zoom(factor: number): void {
    this.#move(this.#camera.middle, this.#camera.middle, factor);
  }

  #move(from: Point, to: Point, zoom: number): void {
    if (!this.#store.state.running) return;
    this.#camera.move(from, to, zoom);
    this.#store.look({ view: this.#camera.toString() });
    [this.isStale, this.#hasFollowed] = [true, false];
    this.#redraw();
  }

  /** The last frame is drawn again from wherever the camera is, so a slow tick never slows a pan. */
  #redraw(): void {
    this.#drawing ||= requestAnimationFrame(() => {
      const [frame, camera] = [this.#frame, this.#camera];
      this.#drawing = 0;
      if (!frame) return;
      this.#floor.draw([...frame.shapes, ...this.#tools.shapes], camera);
      this.#bodies.draw(frame.bodies, camera);
      if (!frame.chosen) return;
      const { at, target } = frame.chosen;
      const others = [frame.you, target].flatMap((it) => (it ? [camera.toPixel(it)] : []));
      const gap = clamp(0.7 * camera.scale, 12, 40);
      this.#card.keepClearOf([camera.toPixel(at), ...others], gap, camera.screen);
    });
  }
}
