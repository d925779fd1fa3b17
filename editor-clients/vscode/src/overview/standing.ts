/** The server's `status`, and the words in which every view tells it. */
import type { Scope } from "../api";

export type Action = "link" | "enable" | "disable";

/** One run of an operation. The other keys are its request. */
export interface Step {
  operation: Action;
  names: string[];
  targets: string[];
  remove?: boolean;
}

export interface Changes {
  success: boolean;
  changes: { outcome: "changed" | "unchanged" | "failed"; message: string }[];
  undoSteps: Step[];
}

/** The worst first. */
export const STATES = {
  dropped: "Dropped",
  omitted: "Left out",
  "not-found": "Not found",
  "name-only": "Name only",
  shortened: "Shortened",
  shadowed: "Shadowed",
  off: "Off",
  hidden: "Hidden",
  unknown: "Unknown",
  full: "Listed",
};
export type State = keyof typeof STATES;

export const ACTIONS: Record<Action, string> = {
  link: "Link",
  enable: "Enable",
  disable: "Disable",
};

/** The figures are null where its listing was not measured. */
export interface Assistant {
  id: string;
  title: string;
  listed: number | null;
  cut: number | null;
  tokens: number | null;
  budget: number | null;
  size: number | null;
  unit: string | null;
  logs?: { since: string; skippedRecords: number; skippedLogs: number } | null;
}

/** Each record is by the assistant's id. */
export interface Standing {
  name: string;
  location: string;
  scope: Scope;
  origin: string | null;
  tokens: number;
  tokensIn: Record<string, number>;
  states: Record<string, State>;
  reasons: Record<string, string>;
  cutIn: string[];
  actions: Record<string, Action>;
  copies: { location: string; differs: string[] }[];
  uses?: Record<string, { model: number; user: number; last: string | null }>;
}

export interface Concern {
  message: string;
  names: string[];
  step: Step | null;
}

export interface Status {
  assistants: Assistant[];
  skills: Standing[];
  attention: Concern[];
  warnings: string[];
}
