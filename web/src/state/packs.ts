/** The files that the user has dropped: in memory, in the browser's database, and in a link. */

export interface Pack {
  id: string;
  files: ReadonlyMap<string, Uint8Array>;
}

export const NO_FILES: Pack = { id: "", files: new Map() };
/** A link carries at most this many characters of text, and as many of files. */
export const MOST_CARRIED = 20_000;
/** Files larger than this are not worth compressing to see whether they fit. */
const MOST_COMPRESSED = 2 ** 20;

export function newId(): string {
  return [...crypto.getRandomValues(new Uint32Array(2))].map((it) => it.toString(36)).join("");
}

/** Some of a pack's files as text for a link, or null if they are too large. */
export async function toLink({ files }: Pack, paths: string[]): Promise<string | null> {
  const chosen = [...files].filter(([path]) => paths.includes(path));
  const size = chosen.reduce((sum, [, bytes]) => sum + bytes.length, 0);
  if (chosen.length === 0 || size > MOST_COMPRESSED) return null;
  const json = JSON.stringify(chosen.map(([path, bytes]) => [path, toLatin1(bytes)]));
  const packed = await through(new CompressionStream("deflate"), json).arrayBuffer();
  const text = btoa(toLatin1(new Uint8Array(packed)));
  const inLink = text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return inLink.length <= MOST_CARRIED ? inLink : null;
}

/** Null if the text was cut short or changed, or if there is none. */
export async function fromLink(text: string | null): Promise<Pack | null> {
  if (!text || text.length > MOST_CARRIED) return null;
  try {
    const packed = fromLatin1(atob(text.replaceAll("-", "+").replaceAll("_", "/")));
    const files: [string, string][] = await through(
      new DecompressionStream("deflate"),
      packed,
    ).json();
    return { id: newId(), files: new Map(files.map(([path, it]) => [`${path}`, fromLatin1(it)])) };
  } catch {
    return null;
  }
}

function through(filter: GenericTransformStream, content: BlobPart): Response {
  return new Response(new Blob([content]).stream().pipeThrough(filter));
}

function toLatin1(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
}

function fromLatin1(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(text, (character) => character.charCodeAt(0));
}

export async function storePack({ id, files }: Pack): Promise<void> {
  await transact("readwrite", (packs) => packs.put(files, id));
}

/** Null if this browser does not have it. */
export async function loadPack(id: string): Promise<Pack | null> {
  const files = id && (await transact("readonly", (packs) => packs.get(id)).catch(() => null));
  return files ? { id, files } : null;
}

export async function deletePacksBut(kept: () => string[]): Promise<void> {
  const [ids, keptIds] = [await transact("readonly", (packs) => packs.getAllKeys()), kept()];
  for (const id of ids.filter((it) => !keptIds.includes(it as string))) {
    await transact("readwrite", (packs) => packs.delete(id));
  }
}

let database: Promise<IDBDatabase> | undefined;

async function transact<T>(
  mode: IDBTransactionMode,
  use: (packs: IDBObjectStore) => IDBRequest<T>,
): Promise<T> {
  database ??= new Promise((resolve, reject) => {
    const opening = indexedDB.open("hordekeep");
    opening.onupgradeneeded = () => opening.result.createObjectStore("packs");
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  const transaction = (await database).transaction("packs", mode);
  const request = use(transaction.objectStore("packs"));
  // Without this, a reload at once could abandon the write.
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}
