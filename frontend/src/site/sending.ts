/** Posting to the site while reporting how much has gone, which fetch cannot. */
import { csrfToken } from "./csrf";

/** The server said no, and why. */
export class Refusal extends Error {}
export class SignedOut extends Error {}

export function post<Answer>(
  url: string,
  body: FormData | Blob | null,
  onProgress?: (bytes: number) => void,
): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", url);
    request.responseType = "json";
    request.setRequestHeader("X-CSRFToken", csrfToken());
    request.upload.addEventListener("progress", ({ loaded }) => onProgress?.(loaded));
    request.addEventListener("loadend", () => {
      const { detail } = (request.response ?? {}) as { detail?: string };
      if (request.status === 401 || request.responseURL.includes("/login/")) reject(new SignedOut());
      else if (request.status >= 200 && request.status < 300) resolve(request.response as Answer);
      else reject(detail ? new Refusal(detail) : new Error(request.statusText));
    });
    request.send(body);
  });
}
