export type Task = "eyes" | "tags";
export type Side = "left" | "right" | "unknown";
export type Verdict = "accepted" | "returned";
export type Box = readonly [x: number, y: number, width: number, height: number];

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Rle {
  size: readonly [height: number, width: number];
  counts: string;
}

export interface Shape {
  readonly id: string;
  /** Empty from the moment a shape is drawn until the person gives it a class. */
  readonly label: string;
  readonly box: Box;
  readonly mask: Rle | null;
  readonly side: Side;
  readonly pig: number | null;
  readonly prelabel: number | string | null;
  readonly provenance?: string;
}

export type Shapes = readonly Shape[];

export interface Revision {
  id: string;
  author: string | null;
  source: "editor" | "import" | "simulated";
  created_at: string;
  finished: boolean;
  shapes: Shapes;
}

export interface Prelabel extends Pick<Shape, "label" | "box" | "mask"> {
  id: number | string;
  score: number;
}

export interface Frame extends Size {
  id: number;
  task: Task;
  name: string;
  image_url: string;
  state: "waiting" | "started" | "labelled" | Verdict;
  camera_name: string | null;
  pig: number | null;
  pig_name: string | null;
  taken_at: string | null;
  revision: Revision | null;
  prelabels: { model: number; model_name: string; objects: Prelabel[] } | null;
  review: { verdict: Verdict; comment: string; reviewer: string } | null;
  can_review: boolean;
}

export interface Pig {
  id: number;
  name: string;
}

export interface Config {
  api: string;
  pages: string;
  user_id: number;
  csrf_cookie: string;
  login_url: string;
  time_zone: string;
  task: Task;
  mode: "label" | "review" | "view";
  classes: { key: string; name: string; hotkey: string | number }[];
  frame: Frame | null;
}
