/** Decoded frames. Each takes 8 MB or more, so only those asked for last are kept. */
export class Images {
  private readonly loading = new Map<string, Promise<ImageBitmap>>();

  get(url: string): Promise<ImageBitmap> {
    let image = this.loading.get(url);
    if (!image) {
      image = load(url);
      this.loading.set(url, image);
      image.catch(() => this.loading.delete(url)); // so that asking again tries again
    }
    return image;
  }

  keepOnly(urls: string[]): void {
    for (const [url, image] of this.loading) {
      if (urls.includes(url)) continue;
      this.loading.delete(url);
      image.then((bitmap) => bitmap.close()).catch(() => {});
    }
    for (const url of urls) void this.get(url);
  }
}

async function load(url: string): Promise<ImageBitmap> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return createImageBitmap(await response.blob());
}
