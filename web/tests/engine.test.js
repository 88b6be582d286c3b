// The page's engine against the tool's, and what the page needs of a browser.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DIST, textOf } from "./browser.js";
import { open, openStill, toolHash, write } from "./site.js";

test("the engine is under 2.5 MB", () => {
  assert.ok(statSync(join(DIST, "engine.wasm")).size < 2.5e6);
});

test("every built-in scenario gives the tool's hash", async () => {
  const page = await open("?scenario=horde&monsters=2000&seed=3&ticks=300");
  await textOf(page, "#hash");
  const names = await page.locator("#scenario option").allTextContents();
  assert.ok(names.includes("siege"));
  assert.match(await page.textContent("#instructions"), /simd128/);
  for (const name of names) {
    const hash = toolHash(300, name, "--monsters", "2000", "--seed", "3");
    await page.selectOption("#scenario", name);
    await textOf(page, "#hash", hash);
  }
});

test("so does the scalar path", async () => {
  const page = await open("?scenario=war&monsters=1k&simd=off&ticks=200");
  assert.equal(await textOf(page, "#hash"), toolHash(200, "war", "--monsters", "1k"));
  assert.equal(await page.textContent("#instructions"), "one lane");
});

test("without WebGL or SIMD, the page says so", async () => {
  const noWebGl = () => {
    const original = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (kind) {
      return kind === "2d" ? original.call(this, kind) : null;
    };
  };
  const noSimd = () => Object.assign(WebAssembly, { validate: () => false });
  assert.match(await textOf(await open("", { prepare: noWebGl }), "#unsupported"), /no WebGL/);
  assert.match(
    await textOf(await open("", { prepare: noSimd }), "#unsupported"),
    /no WebAssembly SIMD/,
  );
});

test("once loaded, the page needs no network", async () => {
  const page = await openStill("?scenario=horde&monsters=100&ticks=5");
  await page.route("**/*.{js,wasm}", (route) => route.abort());
  await page.context().setOffline(true);
  await page.selectOption("#scenario", "war");
  await textOf(page, "#hash", toolHash(5, "war", "--monsters", "100"));
});

test("a level too large for a phone's canvas is drawn all the same", async () => {
  const [side, corner] = [4200, Buffer.from([255, 255, 255])];
  const pixels = Buffer.concat([Buffer.alloc(side * side - corner.length), corner]);
  const page = await openStill("?own&ticks=0#toml=seed=1");
  const image = Buffer.concat([Buffer.from(`P5 ${side} ${side} 255\n`), pixels]);
  await page.setInputFiles("#files", write("vast.pgm", image));
  await page.waitForURL(/map=vast/);
  const hasFloor = () => {
    const canvas = document.getElementById("floor");
    const { data } = canvas
      .getContext("2d")
      .getImageData(canvas.width / 2, canvas.height * 0.6, 1, 1);
    return data.join() === "35,40,51,255";
  };
  await page.waitForFunction(hasFloor);
});
