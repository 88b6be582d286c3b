// The picture, its controls and the layout round it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { textOf } from "./browser.js";
import {
  assertInView,
  CHROMIUM_ONLY,
  colourAt,
  frames,
  LAPTOP,
  open,
  openStill,
  PHONE,
  PHONE_ON_ITS_SIDE,
  pixelOf,
  settled,
  ticksPass,
  toolHash,
  touch,
} from "./site.js";

const HALL = `?own#${new URLSearchParams({
  toml: `map.rows = ["${".".repeat(999)}"]\n[[player]]\npath = [[0, 2.5, 0.5]]`,
})}`;

const viewOf = (page) => new URL(page.url()).searchParams.get("view").split(",").map(Number);
const boxOf = (page, selector) => page.locator(selector).boundingBox();

function overlap(a, b) {
  const across = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  return across > 1 && Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y) > 1;
}

test("a level opens on its floor, however much of it is empty", async () => {
  const rows = [`..${"#".repeat(100)}`, ...Array(100).fill("#".repeat(102))];
  const toml = `map.rows = ${JSON.stringify(rows)}`;
  const page = await openStill(`?own&ticks=0#${new URLSearchParams({ toml })}`);
  await page.click("#zoom-out");
  await page.waitForURL(/view=/);
  assert.deepEqual(viewOf(page).slice(0, 2), [1.5, 1]);
});

test("a monster is drawn in its state's colour, and a click explains it", async () => {
  const page = await open("?tour=sight&ticks=1");
  await textOf(page, "#hash");
  const guard = await pixelOf(page, 6.5, 6.5);
  await page.mouse.click(...guard);
  assert.match(await textOf(page, "#reasons"), /skeleton 0idleIt notices nobody/);
  assert.deepEqual(await colourAt(page, guard), [0x74, 0x8a, 0x92]);
  const [floor, behind, ahead] = [
    [0x23, 0x28, 0x33],
    await pixelOf(page, 3, 9),
    await pixelOf(page, 10, 7),
  ];
  assert.deepEqual(await colourAt(page, behind), floor);
  assert.notDeepEqual(await colourAt(page, ahead), floor);
  await page.mouse.click(...behind);
  await page.locator("#card").waitFor({ state: "hidden" });
});

test("terrains have their patterns, a giant its size, and a flyer wings over the rest", async () => {
  const toml = `
    map.rows = ${JSON.stringify(Array(14).fill(`${".".repeat(23)}p`))}
    terrain.fence = { tiles = "p", like = "wall" }
    kind.harpy = { like = "imp", layer = 1, radius = 0.4 }
    kind.giant = { like = "skeleton", radius = 2, roams = false }
    monster = [{ kind = "harpy", at = [6.5, 6.5] }, { kind = "giant", at = [7, 7] }]`;
  const page = await openStill(`?own&ticks=0&show=#${new URLSearchParams({ toml })}`);
  await frames(page, 2);
  const at = async (x, y) => (await colourAt(page, await pixelOf(page, x, y))).join();
  const [floor, fence] = [await at(15, 7), await at(23.5, 7.5)];
  assert.equal(await page.locator(".terrain").textContent(), "fence");
  const swatch = await page.locator(".terrain .swatch").evaluate((it) => it.style.background);
  assert.equal(fence, swatch.match(/\d+/g).join());
  assert.notEqual(await at(23.25, 7.5), fence, "a plank");
  const giant = await at(7, 8.8);
  assert.notEqual(giant, floor);
  assert.deepEqual([await at(7, 5.2), await at(7, 9.2)], [giant, floor]);
  const wing = await at(6.55, 7.15);
  assert.notEqual(wing, await at(7.3, 7.3));
  assert.equal(await at(6.55, 5.85), wing);
});

test("a step is one tick, and the address brings a view back", async () => {
  const page = await open("?scenario=demo&ticks=10");
  await textOf(page, "#hash");
  await page.click("#step");
  await textOf(page, "#hash", toolHash(11, "demo"));
  await page.mouse.move(300, 300);
  await page.mouse.down();
  await page.mouse.move(400, 350);
  await page.mouse.up();
  await page.click("#zoom-in");
  await page.getByLabel("cones").check();
  await page.waitForURL(/show=cones.*view=/);
  const view = new URL(page.url()).searchParams.get("view").split(",").map(Number);
  const shared = await open(page.url());
  await ticksPass(shared, 1);
  assert.ok(await shared.getByLabel("cones").isChecked());
  await shared.click("#zoom-in");
  await shared.waitForURL(
    (url) => url.searchParams.get("view") !== new URL(page.url()).searchParams.get("view"),
  );
  const zoomed = new URL(shared.url()).searchParams.get("view").split(",").map(Number);
  assert.deepEqual(zoomed.slice(0, 2), view.slice(0, 2));
  assert.ok(Math.abs(zoomed[2] - view[2] / 1.6) < 0.1);
});

test("keys go by position, and are let go when the page loses focus", async () => {
  const page = await open(HALL);
  await ticksPass(page, 1);
  // On AZERTY, the key in A's place types Q.
  const press = (code, key) => page.dispatchEvent("body", "keydown", { code, key, bubbles: true });
  await press("KeyA", "q");
  await textOf(page, "#you", "you at 0.3, 0.5");
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await press("KeyD", "d");
  await textOf(page, "#you", /you at ([3-9]|\d\d)/);
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await ticksPass(page, 10);
  const stopped = await page.textContent("#you");
  await page.locator("#toml").dispatchEvent("keydown", { code: "KeyD", key: "d", bubbles: true });
  await ticksPass(page, 20);
  assert.equal(await page.textContent("#you"), stopped);
});

