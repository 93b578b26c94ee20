/** Sending a video in pieces. The server knows a file that it has seen, and says where to go on from. */
import { type Chosen, fingerprintOf } from "./files";
import { post, Refusal, SignedOut } from "./sending";

export interface VideoPlan {
  api: string;
  details: object;
}

export interface Arrival {
  id: number;
  path: string;
  wasHere: boolean;
}

interface Clip {
  id: number;
  received: number;
  piece_bytes: number;
}

/** Before each new attempt after a lost connection. */
const PAUSES_MS = [500, 2000, 5000, 10_000];

export async function sendVideo(
  plan: VideoPlan,
  { path, file }: Chosen,
  onProgress: (bytes: number) => void,
): Promise<Arrival> {
  const about = JSON.stringify({ ...plan.details, path, size: file.size, fingerprint: await fingerprintOf(file) });
  let clip = await patiently(() => post<Clip>(plan.api, new Blob([about], { type: "application/json" })));
  const wasHere = clip.received === file.size;
  while (clip.received < file.size) {
    const { id, received, piece_bytes } = clip;
    const piece = file.slice(received, received + piece_bytes, "application/octet-stream");
    const address = `${plan.api}${id}/pieces/?offset=${received}`;
    clip = await patiently(() => post<Clip>(address, piece, (bytes) => onProgress(received + bytes)));
  }
  return { id: clip.id, path, wasHere };
}

/** The one video's page, or the list. */
export function pageOf(list: string, arrivals: Arrival[], cameWithOthers: boolean): string {
  const known = arrivals.filter(({ wasHere }) => wasHere).length;
  const news = [known > 0 && `known=${known}`, cameWithOthers && "others=1"].filter(Boolean).join("&");
  return `${list}${arrivals.length === 1 ? `${arrivals[0]?.id}/` : ""}${news && `?${news}`}`;
}

async function patiently<Answer>(attempt: () => Promise<Answer>): Promise<Answer> {
  for (const pause of PAUSES_MS) {
    try {
      return await attempt();
    } catch (error) {
      if (error instanceof Refusal || error instanceof SignedOut) throw error;
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }
  return attempt();
}
