/** Marks differ in outline as well as colour, so that they can be told apart without it. */
const CORNERS = {
  up: [0, -1.2, 1.15, 0.9, -1.15, 0.9],
  down: [0, 1.2, 1.15, -0.9, -1.15, -0.9],
  diamond: [0, -1.3, 1.3, 0, 0, 1.3, -1.3, 0],
  square: [-0.9, -0.9, 0.9, -0.9, 0.9, 0.9, -0.9, 0.9],
  dash: [-1.1, -0.4, 1.1, -0.4, 1.1, 0.4, -1.1, 0.4],
};

export type Marker = keyof typeof CORNERS | "circle";

const CLASS_MARKERS: Record<string, Marker> = {
  "not-estrus": "circle",
  "pre-estrus": "up",
  "mid-estrus": "diamond",
  "late-estrus": "square",
  tagged: "circle",
  "tag-lost": "diamond",
};

export function classMarker(label: string): Marker {
  return CLASS_MARKERS[label] ?? "dash";
}

const GLYPHS: Record<Marker, string> = { circle: "●", up: "▲", down: "▼", diamond: "◆", square: "■", dash: "–" };

/** A class's marker, for use in text. */
export function classGlyph(label: string): string {
  return label ? GLYPHS[classMarker(label)] : "?";
}

/** Fill and outline a marker in the context's current colours. */
export function drawMarker(
  context: CanvasRenderingContext2D,
  marker: Marker,
  x: number,
  y: number,
  radius: number,
): void {
  context.beginPath();
  if (marker === "circle") context.arc(x, y, radius, 0, 2 * Math.PI);
  else {
    const corners = CORNERS[marker];
    for (let i = 0; i < corners.length; i += 2) context.lineTo(x + corners[i] * radius, y + corners[i + 1] * radius);
  }
  context.closePath();
  context.fill();
  context.stroke();
}
