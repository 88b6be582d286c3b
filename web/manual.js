// Writes the manual into the site, so that the page can link to it wherever it is hosted.

import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path/posix";
import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";

const OUT = "dist/manual";
const docs = readdirSync("../docs").filter((name) => name.endsWith(".md"));
const pages = ["README.md", "BENCHMARKS.md", ...docs.map((name) => `docs/${name}`)];

function render(page) {
  const isRemote = (href) => /^(https?:|#)/.test(href);
  const target = (href) => join(dirname(page), href.split("#")[0]);
  const walkTokens = (token) => {
    if (!token.href || isRemote(token.href)) return;
    const path = target(token.href);
    if (token.type === "image") cpSync(join("..", path), join(OUT, path));
    else if (pages.includes(path)) token.href = token.href.replace(".md", ".html");
    // The site has no source files to link to.
    else token.type = "em";
  };
  const root = relative(dirname(join(OUT, page)), "dist");
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>hordekeep: ${page}</title>
<link rel="icon" href="${root}/icon.svg">
<link rel="stylesheet" href="${root}/manual.css">
<nav><a href="${root}/index.html">Play</a> · <a href="${root}/manual/README.html#manual">Contents</a></nav>
${new Marked(gfmHeadingId(), { walkTokens }).parse(readFileSync(join("..", page), "utf8"))}`;
}

mkdirSync(join(OUT, "docs"), { recursive: true });
for (const page of pages) writeFileSync(join(OUT, page.replace(".md", ".html")), render(page));
