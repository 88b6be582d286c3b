/** Works out what dropped files are for: a new level, a scenario, or parts of a level that is there. */

import type { Engines } from "../engine";
import type { Work } from "../state/choices";
import { newId } from "../state/packs";
import type { Offer, State, Text } from "../state/store";
import { isWithinLimits, toText } from "./files";

type Files = ReadonlyMap<string, Uint8Array>;

/** An offer, and the paths of the files that its level is known to read or to lack. */
type Level = Offer & { needs: string[] };

/** A file with one of these endings is a level, and never a part of one. */
const WHOLE_LEVELS = ["tmx", "tmj", "ldtk", "map"];
/** The endings of level files, with those that are most surely levels first. */
const LEVEL_ENDINGS = [...WHOLE_LEVELS, "ldtkl", "txt", "pgm", "json", "png"];
const NEVER_LEVELS = ["tsx", "tsj", "tx", "tj", "toml", "tiled-project", "tiled-session"];
/** The keys that give a scenario a map of its own. No other table has them. */
const HAS_MAP = /^[^#\n]*\b(rows|file|floor_tiles)["']?\s*=/m;

function ending(path: string): string {
  return path.split(".").at(-1)?.toLowerCase() ?? "";
}

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** The files that may be levels, the likeliest first. */
export function levelsAmong(paths: Iterable<string>): string[] {
  const rank = (path: string): number => LEVEL_ENDINGS.indexOf(ending(path)) >>> 0;
  const levels = [...paths].filter((path) => !NEVER_LEVELS.includes(ending(path)));
  return levels.sort((a, b) => rank(a) - rank(b) || a.localeCompare(b));
}

/** The first scenario among the files, and why each other `.toml` is passed over. */
export async function scenarioAmong(
  files: Files,
  engines: Engines,
): Promise<[Text | null, string[]]> {
  const depth = (path: string): number => path.split("/").length;
  const texts = [...files]
    .filter(([path]) => ending(path) === "toml")
    .map(([name, bytes]) => ({ draft: newId(), name, text: toText(bytes) }))
    .filter(({ text }) => files.size === 1 || text.trim())
    .sort((a, b) => depth(a.name) - depth(b.name) || a.name.localeCompare(b.name));
  const faults = texts.length > 0 ? await engines.once("check", texts) : [];
  const scenario = texts[faults.indexOf(null)] ?? null;
  if (!scenario && texts.length === files.size) throw new Error(faults.join("\n"));
  const reasons = texts.map(({ name }, at) =>
    faults[at]
      ? `Passed over, as no scenario: ${faults[at]}`
      : `Passed over: ${name}. Drop it alone to run it.`,
  );
  return [scenario, reasons.filter((_, at) => texts[at] !== scenario)];
}

/** What to ask for after a drop. Files add up, so that a tileset can follow its level. */
export function offerOf(dropped: Files, scenario: Text | null, { choices, refused }: State): Offer {
  const reads = refused?.refusal.reads;
  const waiting = refused &&
    reads && { ...refused.offer, needs: [...reads.used, ...reads.missing] };
  const isForWaiting = waiting && [...dropped.keys()].some(isPartOf(waiting));
  const { needs, ...base } = isForWaiting ? waiting : levelOf(choices.work);
  const known = [...base.pack.files.keys(), ...choices.work.used];
  const placed = new Map([...dropped].map(([path, bytes]) => [place(path, known, needs), bytes]));
  const merged = new Map([...base.pack.files, ...placed]);
  const files = isWithinLimits([...merged.values()].map((it) => it.length)) ? merged : placed;
  const hasOwnMap = scenario && HAS_MAP.test(scenario.text);
  const map = hasOwnMap ? "" : mapAmong([...placed.keys()], { ...base, needs });
  const flags = { ...base.flags };
  // The flags of a scenario's own map go with that scenario.
  if (scenario) flags[""] = {};
  // A link's flags apply to its level, from whichever folder that is dropped.
  const wasAbsent = !base.pack.files.has(base.map) && nameOf(map) === nameOf(base.map);
  if (map && wasAbsent) flags[map] = { ...base.flags[base.map] };
  return { ...base, ...scenario, pack: { id: newId(), files }, map, flags };
}

/** A word on each loose file that the running world has no use for. */
export function unusedAmong(dropped: Files, { used, map }: Work): string[] {
  const isUsed = (path: string): boolean => used.some((it) => nameOf(it) === path);
  const loose = [...dropped.keys()].filter(
    (path) => !path.includes("/") && ending(path) !== "toml",
  );
  const unused = loose.filter((path) => !isUsed(path));
  if (unused.length === 0) return [];
  const hint =
    levelsAmong(unused).length > 0 ? " To run one as the level, choose it under --map." : "";
  return [`Kept, but not read by ${map || "the scenario"}: ${unused.join(", ")}.${hint}`];
}

function levelOf({ pack, map, flags, used }: Work): Level {
  return { pack, map, flags, needs: used };
}

/** A loose file has lost its folder, so it replaces the file of its name if there is just one. */
function place(path: string, known: string[], needs: string[]): string {
  const twins = [...new Set(known.filter((it) => nameOf(it) === path))];
  const needed = twins.filter((it) => needs.includes(it));
  const [only, another] = needed.length > 0 ? needed : twins;
  return only !== undefined && another === undefined ? only : path;
}

/** Tests for a file that a level needs, or that it names, as a tileset names its picture. */
function isPartOf({ pack, needs }: Level): (path: string) => boolean {
  const texts = needs.map((path) => toText(pack.files.get(path) ?? new Uint8Array()));
  return (path) => {
    const name = nameOf(path);
    if (needs.some((it) => nameOf(it) === name)) return true;
    if (ending(path) === "tiled-project") return needs.some((it) => ending(it) === ending(path));
    const isNamedIn = (text: string): boolean =>
      text.includes(`"${name}"`) || text.includes(`/${name}"`);
    return !WHOLE_LEVELS.includes(ending(path)) && texts.some(isNamedIn);
  };
}

/** The level to run. Files that come with a part of the present one are its parts too. */
function mapAmong(paths: string[], level: Level): string {
  if (paths.includes(level.map)) return level.map;
  const [likeliest] = levelsAmong(paths.filter((path) => !level.needs.includes(path)));
  if (likeliest === undefined) return level.map;
  const isSameName = nameOf(likeliest) === nameOf(level.map);
  const isAskedByScenario = level.map === "" && isPartOf(level)(likeliest);
  const isWhole = WHOLE_LEVELS.includes(ending(likeliest)) && !isAskedByScenario;
  return isSameName || isWhole || !paths.some(isPartOf(level)) ? likeliest : level.map;
}
