/** Reads what the user drops or picks. Nothing leaves the device. */

const MOST_FILES = 4096;
const MOST_BYTES = 300 * 2 ** 20;
/** The endings of level files, with those that are most surely levels first. */
const LEVEL_ENDINGS = ["tmx", "tmj", "ldtk", "ldtkl", "map", "txt", "pgm", "json", "png"];
const NEVER_LEVELS = ["tsx", "tsj", "tx", "tj", "toml"];

export type Found = [path: string, file: File][];

function ending(path: string): string {
  return path.split(".").at(-1)?.toLowerCase() ?? "";
}

export function isScenario(path: string): boolean {
  return ending(path) === "toml";
}

/** The files that may be levels, the likeliest first. */
export function levelsAmong(paths: string[]): string[] {
  const rank = (path: string): number => LEVEL_ENDINGS.indexOf(ending(path)) >>> 0;
  const levels = paths.filter((path) => !NEVER_LEVELS.includes(ending(path)));
  return levels.sort((a, b) => rank(a) - rank(b) || a.localeCompare(b));
}

/** Whether a level may link to this file: its own separate levels, or its tilesets' pictures. */
export function mayLink(level: string, path: string): boolean {
  const isFromEditor = ["tmx", "tmj", "ldtk"].includes(ending(level));
  return isFromEditor && ["ldtkl", "png"].includes(ending(path));
}

/** The files of a drop, those within folders too. */
export async function dropped(transfer: DataTransfer): Promise<Found> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return picked(transfer.files);
  const found: Found = [];
  for (const entry of entries) await walk(entry, found);
  return found;
}

export function picked(files: FileList | null): Found {
  return [...(files ?? [])].map((file) => [file.name, file]);
}

async function walk(entry: FileSystemEntry, found: Found): Promise<void> {
  if (found.length > MOST_FILES || entry.name.startsWith(".")) return;
  if (entry.isFile) {
    const file = await new Promise<File>((...settle) =>
      (entry as FileSystemFileEntry).file(...settle),
    );
    found.push([entry.fullPath.slice(1), file]);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...settle) =>
      reader.readEntries(...settle),
    );
    if (batch.length === 0) return;
    for (const inner of batch) await walk(inner, found);
  }
}

export function requireWithinLimits(found: Found): void {
  const bytes = found.reduce((sum, [, file]) => sum + file.size, 0);
  if (found.length > MOST_FILES || bytes > MOST_BYTES) {
    throw new Error("That is over 4,096 files or 300 MiB. Drop just the level and its tilesets.");
  }
}

/** Unlike `File.text`, this reads UTF-16 too. */
export function readText(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = (): void => resolve(reader.result as string);
    reader.onerror = (): void => reject(reader.error);
    reader.readAsText(file);
  });
}