test("the address follows the camera that follows a walk, whose hash is not the tool's", async () => {
  const page = await openStill(HALL.replace("?own", "?own&ticks=0"));
  assert.match(await page.getAttribute("#hash", "title"), /The same/);
  await page.keyboard.press("p");
  await page.keyboard.down("ArrowRight");
  await page.waitForURL(/view=/);
  assert.ok(viewOf(page)[0] < 200, "the view has left the middle of the hall");
  await page.keyboard.press("p");
  await textOf(page, "#hash");
  assert.match(await page.getAttribute("#hash", "title"), /another/);
});

test("Down scrolls the text, until the user turns to the stage", async () => {
  const page = await open("?tour=sight", { viewport: { width: 1000, height: 490 } });
  await ticksPass(page, 1);
  await page.keyboard.down("ArrowDown");
  await page.waitForFunction(() => document.getElementById("text").scrollTop > 0);
  await ticksPass(page, 10);
  await page.keyboard.up("ArrowDown");
  assert.equal(await page.textContent("#you"), "");
  await page.click("#picture");
  await page.keyboard.down("ArrowDown");
  await textOf(page, "#you");
});

test("the keyboard chooses each monster in turn, pans and zooms", async () => {
  const page = await openStill("?tour=patrol&ticks=1&view=12,7,30");
  for (const number of [0, 1, 2, 0]) {
    await page.keyboard.press("n");
    await textOf(page, "#reasons", `skeleton ${number}`);
  }
  await page.keyboard.press("Escape");
  await page.locator("#card").waitFor({ state: "hidden" });
  await page.keyboard.press("Shift+ArrowDown");
  await page.keyboard.press("+");
  await page.waitForURL(/view=.*,18\.[78]/);
  assert.ok(viewOf(page)[0] === 12 && viewOf(page)[1] > 8);
});

test("Restart and the rule's switch keep a pause", async () => {
  const page = await open("?tour=patrol");
  await ticksPass(page, 2);
  await page.click("#pause");
  for (const control of ["#restart", "#rule"]) {
    await page.click("#step");
    await textOf(page, "#tick", /^[1-9]/);
    await page.click(control);
    await settled(page);
    await frames(page, 5);
    await textOf(page, "#hash");
    assert.equal(await page.textContent("#tick"), "0", control);
  }
});

for (const [name, screen] of Object.entries({ LAPTOP, PHONE, PHONE_ON_ITS_SIDE })) {
  test(`${name}: the stage and the switch stay in view, and nothing overlaps`, async () => {
    const page = await openStill("?tour=chase&ticks=1", screen);
    await assertInView(page, "#about");
    for (const selector of ["#lesson-title", ".credit"]) {
      await page.locator(selector).scrollIntoViewIfNeeded();
      for (const it of ["#picture", "#pause", "#fit", "#status", "#rule", "#next"])
        await assertInView(page, it);
    }
    const parts = page.locator(
      "header, #picture, #controls :is(button, label), #stick, #legend, aside",
    );
    const boxes = (await Promise.all((await parts.all()).map((it) => it.boundingBox()))).filter(
      Boolean,
    );
    for (const [at, box] of boxes.entries())
      assert.ok(!boxes.slice(0, at).some((it) => overlap(it, box)), `part ${at}`);

    const [x, y] = await pixelOf(page, 2.5, 3);
    await page.mouse.click(x, y);
    await textOf(page, "#reasons", "skeleton 0");
    await frames(page, 2);
    assert.ok(!overlap(await boxOf(page, "#card"), { x: x - 8, y: y - 8, width: 16, height: 16 }));
    const [playerX, playerY] = await pixelOf(page, 6.5, 2.5);
    assert.ok(
      !overlap(await boxOf(page, "#card"), { x: playerX, y: playerY, width: 4, height: 4 }),
    );
    await assertInView(page, "#card");
    await page.click("#close-card");
    await page.locator("#card").waitFor({ state: "hidden" });

    for (const part of ["own", "scale"]) {
      await page.click(`#to-${part}`);
      const spills = (all) => all.some((it) => it.scrollWidth > it.clientWidth);
      assert.ok(!(await page.locator("html, aside").evaluateAll(spills)), part);
    }
  });
}

test(
  "on a phone a tap explains, the stick walks, and the controls never move",
  CHROMIUM_ONLY,
  async () => {
    const page = await openStill("?tour=chase&ticks=0", PHONE);
    const places = () => Promise.all(["#stick", "#pause", "#rule"].map((it) => boxOf(page, it)));
    const before = await places();
    await page.touchscreen.tap(...(await pixelOf(page, 2.5, 3)));
    await textOf(page, "#reasons", "skeleton 0");
    assert.deepEqual(await places(), before);
    await page.tap("#pause");
    await textOf(page, "#reasons", "targetplayer");
    const { x, y, height } = before[0];
    await touch(page, [[x + 5, y + height / 2]]);
    await textOf(page, "#reasons", "targetyou");
    assert.deepEqual(await places(), before);
  },
);
