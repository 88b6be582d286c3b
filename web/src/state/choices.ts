/** All that the user can choose, and the simulation that follows from it. */

import starter from "../../tour/own.toml";
import { grouped } from "../format";
import { MOST_MONSTERS, OVERLAYS, type Overlay, type Setup } from "../protocol";
import { type Lesson, TOUR } from "../tour";
import { NO_FILES, newId, type Pack } from "./packs";

export const PARTS = ["learn", "scale", "own"] as const;
export type Part = (typeof PARTS)[number];

/** Each stands for the tool's flag of that name. */
export const FLAGS = ["walls", "water", "cover", "level"] as const;
export type Flags = Partial<Record<(typeof FLAGS)[number], string>>;

export interface Choices {
  part: Part;
  learn: { lesson: Lesson; isRuleOn: boolean };
  /** A null leaves the scenario's own value. */
  scale: { scenario: string; monsters: number | null; seed: string | null; simd: boolean };
  work: Work;
  /** A null leaves the part's default. */
  look: { ticks: number | null; show: Overlay[] | null; view: string | null };
}

/** What the user has typed and dropped. */
export interface Work {
  /** The key to store it under. A text that replaces another has a new key, so both are kept. */
  draft: string;
  name: string;
  /** Null if it came by a link that was too short for it. */
  text: string | null;
  pack: Pack;
  /** The file that replaces the scenario's map, or "" for none. */
  map: string;
  /** By map, so that one level's flags never apply to another. */
  flags: Record<string, Flags>;
  /** The files that the last good set-up read. */
  used: string[];
  /** Those files as a link carries them, if they are small enough. */
  carried: string | null;
}

export const NO_LOOK: Choices["look"] = { ticks: null, show: null, view: null };
export const STARTER = { name: "scenario.toml", text: starter };

export function newWork(): Work {
  const level = { pack: NO_FILES, map: "", flags: {}, used: [], carried: null };
  return { draft: newId(), ...STARTER, ...level };
}

export function firstChoices(): Choices {
  return {
    part: "learn",
    learn: { lesson: TOUR[0], isRuleOn: true },
    scale: { scenario: "horde", monsters: 20_000, seed: null, simd: true },
    work: newWork(),
    look: NO_LOOK,
  };
}

/** Differs between choices that the browser's Back should step between. */
export function pageOf({ part, learn }: Choices): string {
  return part === "learn" ? `${part} ${learn.lesson.id}` : part;
}

export function overlaysOf({ part, learn, look }: Choices): readonly Overlay[] {
  const defaults: Record<Part, readonly Overlay[]> = {
    learn: learn.lesson.overlays ?? OVERLAYS.filter((overlay) => overlay !== "field"),
    scale: [],
    own: ["cones", "rays", "crumbs"],
  };
  return look.show ?? defaults[part];
}

export function setupOf({ part, learn: { lesson, isRuleOn }, scale, work }: Choices): Setup {
  if (part === "own") return setupOfWork(work);
  if (part === "learn") {
    const settings = isRuleOn ? [] : lesson.off.settings;
    return { name: lesson.id, text: lesson.text, settings, simd: true, squad: lesson.squad };
  }
  const settings: Setup["settings"] = [];
  if (scale.monsters !== null) settings.push(["crowd.monsters", `${scale.monsters}`]);
  if (scale.seed !== null) settings.push(["seed", scale.seed]);
  return { name: scale.scenario, settings, simd: scale.simd };
}

function setupOfWork({ name, text, pack, map, flags }: Work): Setup {
  if (text === null) {
    throw new Error(
      `This link was made on a scenario that is too long for a link to carry. Drop ${name} here, or paste its text.`,
    );
  }
  // Notes and errors put names in quotes, which a shell would take off a pasted flag.
  const unquoted = (value = ""): string =>
    value.replace(/(^|,)\s*(["'])(.+?)\2\s*(?=,|$)/g, "$1$3");
  const given = [["file", map], ...FLAGS.map((flag) => [flag, unquoted(flags[map]?.[flag])])];
  // A setting's value is read as TOML, in which JSON's quoting keeps any name a string.
  const settings = given.flatMap(([key, value]): Setup["settings"] =>
    value ? [[`map.${key}`, JSON.stringify(value)]] : [],
  );
  return { name, text, settings, simd: true, files: pack.files };
}

/** Reads a whole number as a scenario does, as in `2_500` or `2.5k`, or as the page writes it. */
export function parseCount(text: string, most: number): number {
  const plain = text.trim().replace(/_|[,\s](?=\d{3}(\D|$))/g, "");
  const [, digits, suffix = ""] = /^(\d+(?:\.\d+)?(?:e\d+)?)([km]?)$/i.exec(plain) ?? [];
  const unit = { k: 1e3, m: 1e6 }[suffix.toLowerCase()] ?? 1;
  const count = Number((Number(digits) * unit).toPrecision(15));
  if (Number.isInteger(count) && count <= most) return count;
  throw new Error(`write a whole number from 0 to ${grouped(most)}`);
}

export function parseMonsters(text: string): number {
  return parseCount(text, MOST_MONSTERS);
}

/** A seed stays text, since it may have more digits than a number holds. */
export function parseSeed(text: string): string {
  const most = 2n ** 64n - 1n;
  if (/^\d+$/.test(text.trim()) && BigInt(text) <= most) return `${BigInt(text)}`;
  try {
    return `${parseCount(text, 1e15)}`;
  } catch {
    throw new Error(`write a whole number from 0 to ${most}`);
  }
}
