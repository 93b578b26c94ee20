/** Files that were chosen or dropped, each under its path within its folder. */

export interface Chosen {
  path: string;
  file: File;
}

const BATCH_FILES = 50;
const BATCH_BYTES = 32 * 2 ** 20;

const VIDEO_SUFFIX = /\.(mp4|m4v|mov|mkv|webm|avi|asf|wmv|dav|mpe?g|ps|m?ts|m2ts)$/i;
const VIDEO_START = /^(IMKH|DHAV|DAHUA|RIFF.{4}AVI |.{4}ftyp(?!hei|hev|mif|msf|avi)|.E\xdf\xa3|0&\xb2u|\0\0.\xba)/s;
const SMALLEST_UNNAMED_VIDEO = 50_000;
const FINGERPRINT_BYTES = 2 ** 16;

/** By its name or, where the name says nothing, by its first bytes. */
export async function isVideo({ file }: Chosen): Promise<boolean> {
  if (file.name.startsWith("._")) return false;
  if (VIDEO_SUFFIX.test(file.name)) return true;
  if (file.size < SMALLEST_UNNAMED_VIDEO || /^(image|text)\//.test(file.type)) return false;
  return VIDEO_START.test(String.fromCharCode(...(await bytesAt(file, 0, 12))));
}

/** FNV-1a of its start, middle and end. Browsers offer no digest over plain HTTP, as on a farm's own network. */
export async function fingerprintOf(file: File): Promise<string> {
  const starts = [0, Math.floor(file.size / 2), Math.max(file.size - FINGERPRINT_BYTES, 0)];
  const parts = await Promise.all(starts.map((start) => bytesAt(file, start, FINGERPRINT_BYTES)));
  return parts.map((part) => part.reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193) >>> 0, 0x811c9dc5)).join("-");
}

async function bytesAt(file: File, start: number, length: number): Promise<Uint8Array> {
  return new Uint8Array(await file.slice(start, start + length).arrayBuffer());
}

export function chosenIn(input: HTMLInputElement): Chosen[] {
  return [...(input.files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
}

export async function droppedIn(transfer: DataTransfer): Promise<Chosen[]> {
  // The items can be read only until the drop event returns.
  const items = [...transfer.items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const found = items.map(async (item) =>
    item instanceof File ? [{ path: item.name, file: item }] : item ? walk(item) : [],
  );
  return (await Promise.all(found)).flat();
}

async function walk(entry: FileSystemEntry): Promise<Chosen[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Chosen[][] = [];
  // A reader gives at most a hundred entries at a time.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return found.flat();
    found.push(...(await Promise.all(entries.map(walk))));
  }
}

export function bytesOf(files: Chosen[]): number {
  return files.reduce((sum, { file }) => sum + file.size, 0);
}

/** As many of the first files as make one request. */
export function nextBatch(files: Chosen[]): Chosen[] {
  let bytes = 0;
  return files.slice(0, BATCH_FILES).filter(({ file }, index) => (bytes += file.size) <= BATCH_BYTES || index === 0);
}
