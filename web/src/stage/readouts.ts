/** The words round the picture: the status line and the legend. */

import { byId, element, setText, swatch } from "../dom";
import { counted, css, grouped } from "../format";
import type { About, Catalogue, Frame } from "../protocol";
import { clipPath } from "./shapes";

export class Readouts {
  readonly #states: { item: HTMLElement; count: HTMLElement }[];

  constructor({ states }: Catalogue) {
    this.#states = states.map(([name, colour]) => {
      const count = element("b");
      const item = element("li", { hidden: true }, swatch(css(colour)), name, count);
      item.dataset.state = name;
      return { item, count };
    });
    byId("states").append(...this.#states.map(({ item }) => item));
  }

  reset({ kinds, terrains }: About): void {
    const items = kinds.flatMap((name, kind) => {
      const mark = element("i", { className: "swatch kind" });
      mark.style.clipPath = clipPath(kind);
      return name === null ? [] : element("li", {}, mark, name);
    });
    const player = element("li", {}, element("i", { className: "swatch player" }), "player");
    const grounds = terrains
      .filter(({ isListed }) => isListed)
      .map(({ name, colour }) =>
        element("li", { className: "terrain" }, swatch(css(colour)), name),
      );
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
    byId("hash").title = frame.hasJoined
      ? "You have changed this world, so the command-line tool would give another"
      : "The same as the command-line tool gives at this tick";
    for (const [state, { item, count }] of this.#states.entries()) {
      const monsters = frame.states[state] ?? null;
      item.hidden = monsters === null;
      item.classList.toggle("none", monsters === 0);
      setText(count, grouped(monsters ?? 0));
    }
  }
}
