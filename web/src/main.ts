/** Starts the page: makes its one state, and everything that follows that state. */

import { byId } from "./dom";
import { loadEngines } from "./engine";
import { followLearn } from "./panels/learn";
import { followMeasurements } from "./panels/measurements";
import { followOwn } from "./panels/own";
import { followScale } from "./panels/scale";
import { Runner } from "./runner";
import { Address } from "./state/address";
import { firstChoices, PARTS, pageOf } from "./state/choices";
import { Drafts } from "./state/drafts";
import { Store } from "./state/store";

async function start(): Promise<void> {
  const engines = await loadEngines();
  const catalogue = await engines.once("catalogue");
  const drafts = new Drafts();
  const address = new Address(drafts, catalogue);
  const [choices, message] = await address.first(firstChoices());
  const store = new Store(engines, choices);
  // The address names a draft's key, so the draft is written first.
  drafts.follow(store);
  address.follow(store);
  new Runner(store, catalogue);
  followLearn(store);
  followScale(store, catalogue);
  followMeasurements(store, engines);
  followOwn(store, engines);
  followParts(store);
  followMessage(store);
  store.open(choices, message);
}

function followParts(store: Store): void {
  for (const part of PARTS) byId(`to-${part}`).onclick = (): void => store.turnTo(part);
  byId("parts").inert = false;
  store.watch(
    ({ choices }) => [pageOf(choices)],
    ({ choices: { part } }) => {
      for (const each of PARTS) {
        byId(each).hidden = each !== part;
        byId(`to-${each}`).ariaCurrent = each === part ? "page" : null;
      }
      byId("costs").hidden = part === "learn";
    },
  );
  store.watch(
    ({ choices }) => [choices.part],
    () => byId("text").scrollTo(0, 0),
  );
}

/** Messages lie over the picture, which is always in view. */
function followMessage(store: Store): void {
  byId("dismiss").onclick = (): void => store.set({ message: null });
  store.watch(
    ({ message }) => [message],
    ({ message }) => {
      byId("message").textContent = message?.text ?? "";
      byId("notice").hidden = !message;
      byId("notice").classList.toggle("error", message?.isError ?? false);
    },
  );
}

start().catch((error: Error) => {
  byId("unsupported").textContent = error.message;
  byId("app").hidden = true;
});
