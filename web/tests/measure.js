// Presses the page's two measuring buttons, and prints the figures as JSON.

import { statSync } from "node:fs";
import { join } from "node:path";
import { DIST, launch, measure, textOf } from "./browser.js";

const scenario = "horde";
const site = await launch();
try {
  const page = await site.open(`?scenario=${scenario}&ticks=0`);
  await textOf(page, "#hash");
  const { monsters, ticks, hash, simdMs, scalarMs, speedup } = await measure(page, "#race");
  const { isAtLimit: _, ...holds } = await measure(page, "#capacity");
  const figures = {
    browser: `Chromium ${site.version}`,
    wasm_bytes: statSync(join(DIST, "engine.wasm")).size,
    ...{ scenario, monsters, ticks, hash, simd128_ms: simdMs, scalar_ms: scalarMs, speedup, holds },
  };
  console.log(JSON.stringify(figures));
} finally {
  await site.close();
}
