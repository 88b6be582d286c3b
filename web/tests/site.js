// What the test files share. $HORDEKEEP is the command-line tool, which the page must agree with.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { after, afterEach } from "node:test";
import { launch, textOf } from "./browser.js";

const mobile = { hasTouch: true, isMobile: true };
export const LAPTOP = { viewport: { width: 1366, height: 640 } };
export const PHONE = { viewport: { width: 390, height: 664 }, ...mobile };
export const PHONE_ON_ITS_SIDE = { viewport: { width: 844, height: 390 }, ...mobile };

/** Playwright can give Firefox no fingers, and no drag from the desktop. */
export const IS_FIREFOX = Boolean(process.env.FIREFOX);
export const CHROMIUM_ONLY = { skip: IS_FIREFOX };

const site = await launch();
const folder = mkdtempSync(join(tmpdir(), "hordekeep-"));
export const { open } = site;

afterEach(async () => {
  await site.closePages();
  assert.deepEqual(site.faults.splice(0), []);
});
after(async () => {
  await site.close();
  rmSync(folder, { recursive: true });
});

/** Opens an address that has `ticks`, and waits for its world to stand still. */
export async function openStill(query, options) {
  const page = await open(query, options);
  await textOf(page, "#hash");
  return page;
}

export function tool(...words) {
  const done = spawnSync(process.env.HORDEKEEP, ["run", ...words], {
    cwd: folder,
    encoding: "utf8",
  });
  assert.ifError(done.error);
  return done;
}

export function toolHash(ticks, ...words) {
  return JSON.parse(tool(...words, "--warmup", "0", "--ticks", `${ticks}`, "--json").stdout).hash;
}

/** Writes a file where the tool runs, and gives its path for `drop`. */
export function write(name, content) {
  mkdirSync(join(folder, name, ".."), { recursive: true });
  writeFileSync(join(folder, name), content);
  return pathOf(name);
}

export function pathOf(name) {
  return join(folder, name);
}

/** Drags real files or folders onto the page. */
export async function drop(page, ...files) {
  if (IS_FIREFOX) return dropByScript(page, files);
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 100, y: 150, data });
  }
}

async function dropByScript(page, paths) {
  const send = (files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files)
      dataTransfer.items.add(new File([Uint8Array.fromBase64(bytes)], name));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  };
  await page.evaluate(
    send,
    paths.map((path) => [basename(path), readFileSync(path, "base64")]),
  );
}

/** Types over a field. After `fill`, Firefox would raise no `change`. */
export async function enter(page, selector, text) {
  await page.locator(selector).selectText();
  await page.keyboard.type(text);
  await page.keyboard.press("Enter");
}

/** Waits for the world that is being set up, if any. */
export function settled(page) {
  return page.locator("#loading").waitFor({ state: "hidden" });
}

export function frames(page, count) {
  return page.evaluate(async (count) => {
    for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
  }, count);
}

/** Fails unless all of an element is on the screen, with nothing over its middle. */
export async function assertInView(page, selector) {
  const isInView = await page.locator(selector).evaluate((element) => {
    const { left, top, right, bottom, height } = element.getBoundingClientRect();
    const uppermost = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    const fits = Math.min(left, top, innerWidth - right, innerHeight - bottom) > -1;
    return height > 0 && fits && element.contains(uppermost);
  });
  assert.ok(isInView, `${selector} is out of view`);
}

export async function ticksPass(page, ticks) {
  const goal = Number((await page.textContent("#tick")).replaceAll(",", "")) + ticks;
  const reached = (goal) => document.getElementById("tick").textContent.replaceAll(",", "") >= goal;
  await page.waitForFunction(reached, goal);
}

/** Where a point is on the screen, while all of a level of this size is shown. */
export async function pixelOf(page, x, y, [width, height] = [24, 14]) {
  const box = await page.locator("#picture").boundingBox();
  const scale = 0.97 * Math.min(box.width / width, box.height / height);
  return [
    box.x + box.width / 2 + (x - width / 2) * scale,
    box.y + box.height / 2 + (y - height / 2) * scale,
  ];
}

/** Puts fingers on the first list of pixels, and moves them to each later one. They stay down. */
export async function touch(page, ...steps) {
  const session = await page.context().newCDPSession(page);
  const send = (type, pixels) => {
    const touchPoints = pixels.map(([x, y], id) => ({ x, y, id }));
    return session.send("Input.dispatchTouchEvent", { type, touchPoints });
  };
  for (const [at, pixels] of steps.entries()) await send(at ? "touchMove" : "touchStart", pixels);
  return { lift: () => send("touchEnd", []) };
}

export async function colourAt(page, [x, y]) {
  const png = await page.screenshot({ clip: { x, y, width: 1, height: 1 } });
  return page.evaluate(
    async (bytes) => {
      const context = new OffscreenCanvas(1, 1).getContext("2d");
      context.drawImage(await createImageBitmap(new Blob([Uint8Array.from(bytes)])), 0, 0);
      return [...context.getImageData(0, 0, 1, 1).data.slice(0, 3)];
    },
    [...png],
  );
}
