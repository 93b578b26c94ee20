export interface Result {
  analyte: "E2" | "P4" | "LH";
  /** Null if the lab could not measure it. */
  value: number | null;
  unit: string;
  comparator: "" | "<" | "≤" | ">" | "≥";
  drawn_at: string;
  /** When false only the day is known, and `drawn_at` is its noon. */
  time_known: boolean;
  reported: string;
  assay: string;
}

export interface Band {
  since: string;
  until: string;
  stage: string;
  certainty: "firm" | "probable" | "conflict";
}

export interface HerdEvent {
  kind: string;
  name: string;
  at: string;
  time_known: boolean;
  until: string | null;
}

export interface Hormones {
  time_zone: string;
  simulated: boolean;
  results: Result[];
  bands: Band[];
  events: HerdEvent[];
}

export interface Sighting {
  frame: number;
  task: string;
  at: string;
  label: string;
  crop_url: string;
  score?: number;
  origin?: string;
}

export interface Timeline extends Hormones {
  labels: Sighting[];
  predictions: (Sighting & { model: number; model_name: string })[];
  undated: number;
}

export interface LabelClass {
  key: string;
  name: string;
  task: string;
}
