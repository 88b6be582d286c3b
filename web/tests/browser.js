// Serves the built site, and opens it in headless Chromium: the one on the path, or $CHROMIUM.
// $FIREFOX names a Firefox to use instead.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import esbuild from "esbuild";
import { chromium, firefox } from "playwright-core";

export const DIST = fileURLToPath(new URL("../dist", import.meta.url));

/** The hash of a style that Playwright adds for a screenshot in Firefox, and the page refuses. */
const SCREENSHOT_STYLE = "YjaKGiklmzC6wjXA513HAMmzus8VE61XCOT+SmwNZWA=";

function startBrowser() {
  const { CHROMIUM = "chromium", FIREFOX } = process.env;
  const executablePath = execFileSync("which", [FIREFOX ?? CHROMIUM])
    .toString()
    .trim();
  if (!FIREFOX) return chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader"] });
  // This channel speaks WebDriver BiDi, and so needs no build that is patched for Playwright.
  // Playwright 1.66 sends it a command that Firefox 153 lacks.
  const firefoxUserPrefs = { "webgl.force-enabled": true };
  return firefox.launch({ executablePath, channel: "moz-firefox", firefoxUserPrefs });
}

export async function launch() {
  const context = await esbuild.context({});
  const { port } = await context.serve({ servedir: DIST, host: "127.0.0.1", port: 0 });
  const origin = `http://127.0.0.1:${port}`;
  const browser = await startBrowser();
  const faults = [];

  /** Opens the page in a fresh profile or, with `beside`, in another tab of that page's profile. */
  async function open(query, { prepare, beside, ...screen } = {}) {
    const viewport = { width: 1280, height: 800 };
    const profile = beside?.context() ?? (await browser.newContext({ viewport, ...screen }));
    const page = await profile.newPage();
    page.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 120_000));
    page.on(
      "pageerror",
      ({ message }) => message.includes(SCREENSHOT_STYLE) || faults.push(message),
    );
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (it) => new URL(it.url()).origin === origin || faults.push(it.url()));
    if (prepare) await page.addInitScript(prepare);
    await page.goto(new URL(query, `${origin}/index.html`).href);
    return page;
  }

  const closePages = () => Promise.all(browser.contexts().map((profile) => profile.close()));
  const close = () => Promise.all([browser.close(), context.dispose()]);
  return { open, closePages, close, faults, version: browser.version() };
}

/** Waits for an element to have text, or text that matches, and returns it. */
export async function textOf(page, selector, hasText = /./) {
  const found = page.locator(selector, { hasText });
  await found.waitFor({ state: "attached" });
  return found.textContent();
}

/** Presses one of the buttons that measure, and returns its figures. */
export async function measure(page, button) {
  await page.click(button);
  await page
    .locator("#result:not(:empty) + #cancel[hidden]")
    .waitFor({ state: "attached", timeout: 600_000 });
  const json = await page.getAttribute("#result", "data-json");
  if (!json) throw new Error(await page.textContent("#result"));
  return JSON.parse(json);
}
