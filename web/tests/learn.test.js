// The Learn panel.

import assert from "node:assert/strict";
import { test } from "node:test";
import { textOf } from "./browser.js";
import { frames, open, openStill, PHONE, settled } from "./site.js";

/** The states that any monster has been in, each with how many are in it now. */
async function statesOf(page) {
  await settled(page);
  await textOf(page, "#hash");
  const rows = await page.locator("#states li:not([hidden])").allTextContents();
  return Object.fromEntries(rows.map((row) => row.match(/^([a-z]+)(.*)/).slice(1)));
}

// A scene, a tick, a state, and how many are in it then with the rule on and off. `undefined` is
// a state that none has ever been in.
for (const [scene, ticks, state, on, off] of [
  ["patrol", 60, "patrol", "3", undefined],
  ["sight", 550, "chase", undefined, undefined],
  ["sight", 700, "chase", "1", undefined],
  ["chase", 400, "chase", "1", "0"],
  ["smell", 900, "chase", "1", "0"],
  ["guess", 120, "search", "1", undefined],
  ["imp", 350, "flee", "1", undefined],
  ["packs", 300, "chase", "7", "1"],
  ["swarms", 1, "patrol", "0", /^2\d\d$/],
]) {
  test(`the tour's ${scene} scene at tick ${ticks}, with its rule and without`, async () => {
    const page = await openStill(`?tour=${scene}&ticks=${ticks}`);
    for (const [rule, expected] of Object.entries({ on, off })) {
      await page.setChecked("#rule", rule === "on");
      const count = (await statesOf(page))[state];
      if (expected instanceof RegExp) assert.match(count, expected);
      else assert.equal(count, expected, `with the rule ${rule}`);
    }
  });
}

test("the tour leads through every scene to Scale, and its switch is in the address", async () => {
  const page = await open("");
  await page.click("#rule");
  await page.waitForURL(/rule=off/);
  await textOf(page, "[data-state=idle]", "idle3");
  for (const button of await page.locator("#lessons button").all()) {
    assert.equal(await button.getAttribute("aria-pressed"), "true");
    await page.click("#next");
  }
  await textOf(page, "#crowd", "20,000 monsters");
});

test("Back returns to the scene before, however often the open one is clicked", async () => {
  const page = await open("?tour=patrol");
  await page.click("#lessons button:nth-child(2)", { clickCount: 3, delay: 200 });
  await page.click("#to-learn");
  await page.waitForURL(/tour=sight/);
  await page.goBack();
  await page.locator("#lessons button:first-child[aria-pressed=true]").waitFor();
  assert.match(page.url(), /tour=patrol/);
});

test("the page says what it is, and leads to the manual", async () => {
  const page = await openStill("?ticks=0");
  assert.match(await page.innerText("#about"), /hordekeep is .* real engine/);
  assert.match(await page.innerText("#story"), /grass.*stops sight and smell/);
  await page.click("#about a");
  await page.getByRole("link", { name: "Levels", exact: true }).first().click();
  await textOf(page, "h1", "Levels");
});

test("the card is true of a monster that cannot run, and of one that guesses", async () => {
  for (const [query, motive] of [
    ["tour=chase&ticks=60", /closes in/],
    ["tour=chase&rule=off&ticks=60", /stays put/],
    ["tour=guess&ticks=400", /best guess/],
    ["tour=guess&rule=off&ticks=400", /waypoint|puzzled|looks around/],
  ]) {
    const page = await openStill(`?${query}`);
    await page.keyboard.press("n");
    assert.match(await textOf(page, "#reasons p"), motive);
  }
});

test("a scene that starts again keeps its card", async () => {
  const page = await openStill("?tour=chase&ticks=955");
  await page.keyboard.press("n");
  await textOf(page, "#reasons", "skeleton 0");
  await page.click("#pause");
  await textOf(page, "#tick", /^[1-8]?\d\d$/);
  assert.ok(await page.locator("#card").isVisible());
});

test("on a phone, Swarms opens whole and draws its field", async () => {
  const page = await openStill("?tour=swarms&ticks=30", PHONE);
  const picture = async () => {
    await frames(page, 4);
    return page.locator("#floor").evaluate((canvas) => canvas.toDataURL());
  };
  const opening = await picture();
  await page.click("#fit");
  assert.ok((await picture()) === opening, "Fit changes nothing");
  await page.getByLabel("field").uncheck();
  await page.waitForFunction((it) => document.getElementById("floor").toDataURL() !== it, opening);
});
