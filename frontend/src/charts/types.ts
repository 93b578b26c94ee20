export interface Result {
  analyte: "E2" | "P4" | "LH";
  value: number;
  unit: string;
  comparator: "" | "<" | ">";
  drawn_at: string;
  /** When false only the day is known, and `drawn_at` is its noon. */
  time_known: boolean;
  reported: string;
}

export interface Hormones {
  time_zone: string;
  simulated: boolean;
  results: Result[];
}

export interface Sighting {
  frame: number;
  task: string;
  at: string;
  label: string;
  crop_url: string;
  score?: number;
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
