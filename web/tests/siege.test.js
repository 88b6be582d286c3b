// The tour's siege: its tools, by mouse, finger and keyboard, and what the horde makes of them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { textOf } from "./browser.js";
import {
  assertInView,
  CHROMIUM_ONLY,
  frames,
  IS_FIREFOX,
  LAPTOP,
  openStill,
  PHONE,
  PHONE_ON_ITS_SIDE,
  pixelOf,
  settled,
  ticksPass,
  toolHash,
  touch,
} from "./site.js";

const SIZE = [40, 26];
const START = "?tour=siege&ticks=0";
const at = (page, x, y) => pixelOf(page, x + 0.5, y + 0.5, SIZE);
const pick = (page, tool) => page.locator("#tools button", { hasText: tool }).click();

/** The first letter of what is drawn on each tile of a rectangle, by its commonest colour. */
async function tiles(page, [left, top], [right, bottom] = [left, top]) {
  const [origin, next] = [await at(page, 0, 0), await at(page, 1, 0)];
  const side = next[0] - origin[0];
  const read = ({ origin, side, left, top, right, bottom }) => {
    const letters = new Map(
      [...document.querySelectorAll(".terrain, #tools :has(.swatch)")].map((it) => [
        it.firstChild.style.background.match(/\d+/g).join(),
        it.textContent === "Erase" ? "." : it.textContent[0].toLowerCase(),
      ]),
    );
    const canvas = document.getElementById("floor");
    const box = canvas.getBoundingClientRect();
    const letter = (x, y) => {
      const corner = [origin[0] - box.x + (x - 0.4) * side, origin[1] - box.y + (y - 0.4) * side];
      const { data } = canvas.getContext("2d").getImageData(...corner, 0.8 * side, 0.8 * side);
      const counts = new Map([["?", 0]]);
      for (let byte = 0; byte < data.length; byte += 4) {
        const found = letters.get(data.slice(byte, byte + 3).join());
        if (found) counts.set(found, (counts.get(found) ?? 0) + 1);
      }
      return [...counts].sort((a, b) => b[1] - a[1])[0][0];
    };
    const span = (from, to) => Array.from({ length: to - from + 1 }, (_, step) => from + step);
    return span(top, bottom).map((y) =>
      span(left, right).reduce((row, x) => row + letter(x, y), ""),
    );
  };
  return (await page.evaluate(read, { origin, side, left, top, right, bottom })).join("/");
}

/** Waits for a rectangle of tiles to match. */
async function shows(page, expected, from, to) {
  for (let tries = 0; tries < 300; tries++) {
    if (expected.test(await tiles(page, from, to))) return;
    await frames(page, 5);
  }
  assert.match(await tiles(page, from, to), expected);
}

async function dragMouse(page, from, to) {
  await page.mouse.move(...(await at(page, ...from)));
  await page.mouse.down();
  await page.mouse.move(...(await at(page, ...to)));
  await page.mouse.up();
}

async function dragFinger(page, from, to) {
  if (IS_FIREFOX) return dragMouse(page, from, to);
  await (await touch(page, [await at(page, ...from)], [await at(page, ...to)])).lift();
}

/** The card of the monster that stands at a tile. */
async function cardAt(page, x, y) {
  await pick(page, "Look");
  await page.mouse.click(...(await at(page, x, y)));
  return textOf(page, "#reasons");
}

test("left alone, the horde breaks in beside the stone; with the rule off it cannot", async () => {
  const page = await openStill("?tour=siege&ticks=1200");
  const scene = fileURLToPath(new URL("../tour/siege.toml", import.meta.url));
  assert.equal(await page.textContent("#hash"), toolHash(1200, scene));
  await shows(page, /^w{4}p*\./, [21, 6], [35, 6]);
  await page.click("#rule");
  await settled(page);
  await textOf(page, "#hash");
  await shows(page, /^w{4}p{11}$/, [21, 6], [35, 6]);
});

