/** Draws what lies under the bodies: the level, and the overlays. */

import { context2d, element, fitPixels } from "../dom";
import { css } from "../format";
import type { Ground, Shape } from "../protocol";
import type { Camera } from "./camera";

export class Floor {
  readonly #context: CanvasRenderingContext2D;
  /** The whole level, a pixel a tile. */
  readonly #level = context2d(element("canvas"));

  constructor(canvas: HTMLCanvasElement) {
    this.#context = context2d(canvas);
  }

  reset(ground: Ground): void {
    Object.assign(this.#level.canvas, { width: ground.rect[2], height: ground.rect[3] });
    this.update(ground);
  }

  update({ rect: [left, top, width], pixels }: Ground): void {
    const image = new ImageData(new Uint8ClampedArray(pixels.buffer as ArrayBuffer), width);
    this.#level.putImageData(image, left, top);
  }

  draw(shapes: Shape[], camera: Camera): void {
    const context = this.#context;
    const ratio = fitPixels(context.canvas);
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    context.clearRect(0, 0, ...camera.screen);
    context.globalAlpha = 1;
    context.imageSmoothingEnabled = camera.scale * ratio < 2;
    const [width, height] = camera.level;
    const corner = camera.toPixel([0, 0]);
    context.drawImage(this.#level.canvas, ...corner, width * camera.scale, height * camera.scale);
    context.font = `600 ${camera.scale < 20 ? 10 : 13}px system-ui, sans-serif`;
    context.textAlign = "center";
    context.lineJoin = "round";
    for (const shape of shapes) drawShape(context, shape, camera);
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
