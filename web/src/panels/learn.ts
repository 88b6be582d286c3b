import { address } from "../address";
import { byId, element } from "../dom";
import { OVERLAYS } from "../protocol";
import type { Runner } from "../runner";
import { type Lesson, TOUR } from "../tour";
import type { Panel } from "./panel";

export class Learn implements Panel {
  readonly opening = { tour: TOUR[0].id };
  readonly #runner: Runner;
  readonly #rule = byId<HTMLInputElement>("rule");

  constructor(runner: Runner) {
    this.#runner = runner;
    const button = (lesson: Lesson): HTMLElement =>
      element("button", { type: "button", onclick: () => this.#go(lesson) }, lesson.name);
    byId("lessons").append(...TOUR.map(button));
    this.#rule.onchange = (): void => {
      address.set({ rule: this.#rule.checked ? null : "off" });
      this.#watch();
    };
  }

  open(): void {
    const lesson = TOUR.find(({ id }) => id === address.get("tour")) ?? TOUR[0];
    const isOn = address.get("rule") !== "off";
    this.#describe(lesson, isOn);
    const settings = isOn ? [] : lesson.off.settings;
    void this.#runner.start({
      setup: { name: lesson.id, text: lesson.text, settings, simd: true },
      overlays: lesson.id === "swarms" ? ["rays", "crumbs", "routes"] : OVERLAYS,
      loops: true,
      errors: byId("learn-error"),
    });
  }

  #describe(lesson: Lesson, isOn: boolean): void {
    const [index, keys] = [TOUR.indexOf(lesson), lesson.off.settings.map((it) => it.join(" = "))];
    for (const [at, button] of [...byId("lessons").children].entries()) {
      button.ariaPressed = String(at === index);
    }
    byId("lesson-title").textContent = lesson.title;
    byId("story").replaceChildren(...lesson.story.map((text) => element("p", {}, text)));
    byId("challenge").textContent = lesson.challenge;
    this.#rule.checked = isOn;
    byId("rule-state").textContent = `The rule is ${isOn ? "on" : "off"}`;
    byId("rule-effect").replaceChildren(
      isOn ? "Switch it off to see what it adds." : lesson.off.effect,
      ...(isOn ? [] : keys).map((key) => element("code", {}, key)),
    );
    const next = TOUR[index + 1];
    byId("next").textContent = `Next: ${next?.name ?? "Scale"}`;
    byId("next").onclick = (): void => (next ? this.#go(next) : byId("to-scale").click());
  }

  #go(lesson: Lesson): void {
    address.set({ tour: lesson.id, rule: null, ticks: null, view: null, show: null });
    address.turnPage();
    this.#watch();
  }

  /** On a phone the buttons are below the picture, which would start unseen. */
  #watch(): void {
    this.open();
    byId("frame").scrollIntoView({ block: "nearest" });
  }
}