for (const [name, screen, drag] of [
  ["LAPTOP", LAPTOP, dragMouse],
  ["PHONE", PHONE, dragFinger],
  ["PHONE_ON_ITS_SIDE", PHONE_ON_ITS_SIDE, dragFinger],
]) {
  test(`${name}: each brush paints with no gap, and spares houses and the view`, async () => {
    const page = await openStill(START, screen);
    for (let tool = 1; tool <= 9; tool++) await assertInView(page, `#tools > :nth-child(${tool})`);
    for (const it of ["#picture", "#pause", "[value=field]", "#rule"]) await assertInView(page, it);
    assert.ok(await page.locator("#stick").isHidden());
    for (const [row, tool] of ["Wall", "Palisade", "Gate", "Mud"].entries()) {
      await pick(page, tool);
      await drag(page, [20, 1 + row], [23, 1 + row]);
    }
    await pick(page, "Erase");
    await page.mouse.click(...(await at(page, 21, 2)));
    await shows(page, /^wwww\/p\.pp\/gggg\/mmmm$/, [20, 1], [23, 4]);
    await pick(page, "Wall");
    await drag(page, [5, 11], [7, 13]);
    await shows(page, /^w\.\.\/ww\.\/\.ww$/, [5, 11], [7, 13]);
    await drag(page, [27, 9], [31, 9]);
    await shows(page, /^whhww$/, [27, 9], [31, 9]);
    assert.doesNotMatch(page.url(), /view=/);
    assert.match(await page.getAttribute("#hash", "title"), /another/);
    await page.click("#restart");
    await shows(page, /^\.hh\.\.$/, [27, 9], [31, 9]);
  });
}

test("two fingers zoom and paint nothing, and Look pans", CHROMIUM_ONLY, async () => {
  const page = await openStill(START, PHONE);
  const pair = async (gap) => [await at(page, 18 - gap, 2), await at(page, 18 + gap, 2)];
  await (await touch(page, await pair(3), await pair(5), await pair(8))).lift();
  await page.waitForURL(/view=/);
  const zoomed = page.url();
  await pick(page, "Look");
  await dragFinger(page, [20, 20], [10, 10]);
  await page.waitForURL((url) => url.href !== zoomed);
  assert.match(await page.getAttribute("#hash", "title"), /The same/);
});

test("the keyboard picks a tool, paints a line, and adds no player", async () => {
  const page = await openStill(START);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("4", "ArrowLeft", "a");
  await page.keyboard.down("Space");
  await press("ArrowLeft", "a", "w");
  await page.keyboard.up("Space");
  await press("a", "a", "1", "Enter", "s", "s");
  await shows(page, /^w\.m\.\.\/\.\.mmm$/, [14, 12], [18, 13]);
  await press("p");
  await page.keyboard.down("d");
  await ticksPass(page, 5);
  await page.keyboard.up("d");
  assert.match(await page.textContent("#crowd"), /0 players/);
});

test("the horde breaks a palisade that is painted as it runs, and no wall", async () => {
  const page = await openStill(START);
  await page.click("#pause");
  for (const [tool, from, to] of [
    ["Wall", [17, 0], [17, 19]],
    ["Palisade", [17, 20], [17, 25]],
  ]) {
    await pick(page, tool);
    await dragMouse(page, from, to);
  }
  await shows(page, /^(w\/){20}p/, [17, 0], [17, 25]);
  await ticksPass(page, 400);
  await shows(page, /^(w\/){20}.*\./, [17, 0], [17, 25]);
});

for (const [name, screen] of Object.entries({ LAPTOP, PHONE })) {
  test(`${name}: the squad goes out by the gate, and takes each order`, async () => {
    const page = await openStill("?tour=siege&rule=off&ticks=0", screen);
    const tap = async (x, y) =>
      screen.hasTouch && !IS_FIREFOX
        ? page.touchscreen.tap(...(await at(page, x, y)))
        : page.mouse.click(...(await at(page, x, y)));
    await pick(page, "Move");
    await tap(38, 9);
    await page.click("#pause");
    await ticksPass(page, 480);
    await page.click("#pause");
    assert.match(await cardAt(page, 38, 9), /^guard.*move/is);
    await pick(page, "Hold");
    await textOf(page, "#reasons", /hold/i);
    await pick(page, "Attack");
    // A place in the pond means the floor beside it.
    await tap(11, 7);
    await textOf(page, "#reasons", /attack/i);
  });
}

test("the siege shows its field, and starts again only if it was left alone", async () => {
  const page = await openStill("?tour=siege&ticks=3595");
  const picture = await page.locator("#floor").evaluate((canvas) => canvas.toDataURL());
  await page.getByLabel("field").check();
  await page.waitForFunction((it) => document.getElementById("floor").toDataURL() !== it, picture);
  await pick(page, "Hold");
  await page.click("#pause");
  await textOf(page, "#tick", /3,6[3-9]|3,[7-9]/);
});
