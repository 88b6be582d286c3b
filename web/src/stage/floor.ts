/** Draws what lies under the bodies: the level, and the overlays. */

import { context2d, element, fitPixels } from "../dom";
import { css } from "../format";
import type { Ground, Rect, Shape, Terrain } from "../protocol";
import type { Camera } from "./camera";

/** Pixels of the screen to a tile, below which the patterns of terrains would be a blur. */
const LEAST_PATTERNED = 14;

export class Floor {
  readonly #context: CanvasRenderingContext2D;
  /** The whole level as it was set up, and the tiles that were last in view. */
  readonly #pictures = { level: new Picture(), inView: new Picture() };
  /** The terrains that have a pattern, by colour. */
  #patterned = new Map<number, Terrain>();
  #inView: Ground | null = null;

  constructor(canvas: HTMLCanvasElement) {
    this.#context = context2d(canvas);
  }

  reset(ground: Ground | null, terrains: Terrain[]): void {
    const patterned = terrains.filter(({ marks }) => marks.length > 0);
    this.#patterned = new Map(patterned.map((it) => [packed(it.colour, 0), it]));
    this.#pictures.level.paint(ground);
    this.update(null);
  }

  update(ground: Ground | null): void {
    this.#inView = ground;
    this.#pictures.inView.paint(ground);
  }

  draw(shapes: Shape[], camera: Camera): void {
    const context = this.#context;
    const ratio = fitPixels(context.canvas);
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    context.clearRect(0, 0, ...camera.screen);
    context.globalAlpha = 1;
    context.imageSmoothingEnabled = camera.scale * ratio < 2;
    for (const picture of Object.values(this.#pictures)) picture.draw(context, camera);
    if (this.#inView && camera.scale * ratio >= LEAST_PATTERNED)
      this.#drawPatterns(this.#inView, camera);
    context.font = `600 ${camera.scale < 20 ? 10 : 13}px system-ui, sans-serif`;
    context.textAlign = "center";
    context.lineJoin = "round";
    for (const shape of shapes) drawShape(context, shape, camera);
  }

  #drawPatterns({ rect: [left, top, width], pixels }: Ground, camera: Camera): void {
    const [context, { scale }] = [this.#context, camera];
    let last: Terrain | undefined;
    for (let tile = 0; 4 * tile < pixels.length; tile++) {
      const terrain = this.#patterned.get(packed(pixels, 4 * tile));
      if (!terrain) continue;
      if (terrain !== last) context.fillStyle = css(terrain.ink);
      last = terrain;
      const [x, y] = camera.toPixel([left + (tile % width), top + Math.floor(tile / width)]);
      for (const [dx, dy, across, down] of terrain.marks)
        context.fillRect(x + dx * scale, y + dy * scale, across * scale, down * scale);
    }
  }
}

/** The colour whose three bytes start here, as one number. */
function packed(bytes: ArrayLike<number>, at: number): number {
  return ((bytes[at] ?? 0) << 16) | ((bytes[at + 1] ?? 0) << 8) | (bytes[at + 2] ?? 0);
}

/** A rectangle of tiles. */
class Picture {
  readonly #context = context2d(element("canvas"));
  #rect: Rect | null = null;

  paint(ground: Ground | null): void {
    this.#rect = ground?.rect ?? null;
    if (!ground) return;
    const pixels = new Uint8ClampedArray(ground.pixels.buffer as ArrayBuffer);
    const image = new ImageData(pixels, Math.ceil(ground.rect[2] / ground.stride));
    const [{ canvas }, { width, height }] = [this.#context, image];
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    this.#context.putImageData(image, 0, 0);
  }

  draw(onto: CanvasRenderingContext2D, camera: Camera): void {
    if (!this.#rect) return;
    const [[left, top, width, height], { scale }] = [this.#rect, camera];
    onto.drawImage(
      this.#context.canvas,
      ...camera.toPixel([left, top]),
      width * scale,
      height * scale,
    );
  }
}

function drawShape(context: CanvasRenderingContext2D, shape: Shape, camera: Camera): void {
  context.fillStyle = context.strokeStyle = css(shape.colour);
  context.globalAlpha = shape.opacity;
  context.lineWidth = camera.scale < 20 ? 1 : 1.5;
  context.setLineDash(shape.figure === "dashes" ? [5, 5] : []);
  context.beginPath();
  switch (shape.figure) {
    case "label": {
      const [x, y] = camera.toPixel(shape.of[0]);
      const label = [shape.of[1], x, y - 0.6 * camera.scale - 3] as const;
      [context.strokeStyle, context.lineWidth] = ["#0e1015", 3];
      context.strokeText(...label);
      context.fillText(...label);
      return;
    }
    case "arrows":
      for (const [[x, y], [dx, dy]] of shape.of) {
        const at = (along: number, aside: number) =>
          camera.toPixel([x + dx * along - dy * aside, y + dy * along + dx * aside]);
        context.moveTo(...at(0.3, 0.55));
        context.lineTo(...at(1, 0));
        context.lineTo(...at(0.3, -0.55));
        context.moveTo(...at(1, 0));
        context.lineTo(...at(-1, 0));
      }
      break;
    case "disc":
    case "ring":
      context.arc(...camera.toPixel(shape.of[0]), shape.of[1] * camera.scale, 0, 2 * Math.PI);
      break;
    default:
      // From the far end, so that a route's dashes stand still as its monster walks.
      for (const point of shape.of.toReversed()) context.lineTo(...camera.toPixel(point));
  }
  if (shape.figure === "disc" || shape.figure === "polygon") context.fill();
  else context.stroke();
}
