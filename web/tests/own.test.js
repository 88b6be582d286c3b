// The user's own files and text: what a drop means, and that nothing is lost.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { crc32, deflateSync } from "node:zlib";
import { textOf } from "./browser.js";
import {
  assertInView,
  CHROMIUM_ONLY,
  drop,
  enter,
  LAPTOP,
  open,
  openStill,
  PHONE,
  pathOf,
  settled,
  ticksPass,
  tool,
  toolHash,
  write,
} from "./site.js";

const TILESET = `<tileset name="keep" tilewidth="8" tileheight="8" tilecount="2" columns="2">
<image source="keep.png" width="16" height="8"/>
<tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile></tileset>`;
const layer = (name, cells) =>
  `<layer name="${name}" width="9" height="3"><data encoding="csv">${[...cells].join()}</data></layer>`;
const LEVEL = `<map orientation="orthogonal" width="9" height="3" tilewidth="8" tileheight="8">
<tileset firstgid="1" source="../art/keep.tsx"/>${layer("ground", "111121111111121111111111111")}
${layer("Pond", "100000000100000000000000000")}</map>`;
const CELL = "#....#\n#.a..#\n#..b.#";
const crowd = (monsters) => `[crowd]\nmonsters = ${monsters}`;
const link = (toml) => `?own&ticks=20#${new URLSearchParams({ toml })}`;
const [MAP, WALLS, WATER] = ["map", "walls", "water"].map((name) => `#level [name=${name}]`);

/** A grey PNG of one row. */
function png(...greys) {
  const word = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const chunk = (name, data) => {
    const body = Buffer.concat([Buffer.from(name), data]);
    return [word(data.length), body, word(crc32(body))];
  };
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    ...chunk("IHDR", Buffer.concat([word(greys.length), word(1), Buffer.from([8, 0, 0, 0, 0])])),
    ...chunk("IDAT", deflateSync(Buffer.from([0, ...greys]))),
    ...chunk("IEND", Buffer.alloc(0)),
  ]);
}

/** Waits until the page has the world that the tool gives for so many monsters and these flags. */
function runs(page, monsters, ...flags) {
  return textOf(page, "#hash", toolHash(20, write("tool.toml", crowd(monsters)), ...flags));
}

/** The texts that the page can bring back, the likeliest first. */
async function earlierTexts(page) {
  return (await page.locator("#texts option").allTextContents())
    .slice(1)
    .map((it) => it.split(": ")[1]);
}

test("two tabs never overwrite each other's text", async () => {
  const first = await openStill("?own&ticks=0");
  await first.fill("#toml", "seed = 1");
  const second = await openStill(link("seed = 2"), { beside: first });
  // A browser takes a moment to pass one tab's storage on to another.
  const isStored = (text) => Object.values(localStorage).some((it) => it.includes(text));
  await first.fill("#toml", "seed = 11");
  await second.waitForFunction(isStored, "seed = 11");
  await second.fill("#toml", "seed = 22");
  await first.waitForFunction(isStored, "seed = 22");
  // The first tab's world loads after the second's typing, and is no newer for that.
  await first.click("#restart");
  await first.waitForTimeout(1000);
  await settled(first);
  // A tab with no link opens on the newest text, and its typing leaves that text alone too.
  const third = await openStill("?own&ticks=0", { beside: first });
  assert.equal(await third.inputValue("#toml"), "seed = 22");
  await third.fill("#toml", "seed = 33");
  for (const [page, text] of [
    [first, "seed = 11"],
    [second, "seed = 22"],
  ]) {
    await page.reload();
    await textOf(page, "#hash");
    assert.equal(await page.inputValue("#toml"), text);
    await page.close();
  }
  await third.reload();
  await textOf(third, "#hash");
  assert.deepEqual(await earlierTexts(third), ["seed = 22", "seed = 11"]);
  await third.selectOption("#texts", { index: 2 });
  assert.equal(await third.inputValue("#toml"), "seed = 11");
});

