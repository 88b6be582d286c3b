/** The Learn panel: the tour's words, and the switch for each scene's rule. */

import { byId, element } from "../dom";
import type { Choices } from "../state/choices";
import { type Store, shown } from "../state/store";
import { type Lesson, TOUR } from "../tour";

export function followLearn(store: Store): void {
  const rule = byId<HTMLInputElement>("rule");
  const turnTo = (lesson: Lesson): void => {
    store.turnTo("learn", { lesson, isRuleOn: true });
    byId("lessons").scrollIntoView();
  };
  const button = (lesson: Lesson): HTMLElement =>
    element("button", { type: "button", onclick: () => turnTo(lesson) }, lesson.name);
  byId("lessons").append(...TOUR.map(button));
  byId("next").onclick = (): void => {
    const next = after(store.state.choices.learn.lesson);
    if (next) turnTo(next);
    else store.turnTo("scale");
  };
  rule.onchange = (): void => {
    const isRuleOn = rule.checked;
    void store.ask((choices) => ({ ...choices, learn: { ...choices.learn, isRuleOn } }));
  };
  store.watch(
    (state) => Object.values(shown(state).learn),
    (state) => describe(shown(state).learn),
  );
}

function after(lesson: Lesson): Lesson | undefined {
  return TOUR[TOUR.indexOf(lesson) + 1];
}

function describe({ lesson, isRuleOn }: Choices["learn"]): void {
  for (const [at, button] of [...byId("lessons").children].entries()) {
    button.ariaPressed = String(TOUR[at] === lesson);
  }
  byId("lesson-title").textContent = lesson.title;
  byId("story").replaceChildren(...lesson.story.map((text) => element("p", {}, text)));
  byId("challenge").textContent = lesson.challenge;
  byId<HTMLInputElement>("rule").checked = isRuleOn;
  byId("rule-state").textContent = `The rule is ${isRuleOn ? "on" : "off"}`;
  const keys = lesson.off.settings.map((setting) => element("code", {}, setting.join(" = ")));
  byId("rule-effect").replaceChildren(...(isRuleOn ? [] : [lesson.off.effect, ...keys]));
  byId("next").textContent = `Next: ${after(lesson)?.name ?? "Scale"}`;
}
