// Drives the built site. $HORDEKEEP is the command-line tool, which the page must agree with.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { DIST, launch, measure, textOf } from "./browser.js";

const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
const site = await launch();
const folder = mkdtempSync(join(tmpdir(), "hordekeep-"));
const pages = [];

async function open(query, options) {
  pages.push(await site.open(query, options));
  return pages.at(-1);
}

afterEach(async () => {
  await Promise.all(pages.splice(0).map((page) => page.close()));
  assert.deepEqual(site.faults.splice(0), []);
});
after(async () => {
  await site.close();
  rmSync(folder, { recursive: true });
});

function tool(...words) {
  const done = spawnSync(process.env.HORDEKEEP, ["run", ...words], {
    cwd: folder,
    encoding: "utf8",
  });
  assert.ifError(done.error);
  return done;
}

function toolHash(ticks, ...words) {
  return JSON.parse(tool(...words, "--warmup", "0", "--ticks", `${ticks}`, "--json").stdout).hash;
}

function write(name, content) {
  mkdirSync(join(folder, name, ".."), { recursive: true });
  writeFileSync(join(folder, name), content);
  return { name: name.split("/").at(-1), bytes: [...Buffer.from(content)] };
}

function drop(page, ...files) {
  return page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const { name, bytes } of files)
      dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, files);
}

/** The states that any monster has been in, each with how many are in it now. */
async function statesAt(query, ticks) {
  const page = await open(`${query}&ticks=${ticks}`);
  await textOf(page, "#hash");
  const rows = await page.locator("#states li:not([hidden])").allTextContents();
  return Object.fromEntries(rows.map((row) => row.match(/^([a-z]+)(.*)/).slice(1)));
}

async function ticksPass(page, ticks) {
  const goal = Number((await page.textContent("#tick")).replaceAll(",", "")) + ticks;
  const reached = (goal) => document.getElementById("tick").textContent.replaceAll(",", "") >= goal;
  await page.waitForFunction(reached, goal);
}

/** Where a point of a 24 x 14 level is on the screen. */
async function pixelOf(page, x, y) {
  const box = await page.locator("#picture").boundingBox();
  const scale = 0.97 * Math.min(box.width / 24, box.height / 14);
  return [box.x + box.width / 2 + (x - 12) * scale, box.y + box.height / 2 + (y - 7) * scale];
}