for (const [name, screen] of Object.entries({ LAPTOP, PHONE })) {
  test(`${name}: a dropped scenario and the earlier text swap, and a mistake is in view`, async () => {
    const [page, typed] = [await openStill("?own&ticks=0", screen), "[crowd]\nmonsers = 7"];
    await page.fill("#toml", typed);
    write("scenario.toml", typed);
    const error = await textOf(page, "#message");
    assert.ok(tool("scenario.toml").stderr.includes(error), error);
    await assertInView(page, "#notice");
    await drop(
      page,
      write("notepad.toml", Buffer.from("\ufeff[crowd]\r\nmonsters = 9\r\n", "utf16le")),
    );
    await textOf(page, "#crowd", /^9 monsters/);
    await page.fill("#toml", crowd(8));
    for (const text of [typed, crowd(8), typed]) {
      await page.click("#undo");
      assert.equal(await page.inputValue("#toml"), text);
    }
    await page.reload();
    await textOf(page, "#message", "monsers");
    await page.click("#undo");
    await textOf(page, "#crowd", /^8 monsters/);
  });
}

test("a reload straight after typing has the last keystroke", async () => {
  const page = await openStill(link("seed = 1"));
  for (const text of ["seed = 12", "seed = 123"]) {
    const reloaded = page.waitForEvent("load");
    await page.locator("#toml").evaluate((editor, text) => {
      for (editor.value of [`${text} # first`, text]) editor.dispatchEvent(new Event("input"));
      location.reload();
    }, text);
    await reloaded;
    await textOf(page, "#hash");
    assert.equal(await page.inputValue("#toml"), text);
  }
});

test(
  "a reload has the last edit, though the address changes meanwhile",
  CHROMIUM_ONLY,
  async () => {
    const page = await openStill(link("seed = 1"));
    await page.fill("#toml", "seed = 12");
    await page.waitForURL(/12$/);
    // The address lags behind an edit, and here catches up once the reload has read it.
    await page.evaluate(() => {
      history.replaceState(history.state, "", "#toml=seed+%3D+1");
      window.onbeforeunload = () => history.replaceState(history.state, "", "#toml=seed+%3D+12");
    });
    await page.reload();
    await textOf(page, "#hash");
    assert.equal(await page.inputValue("#toml"), "seed = 12");
  },
);

test("a link that is reloaded before the page has started still opens", async () => {
  const page = await openStill(link("seed = 1"));
  await page.fill("#toml", "seed = 12");
  await page.route("**/main.js", (route) => route.fulfill({ contentType: "text/javascript" }), {
    times: 1,
  });
  await page.goto(new URL(link("seed = 2").replace("20", "21"), page.url()).href);
  await page.reload();
  await textOf(page, "#hash");
  assert.equal(await page.inputValue("#toml"), "seed = 2");
});

test("the texts that release 0.2 stored still open", async () => {
  const prepare = () => {
    if (!origin.startsWith("http")) return;
    localStorage.setItem("hordekeep.scenario", "seed = 3");
    localStorage.setItem("hordekeep.earlier", '["seed = 1", "seed = 2"]');
  };
  const page = await openStill("?own&ticks=0", { prepare });
  assert.equal(await page.inputValue("#toml"), "seed = 3");
  assert.deepEqual(await earlierTexts(page), ["seed = 2", "seed = 1"]);
});

test("where storage is full the page says so, and texts still swap", async () => {
  const prepare = () => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  };
  const page = await openStill("?own&ticks=0", { prepare });
  await page.fill("#toml", crowd(2));
  await textOf(page, "#limits", "storage is full");
  await drop(page, write("three.toml", crowd(3)));
  await page.click("#undo");
  assert.equal(await page.inputValue("#toml"), crowd(2));
});

