/** Reads what the user drops or picks. Nothing leaves the device. */

const MOST_FILES = 4096;
const MOST_BYTES = 300 * 2 ** 20;

export type Found = [path: string, file: File][];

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

export function isWithinLimits(sizes: number[]): boolean {
  return sizes.length <= MOST_FILES && sizes.reduce((sum, size) => sum + size, 0) <= MOST_BYTES;
}

export async function read(found: Found): Promise<Map<string, Uint8Array>> {
  if (found.length === 0) throw new Error("There are no files in that.");
  if (!isWithinLimits(found.map(([, file]) => file.size))) {
    throw new Error("That is over 4,096 files or 300 MiB. Drop just the level and its tilesets.");
  }
  const files = new Map<string, Uint8Array>();
  for (const [path, file] of found) files.set(path, new Uint8Array(await file.arrayBuffer()));
  return files;
}

/** UTF-8, or UTF-16 with its byte-order mark. */
export function toText(bytes: Uint8Array): string {
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  // A text area has only this kind of line ending.
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, "\n");
}
