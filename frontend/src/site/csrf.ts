/** From the cookie, since logging in again replaces it. */
export function csrfToken(): string {
  return /(?:^|; )sowsight_csrf=([^;]*)/.exec(document.cookie)?.[1] ?? "";
}