/** Random floor, which does not compress, with one letter to name as wall. */
const LARGE = Array.from({ length: 400 }, () =>
  Array.from(randomBytes(500), (byte) => "..##"[byte % 4]).join(""),
)
  .join("\n")
  .replace(".", "a");

for (const [size, level] of Object.entries({ small: CELL, large: LARGE })) {
  test(`a ${size} level and its fields outlast a reload and Back, and go into a link`, async () => {
    const flags = ["--map", "cave.txt", "--walls", "a"];
    const page = await openStill(link(crowd(4)));
    await drop(page, write("cave.txt", level));
    await enter(page, WALLS, "a");
    await runs(page, 4, ...flags);
    await page.reload();
    await runs(page, 4, ...flags);
    await page.click("#to-learn");
    await page.reload();
    await settled(page);
    await page.goBack();
    await runs(page, 4, ...flags);
    assert.deepEqual([await page.inputValue(MAP), await page.inputValue(WALLS)], ["cave.txt", "a"]);

    const fresh = await open(page.url(), PHONE);
    if (size === "large") {
      assert.match(await page.textContent("#limits"), /cave\.txt/);
      await textOf(fresh, "#message", "Drop cave.txt");
      await assertInView(fresh, "#notice");
      await fresh.reload();
      await textOf(fresh, "#message", "Drop cave.txt");
      await fresh.setInputFiles("#files", pathOf("cave.txt"));
    }
    await runs(fresh, 4, ...flags);
  });
}

test("a link to a long text, or one that is cut short, names what to drop", async () => {
  const page = await openStill(link(crowd(1)));
  await drop(
    page,
    write("long.toml", `${crowd(6)}\n# ${"x".repeat(20_000)}`),
    write("cell.txt", CELL),
  );
  await page.waitForURL(/long=/);
  const fresh = await open(page.url().slice(0, -9));
  await textOf(fresh, "#message", "Drop long.toml");
  await fresh.fill("#toml", crowd(6));
  await textOf(fresh, "#message", "Drop cell.txt");
  await drop(fresh, pathOf("cell.txt"));
  await runs(fresh, 6, "--map", "cell.txt");
});

test("a long text that came by a link outlasts a reload", async () => {
  const text = `${crowd(6)}\n# ${"x".repeat(20_000)}`;
  const page = await openStill(link(text));
  await page.waitForURL(/long=/);
  await page.reload();
  await runs(page, 6);
});

