import type { Hormones } from "../charts/types";
import type {
  Config,
  EarlierEye,
  Frame,
  HormoneStage,
  Pig,
  Prompt,
  Readiness,
  Revision,
  Rle,
  Shapes,
  Stall,
  Verdict,
} from "./types";

const TIMEOUT_MS = 20_000;
const KEEPALIVE_LIMIT = 48_000; // browsers refuse to finish requests of over 64 KiB for a closed page

export interface LabelBody {
  id: string;
  based_on: string | null;
  finished: boolean;
  shapes: Shapes;
  hormones_visible: boolean;
  prelabels_visible: boolean;
  seconds: number;
}

interface ErrorBody {
  detail?: string;
  errors?: Record<string, unknown>;
  theirs?: Revision;
}

/** The server answered, with an error. Any other failure means that no answer came. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly body: ErrorBody,
  ) {
    super(body.detail ?? `HTTP ${status}`);
  }
}

export class Api {
  constructor(private readonly config: Config) {}

  frame(id: number): Promise<Frame> {
    return this.request("GET", `frames/${id}/`);
  }

  correctFrame(id: number, changes: Partial<Pick<Frame, "pig" | "taken_at">>): Promise<Frame> {
    return this.request("PATCH", `frames/${id}/`, changes);
  }

  saveLabel(frame: number, body: LabelBody): Promise<Revision> {
    // The author is named because someone else may have logged in on this browser since.
    return this.request("POST", `frames/${frame}/labels/`, { ...body, author: this.config.user_id }, true);
  }

  review(frame: number, revision: string, verdict: Verdict, comment: string): Promise<unknown> {
    return this.request("POST", `frames/${frame}/reviews/`, { revision, verdict, comment });
  }

  queue(exclude: number[], count: number, recount: boolean): Promise<{ frames: Frame[]; remaining: number | null }> {
    const { task, mode, filters } = this.config;
    return this.request("POST", "queue/", { task, mode, filters, exclude, count, recount });
  }

  flag(frame: number, comment: string): Promise<unknown> {
    return this.request("POST", `frames/${frame}/flag/`, { comment });
  }

  unflag(frame: number): Promise<unknown> {
    return this.request("DELETE", `frames/${frame}/flag/`);
  }

  presence(frame: number): Promise<{ others: string[] }> {
    return this.request("POST", `frames/${frame}/presence/`, {});
  }

  earlierEyes(frame: number): Promise<EarlierEye[]> {
    return this.request("GET", `frames/${frame}/earlier/`);
  }

  prepareSegment(frame: number): Promise<Readiness> {
    return this.request("GET", `frames/${frame}/segment/`);
  }

  /** There is no mask while the frame is still being prepared. */
  segment(frame: number, prompt: Prompt): Promise<{ mask?: Rle }> {
    return this.request("POST", `frames/${frame}/segment/`, prompt);
  }

  pig(id: number): Promise<Pig> {
    return this.request("GET", `pigs/${id}/`);
  }

  searchPigs(text: string): Promise<{ next: string | null; results: Pig[] }> {
    return this.request("GET", `pigs/?${new URLSearchParams({ search: text })}`);
  }

  hormones(pig: number): Promise<Hormones> {
    return this.request("GET", `pigs/${pig}/hormones/`);
  }

  stage(pig: number, at: string): Promise<HormoneStage> {
    return this.request("GET", `pigs/${pig}/stage/?${new URLSearchParams({ at })}`);
  }

  stalls(frame: number): Promise<Stall[]> {
    return this.request("GET", `frames/${frame}/stalls/`);
  }

  private async request<Answer>(method: string, path: string, data?: object, outlastPage = false): Promise<Answer> {
    const body = data && JSON.stringify(data);
    const response = await fetch(this.config.api + path, {
      method,
      body,
      headers: { Accept: "application/json", "Content-Type": "application/json", "X-CSRFToken": this.csrf() },
      keepalive: outlastPage && body !== undefined && body.length < KEEPALIVE_LIMIT,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.ok) return (response.status === 204 ? undefined : await response.json()) as Answer;
    throw new ApiError(response.status, (await response.json().catch(() => ({}))) as ErrorBody);
  }

  /** Read for each request, since logging in again replaces it. */
  private csrf(): string {
    const prefix = `${this.config.csrf_cookie}=`;
    const cookie = document.cookie.split("; ").find((text) => text.startsWith(prefix));
    return cookie?.slice(prefix.length) ?? "";
  }
}
