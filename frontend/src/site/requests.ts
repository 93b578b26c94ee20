import { csrfToken } from "./csrf";

const TIMEOUT_MS = 30_000;

/** The API said no, and why. Any other failure means that no answer came. */
export class RefusedError extends Error {
  constructor(
    message: string,
    readonly fields: object,
  ) {
    super(message);
  }
}

/** A GET, or a POST if there is a body. */
export async function requestJson<Answer>(url: string, body?: object): Promise<Answer> {
  const response = await fetch(url, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const answer: unknown = await response.json();
  if (response.ok) return answer as Answer;
  const { detail, errors } = answer as { detail: string; errors: object };
  throw new RefusedError(detail, errors);
}
