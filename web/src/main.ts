/** Starts the page, and switches between its three parts. */

import { address } from "./address";
import { byId } from "./dom";
import { compileEngine, Engine } from "./engine";
import { Learn } from "./panels/learn";
import { Own } from "./panels/own";
import type { Panel } from "./panels/panel";
import { Scale } from "./panels/scale";
import { Runner } from "./runner";

const PARTS = ["learn", "scale", "own"] as const;
type Part = (typeof PARTS)[number];

function partInAddress(): Part {
  if (address.get("own") !== null || address.toml !== null) return "own";
  const isScale = address.get("scenario") !== null || address.get("monsters") !== null;
  return isScale ? "scale" : "learn";
}

async function start(): Promise<void> {
  const module = await compileEngine();
  const first = new Engine(module);
  const catalogue = await first.catalogue;
  first.stop();
  const runner = new Runner(module, catalogue);
  let current = partInAddress();
  const panels: Record<Part, Panel> = {
    learn: new Learn(runner),
    scale: new Scale(runner, module, catalogue),
    own: new Own(runner, () => enter("own")),
  };

  function enter(part: Part): void {
    if (part !== current) {
      panels[current].close?.();
      address.clear();
      address.set(panels[part].opening);
      address.turnPage();
    }
    current = part;
    for (const each of PARTS) {
      byId(each).hidden = each !== part;
      byId(`to-${each}`).ariaCurrent = each === part ? "page" : null;
    }
    byId("costs").hidden = part === "learn";
    panels[part].open();
  }

  for (const part of PARTS) byId(`to-${part}`).onclick = (): void => enter(part);
  enter(current);
}

start().catch((error: Error) => {
  byId("unsupported").textContent = error.message;
  byId("app").hidden = true;
});
