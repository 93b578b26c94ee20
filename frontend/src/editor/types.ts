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
  readonly tag_point?: readonly [x: number, y: number] | null;
  readonly provenance?: string;
  /** Where the server has it that the class came from. */
  readonly origin?: string;
  readonly from_hormones?: boolean;
  /** For going against a firm hormone stage. */
  readonly reason?: string;
}

export interface HormoneStage {
  stage: string;
  certainty: "firm" | "probable" | "unknown" | "conflict";
  headline: string;
  sentence: string;
  nearest_draw_hours: number | null;
}

/** A region of a frame, and the sow who stood there. */
export interface Stall {
  pig: number | null;
  box: Box;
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
  /** An imported one may have none. */
  score: number | null;
  /** A person has confirmed or changed its class on the contact sheet. */
  checked: boolean;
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
  time_origin_name: string;
  revision: Revision | null;
  prelabels: { model: number | null; model_name: string; objects: Prelabel[] } | null;
  review: { verdict: Verdict; comment: string; reviewer: string } | null;
  can_review: boolean;
  flag: { comment: string; by: string | null } | null;
  second_reading: boolean;
}

export interface EarlierEye extends Pick<Shape, "label" | "side"> {
  frame: number;
  at: string;
  crop_url: string;
}

/** What click-to-mask is told: clicks on (1) and off (0) the pig, a box round it, and the mask to repair. */
export interface Prompt {
  points: readonly (readonly [x: number, y: number, on: 0 | 1])[];
  box: Box | null;
  mask: Rle | null;
}

export interface Readiness {
  state: "ready" | "preparing" | "unavailable";
  detail?: string;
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
  filters: object;
}
