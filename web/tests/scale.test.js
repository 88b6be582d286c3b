// The Scale panel, and bad values in the address.

import assert from "node:assert/strict";
import { test } from "node:test";
import { measure, textOf } from "./browser.js";
import { assertInView, enter, open, openStill, PHONE, ticksPass, toolHash } from "./site.js";

test("a crowd of none is no error", async () => {
  const page = await open("?scenario=horde&monsters=0");
  await ticksPass(page, 5);
  assert.equal(await page.inputValue("#count"), "0");
});

test("each bad value in the address is named in view and left out, and the rest runs", async () => {
  for (const [good, bad] of [
    ["monsters=500", ["ticks=abc", "simd=false", "scenario=hoard", "seed=x"]],
    ["scenario=demo", ["monsters=many", "ticks=-1"]],
    ["ticks=", ["tour=none", "rule=0", "show=cone", "view=1,2"]],
  ]) {
    const page = await open(`?${good}&${bad.join("&")}`, PHONE);
    const message = await textOf(page, "#message");
    for (const it of bad) assert.ok(message.includes(it), message);
    await ticksPass(page, 2);
    await assertInView(page, "#notice");
    await page.click("#restart");
    await page.locator("#notice").waitFor({ state: "hidden" });
    await page.close();
  }
});

test("the count has one limit, and a refused value leaves the panel true", async () => {
  const page = await openStill("?scenario=horde&monsters=500&seed=3&ticks=2");
  for (const count of ["-5", "5,000,000", "1000001", "2.5"]) {
    await enter(page, "#count", count);
    assert.match(await textOf(page, "#message", count), /0 to 1,000,000/);
    assert.equal(await page.inputValue("#count"), "500");
  }
  for (const seed of ["abc", "9".repeat(30)]) {
    await enter(page, "#seed", seed);
    await textOf(page, "#message", seed);
    assert.equal(await page.inputValue("#seed"), "3");
  }
  await page.selectOption("#scenario", "war");
  await enter(page, "#count", "1.2k");
  await textOf(page, "#hash", toolHash(2, "war", "--monsters", "1200", "--seed", "3"));
});

test("every arrow moves the slider, and its settings outlast a visit to another part", async () => {
  const page = await openStill("?scenario=war&monsters=10&seed=4&ticks=0");
  let last = 10;
  for (let press = 0; press < 21; press++) {
    await page.press("#monsters", "ArrowRight");
    const count = Number((await page.inputValue("#count")).replace(",", ""));
    assert.ok(count > last, `${count} after ${last}`);
    last = count;
  }
  await textOf(page, "#crowd", /^1,200 /);
  await page.click("#to-learn");
  await page.reload();
  await page.click("#to-scale");
  await page.waitForURL(/scenario=war&monsters=1200&seed=4/);
  await textOf(page, "#crowd", /^1,200 /);
});

test("the chart scales to its data", async () => {
  const page = await openStill("?scenario=horde&monsters=4000&ticks=180");
  await page.waitForFunction(() => {
    const canvas = document.getElementById("chart");
    const row = canvas.getContext("2d").getImageData(0, 0.95 * canvas.height, canvas.width, 1).data;
    return row.filter((alpha, at) => at % 4 === 3 && alpha > 0).length > canvas.width / 4;
  });
});

test("the race times the tool's ticks", async () => {
  const page = await open("?scenario=horde&monsters=30000&ticks=0");
  await textOf(page, "#hash");
  const { hash, ticks, speedup } = await measure(page, "#race");
  assert.equal(hash, toolHash(300 + ticks, "horde", "--monsters", "30000"));
  assert.ok(speedup.low <= speedup.ratio && speedup.ratio <= speedup.high);
});

test("a search stills the picture, outlasts a double click, and can be stopped", async () => {
  const page = await open("?scenario=horde&monsters=200");
  await ticksPass(page, 1);
  await page.locator("#seed").pressSequentially("5");
  await page.dblclick("#capacity");
  await textOf(page, "#result", "Trying");
  await page.waitForURL(/seed=5/);
  await textOf(page, "#hash");
  assert.ok(await page.locator("#pause").isDisabled());
  await page.click("#cancel");
  assert.equal(await page.textContent("#result"), "");
  await ticksPass(page, 2);
});
