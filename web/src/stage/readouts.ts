/** The words round the picture: the status line, the legend, and a monster's reasons. */

import { byId, element, setText, swatch } from "../dom";
import { counted, css, grouped } from "../format";
import type { About, Catalogue, Frame, Reasons } from "../protocol";
import { clipPath } from "./shapes";

export class Readouts {
  readonly #colours: Map<string, string>;
  readonly #states: { item: HTMLElement; count: HTMLElement }[];

  constructor({ states }: Catalogue) {
    this.#colours = new Map(states.map(([name, colour]) => [name, css(colour)]));
    this.#states = states.map(([name, colour]) => {
      const count = element("b");
      const item = element("li", { hidden: true }, swatch(css(colour)), name, count);
      item.dataset.state = name;
      return { item, count };
    });
    byId("states").append(...this.#states.map(({ item }) => item));
  }

  reset({ kinds, tiles }: About): void {
    const items = kinds.flatMap((name, kind) => {
      const mark = element("i", { className: "swatch kind" });
      mark.style.clipPath = clipPath(kind);
      return name === null ? [] : element("li", {}, mark, name);
    });
    const player = element("li", {}, element("i", { className: "swatch player" }), "player");
    const grounds = tiles.map(([name, colour]) => element("li", {}, swatch(css(colour)), name));
    byId("kinds").replaceChildren(...items, player, ...grounds);
  }

  show(frame: Frame): void {
    setText(byId("tick"), grouped(frame.tick));
    setText(
      byId("crowd"),
      `${counted(frame.monsters, "monster")}, ${counted(frame.players, "player")}`,
    );
    setText(
      byId("you"),
      frame.you ? `you at ${frame.you.map((it) => it.toFixed(1)).join(", ")}` : "",
    );
    setText(byId("hash"), frame.hash ?? "");
    for (const [state, { item, count }] of this.#states.entries()) {
      const monsters = frame.states[state] ?? null;
      item.hidden = monsters === null;
      item.classList.toggle("none", monsters === 0);
      setText(count, grouped(monsters ?? 0));
    }
    byId("reasons").hidden = !frame.reasons;
    if (frame.reasons) this.#explain(frame.reasons);
  }

  #explain({ name, state, motive, facts }: Reasons): void {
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
}
