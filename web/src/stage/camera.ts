import type { About, Point } from "../protocol";

const MOST_SCALE = 160;

/** Which part of the level is shown. Lengths on the screen are in CSS pixels. */
export class Camera {
  centre: Point = [0, 0];
  /** Pixels a tile. */
  scale = 1;
  screen: Point = [1, 1];
  level: Point = [1, 1];
  bounds: About["bounds"] = [this.centre, this.level];

  get middle(): Point {
    return [this.screen[0] / 2, this.screen[1] / 2];
  }

  /** The scale at which all of the floor is seen. */
  get wholeScale(): number {
    const [min, max] = this.bounds;
    const fit = Math.min(this.screen[0] / (max[0] - min[0]), this.screen[1] / (max[1] - min[1]));
    return Math.min(0.97 * fit, MOST_SCALE);
  }

  fit(leastScale = 0): void {
    const [min, max] = this.bounds;
    this.centre = [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2];
    this.scale = Math.max(this.wholeScale, leastScale);
  }

  toTile([x, y]: Point): Point {
    const [dx, dy] = [x - this.screen[0] / 2, y - this.screen[1] / 2];
    return [this.centre[0] + dx / this.scale, this.centre[1] + dy / this.scale];
  }

  toPixel([x, y]: Point): Point {
    const [dx, dy] = [x - this.centre[0], y - this.centre[1]];
    return [this.screen[0] / 2 + dx * this.scale, this.screen[1] / 2 + dy * this.scale];
  }

  /** Zooms, and brings the tile that was under one pixel under another. */
  move(from: Point, to: Point, zoom: number): void {
    const held = this.toTile(from);
    this.scale = clamp(this.scale * zoom, this.wholeScale / 2, MOST_SCALE);
    const now = this.toTile(to);
    const along = (axis: 0 | 1): number =>
      clamp(this.centre[axis] + held[axis] - now[axis], 0, this.level[axis]);
    this.centre = [along(0), along(1)];
  }

  /** Keeps a point in the middle half of the view, along each axis where the level does not fit. */
  follow(point: Point): void {
    for (const axis of [0, 1] as const) {
      const span = this.screen[axis] / this.scale;
      if (span >= this.level[axis]) continue;
      this.centre[axis] = clamp(this.centre[axis], point[axis] - span / 4, point[axis] + span / 4);
    }
  }

  /** The centre and the width in tiles, which mean the same on another screen. */
  toString(): string {
    return [...this.centre, this.screen[0] / this.scale].map((it) => it.toFixed(1)).join(",");
  }

  /** Takes up what `toString` gave. */
  restore(text: string): void {
    const [x = 0, y = 0, width = 1] = text.split(",").map(Number);
    [this.centre, this.scale] = [[x, y], this.screen[0] / width];
    this.move(this.middle, this.middle, 1);
  }
}

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}
