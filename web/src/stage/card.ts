/** The card that says why the chosen monster does what it does. */

import { byId, element, swatch } from "../dom";
import { css } from "../format";
import type { Catalogue, Point, Reasons } from "../protocol";
import { clamp } from "./camera";

/** Pixels between the card and the picture's edge. */
const INSET = 6;
/** The card moves once its monster is further off than this many pixels. */
const FURTHEST = 260;

export class Card {
  readonly #card = byId("card");
  readonly #colours: Map<string, string>;
  #corner: Point | null = null;

  constructor({ states }: Catalogue) {
    this.#colours = new Map(states.map(([name, colour]) => [name, css(colour)]));
  }

  show(reasons: Reasons | undefined): void {
    this.#card.hidden = !reasons;
    if (!reasons) {
      this.#corner = null;
      return;
    }
    const { name, state, motive, facts } = reasons;
    const badge = element("span", {}, swatch(this.#colours.get(state) ?? ""), state);
    const rows = facts.flatMap(([key, value]) => [
      element("dt", {}, key),
      element("dd", {}, value),
    ]);
    byId("reasons").replaceChildren(
      element("h3", {}, name, badge),
      element("p", {}, motive),
      element("dl", {}, ...rows),
    );
  }

  /**
   * Keeps the card `gap` pixels clear of the first spot, which is its monster, and of as many of
   * the others as it can. It moves only when it must, so that it can be read and closed.
   */
  keepClearOf(spots: [Point, ...Point[]], gap: number, screen: Point): void {
    const { offsetWidth: width, offsetHeight: height } = this.#card;
    const [[x, y], room] = [spots[0], 4 * gap];
    const distance = ([left, top]: Point, [x, y]: Point): number =>
      Math.max(left - x, x - left - width, top - y, y - top - height);
    const cost = (corner: Point): number =>
      spots.reduce((sum, spot, at) => sum + (distance(corner, spot) < gap ? 0.25 ** at : 0), 0) +
      (distance(corner, spots[0]) > FURTHEST ? 0.01 : 0);
    const lefts = [x + room, x - room - width, x - width / 2];
    const tops = [y - height / 2, y + room, y - room - height];
    const around = tops.flatMap((top) => lefts.map((left): Point => [left, top]));
    const corners = [...(this.#corner ? [this.#corner] : []), ...around].map(
      ([left, top]): Point => [
        clamp(left, INSET, screen[0] - width - INSET),
        clamp(top, INSET, screen[1] - height - INSET),
      ],
    );
    this.#corner = corners.reduce((best, corner) => (cost(corner) < cost(best) ? corner : best));
    this.#card.style.translate = this.#corner.map((it) => `${Math.round(it)}px`).join(" ");
  }
}