async function colourAt(page, [x, y]) {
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

const HALL = `?own#${new URLSearchParams({
  toml: `map.rows = ["${".".repeat(999)}"]\n[[player]]\npath = [[0, 2.5, 0.5]]`,
})}`;

test("the engine is under 2 MB", () => {
  assert.ok(statSync(join(DIST, "engine.wasm")).size < 2e6);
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
    for (const [rule, expected] of Object.entries({ on, off })) {
      const count = (await statesAt(`?tour=${scene}&rule=${rule}`, ticks))[state];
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

test("Back returns to the scene before", async () => {
  const page = await open("?tour=patrol");
  await page.click("#lessons button:nth-child(2)");
  await page.waitForURL(/tour=sight/);
  await page.goBack();
  await page.locator("#lessons button:first-child[aria-pressed=true]").waitFor();
  assert.match(page.url(), /tour=patrol/);
});

test("a level opens on its floor, however much of it is empty", async () => {
  const rows = [`..${"#".repeat(400)}`, ...Array(400).fill("#".repeat(402))];
  const toml = `map.rows = ${JSON.stringify(rows)}`;
  const page = await open("?own&ticks=0");
  await textOf(page, "#hash");
  await drop(page, write("corner.toml", toml));
  await textOf(page, "#crowd", /^0 monsters/);
  await page.click("#zoom-out");
  await page.waitForURL(/view=/);
  assert.match(new URL(page.url()).searchParams.get("view"), /^1\.5,1\.0,/);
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
  await page.locator("#reasons").waitFor({ state: "hidden" });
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
  await page.waitForURL(/view=.*show=cones/);
  const view = new URL(page.url()).searchParams.get("view").split(",").map(Number);
  const shared = await open(new URL(page.url()).search);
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

test("on a phone nothing overflows, a tap explains, and the stick walks", async () => {
  const page = await open("?tour=sight&ticks=1", PHONE);
  await textOf(page, "#hash");
  await page.touchscreen.tap(...(await pixelOf(page, 6.5, 6.5)));
  await textOf(page, "#reasons", "skeleton 0");
  assert.ok(await page.locator("#reasons dl").isVisible());
  await page.tap("#pause");
  const { x, y, height } = await page.locator("#stick").boundingBox();
  const screen = await page.context().newCDPSession(page);
  const touchPoints = [{ x: x + 5, y: y + height / 2 }];
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
  await textOf(page, "#you", "you at 1.3,");
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await page.tap("#next");
  assert.ok((await page.locator("#picture").boundingBox()).y > -1);
  for (const part of ["learn", "scale", "own"]) {
    await page.tap(`#to-${part}`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, part);
  }
  await drop(page, write("nothing.txt", "\0"));
  await textOf(page, "#own-error", "nothing.txt");
  assert.ok((await page.locator("#own-error").boundingBox()).y < PHONE.viewport.height);
});

const TILESET = `<tileset name="keep" tilewidth="8" tileheight="8" tilecount="2" columns="2">
<tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile></tileset>`;
const LEVEL = `<map orientation="orthogonal" width="9" height="3" tilewidth="8" tileheight="8">
<tileset firstgid="1" source="../art/keep.tsx"/><layer name="ground" width="9" height="3">
<data encoding="csv">${"1,1,1,1,2,1,1,1,1,".repeat(2)}1,1,1,1,1,1,1,1,1</data></layer></map>`;

test("a dropped level asks for its tileset, and then runs as in the tool", async () => {
  const text = "[crowd]\nmonsters = 5";
  const page = await open(`?own&ticks=90#${new URLSearchParams({ toml: text })}`);
  await textOf(page, "#hash");
  await drop(page, write("maps/1 #.tmx", LEVEL));
  await textOf(page, "#own-error", "art/keep.tsx");
  await drop(page, write("art/keep.tsx", TILESET));
  write("five.toml", text);
  await textOf(page, "#hash", toolHash(90, "five.toml", "--map", "maps/1 #.tmx"));
  assert.equal(await page.textContent("#own-error"), "");
  assert.match(await page.textContent("#notes"), /collides/);
  await drop(page, write("art/keep.png", "a tileset's picture"));
  await page.locator("#map option", { hasText: "keep.png" }).waitFor({ state: "attached" });
  assert.equal(await page.inputValue("#map"), "1 #.tmx");
});

test("a scenario with no map runs on the level that comes with it", async () => {
  const page = await open("?own&ticks=30");
  await textOf(page, "#hash");
  await drop(page, write("few.toml", "[crowd]\nmonsters = 3"), write("cell.txt", "#...#\n#...#"));
  await textOf(page, "#crowd", /^3 monsters/);
  assert.equal(await page.inputValue("#map"), "cell.txt");
});

test("a bad file gets the tool's own error, and the world goes on", async () => {
  const page = await open("?tour=patrol");
  await ticksPass(page, 1);
  await drop(page, write("cut.tmx", LEVEL.slice(0, 150)));
  const error = await textOf(page, "#own-error", "cut.tmx");
  assert.ok(tool("--map", "cut.tmx").stderr.includes(error), error);
  await ticksPass(page, 5);
});

test("typed text outlives an error, a reload and a dropped scenario", async () => {
  const [page, typed] = [await open("?own"), "[crowd]\nmonsers = 7"];
  await ticksPass(page, 1);
  await page.fill("#toml", typed);
  write("scenario.toml", typed);
  const error = await textOf(page, "#own-error");
  assert.ok(tool("scenario.toml").stderr.includes(error), error);
  await page.goto(page.url().replace(/\?.*/, "?own&reloaded"));
  await textOf(page, "#own-error", "monsers");
  await drop(
    page,
    write("notepad.toml", Buffer.from("\ufeff[crowd]\r\nmonsters = 9\r\n", "utf16le")),
  );
  await textOf(page, "#crowd", "9 monsters");
  await page.fill("#toml", "[crowd]\nmonsters = 8");
  await page.waitForURL(/monsters.{1,9}8/);
  await page.reload();
  await page.click("#undo");
  assert.equal(await page.inputValue("#toml"), typed);
});

test("a user's names stay text", async () => {
  const name = "<img src=x>";
  const page = await open("?own");
  await ticksPass(page, 1);
  await drop(page, { name: `${name}.txt`, bytes: [0, 0, 0] });
  await textOf(page, "#own-error", name);
  await page.selectOption("#map", "");
  await page.fill("#toml", `kind."${name}".like = "imp"\ncrowd.mix."${name}" = 1`);
  await textOf(page, "#kinds", name);
  assert.equal(await page.locator("main img").count(), 0);
});

test("a crowd of none is no error", async () => {
  const page = await open("?scenario=horde&monsters=0");
  await ticksPass(page, 5);
  assert.equal(await page.textContent("#count"), "0");
});

test("bad values in the address are refused by name", async () => {
  for (const [query, cause] of [
    ["scenario=hoard", /hoard.*horde/],
    ["monsters=many", /crowd\.monsters/],
    ["monsters=2m", /limit of 1000000/],
    ["scenario=demo&ticks=-1", /ticks=-1/],
  ]) {
    assert.match(await textOf(await open(`?${query}`), "#scale-error"), cause);
  }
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

test("the race times the tool's ticks, and a search can be stopped", async () => {
  const page = await open("?scenario=horde&monsters=30000&ticks=0");
  await textOf(page, "#hash");
  const { hash, ticks, speedup } = await measure(page, "#race");
  assert.equal(hash, toolHash(300 + ticks, "horde", "--monsters", "30000"));
  assert.ok(speedup.low <= speedup.ratio && speedup.ratio <= speedup.high);
  await page.click("#capacity");
  await textOf(page, "#result", "Trying 10,000 monsters");
  assert.ok(await page.locator("#pause").isDisabled());
  await page.click("#cancel");
  assert.equal(await page.textContent("#result"), "");
  assert.ok(await page.locator("#capacity").isVisible());
});