test("a level asks for its tileset; the tileset's picture is no level, but another is", async () => {
  const page = await openStill(link(crowd(5)));
  await drop(page, write("maps/1 #.tmx", LEVEL));
  await textOf(page, "#message", "art/keep.tsx");
  await drop(page, write("art/keep.tsx", TILESET));
  await runs(page, 5, "--map", "maps/1 #.tmx");
  assert.ok(await page.locator("#notice").isHidden());
  assert.match(await page.textContent("#notes"), /collides/);
  await enter(page, WATER, '"Pond"');
  await runs(page, 5, "--map", "maps/1 #.tmx", "--water", "Pond");
  await drop(page, write("art/keep.png", png(255, 0)));
  await textOf(page, "#message", /not read by 1 #.tmx: keep.png/);
  await drop(page, write("hall.png", png(0, 255, 255, 255, 0)));
  await runs(page, 5, "--map", "hall.png");
  assert.equal(await page.inputValue(WATER), "");
  await page.selectOption(MAP, "1 #.tmx");
  await runs(page, 5, "--map", "maps/1 #.tmx", "--water", "Pond");
});

test("a refused file changes nothing, and does not stop the next", async () => {
  const page = await openStill(link(crowd(2)));
  await drop(page, write("cell.txt", CELL));
  await enter(page, WALLS, "a");
  await runs(page, 2, "--map", "cell.txt", "--walls", "a");
  await drop(page, write("my cell.txt", Buffer.from("ffd8ffe000104a4649460000", "hex")));
  const error = await textOf(page, "#message", "my cell.txt");
  assert.ok(tool("--map", "my cell.txt").stderr.includes(error), error);
  assert.equal(await page.textContent("#notes"), "");
  await drop(page, write("Cargo.toml", "[package]"));
  await textOf(page, "#message", "package");
  await page.fill("#toml", crowd(3));
  await runs(page, 3, "--map", "cell.txt", "--walls", "a");
  assert.equal(await page.inputValue(WALLS), "a");
  await drop(page, write("l.txt", "#..#"));
  await runs(page, 3, "--map", "l.txt");
});

test("a refused level can be mended by its flags, from any part of the page", async () => {
  const page = await open("?tour=patrol");
  await ticksPass(page, 1);
  await drop(page, write("stars.txt", "#..*..#\n#.....#"));
  await textOf(page, "#message", "stars.txt");
  await textOf(page, "#kinds", "hound");
  await ticksPass(page, 2);
  await enter(page, "#refused [name=walls]", "*");
  await page.waitForURL(/map=stars.txt&walls=\*/);
  assert.ok(await page.locator("#refused").isHidden());
});

test(
  "a folder runs without its Cargo.toml, and an edited tileset replaces its own",
  CHROMIUM_ONLY,
  async () => {
    write("game/Cargo.toml", '[package]\nname = "game"');
    write("game/maps/a.tmx", LEVEL);
    write("game/art/keep.tsx", TILESET);
    const page = await openStill(link(crowd(5)));
    await drop(page, pathOf("game"));
    await runs(page, 5, "--map", "game/maps/a.tmx");
    await textOf(page, "#message", /Passed over.*Cargo\.toml/);
    await drop(page, write("game/art/keep.tsx", TILESET.replace('id="1"', 'id="0"')));
    await runs(page, 5, "--map", "game/maps/a.tmx");
    await page.waitForURL(/files=/);
    await textOf(await open(page.url()), "#crowd", /^5 monsters/);
  },
);

test("a folder's Tiled project is read, whatever its name", CHROMIUM_ONLY, async () => {
  const members = [{ name: "solid", type: "bool", value: true }];
  const propertyTypes = [{ id: 1, name: "Crate", type: "class", useAs: ["tile"], members }];
  write("town/town.tiled-project", JSON.stringify({ propertyTypes }));
  write("town/maps/a.tmx", LEVEL.replace('"Pond"', '"Walls"'));
  write("town/art/keep.tsx", TILESET.replace(/<tile id.*<\/tile>/, '<tile id="1" type="Crate"/>'));
  const page = await openStill(link(crowd(5)));
  await drop(page, pathOf("town"));
  await runs(page, 5, "--map", "town/maps/a.tmx");
  assert.match(await page.textContent("#notes"), /solid/);
});

test("a scenario runs on the level that comes with it, unless it has a map", async () => {
  const page = await openStill(link(crowd(1)));
  await drop(
    page,
    write("few.toml", '[map]\nspawns = { a = "imp", b = "imp" }'),
    write("cell.txt", CELL),
  );
  await textOf(page, "#hash", toolHash(20, "few.toml", "--map", "cell.txt"));
  await drop(page, write("far.toml", `map.file = "far.txt"\n${crowd(3)}`));
  await textOf(page, "#message", "far.txt");
  await drop(page, write("far.txt", "#.....#"));
  await textOf(page, "#hash", toolHash(20, "far.toml"));
  assert.equal(await page.inputValue(MAP), "");
});

test("a user's names stay text", async () => {
  const [page, name] = [await openStill("?own&ticks=0"), "<img src=x>"];
  const file = { name: `${name}.txt`, mimeType: "text/plain", buffer: Buffer.alloc(3) };
  await page.setInputFiles("#files", file);
  await textOf(page, "#message", name);
  await page.fill("#toml", `kind."${name}".like = "imp"\ncrowd.mix."${name}" = 1`);
  await textOf(page, "#kinds", name);
  assert.equal(await page.locator("main img").count(), 0);
});
