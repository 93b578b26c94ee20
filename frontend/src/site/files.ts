/** Files that were chosen or dropped, each under its path within its folder. */

export interface Chosen {
  path: string;
  file: File;
}

const BATCH_FILES = 50;
const BATCH_BYTES = 32 * 2 ** 20;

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
