/** What `seedbook.kernel.calls.lucky` takes and gives. */
import type { Section } from "./lab";
import type { View } from "./messages";

/** Cells count from 1, among the code cells. Inside a `module`, it is the line that led there. */
export type Spot = { cell: number; line: number; module: string | null };

export const ROLES = ["split", "model", "data", "fixed"] as const;
export type Role = (typeof ROLES)[number];

/** Arguments of `seedbook.lucky.sweeping.Study`. `roles` goes by a chance's `id`. */
export type Choices = {
  split_seeds: number;
  model_seeds: number;
  roles: Record<string, Role>;
  variables: string[];
};

/** Python keeps the first run of its latest question. `turn` sets apart those with other files. */
export type Question = { path: string; cells: string[]; choices: Choices; turn: number };

export type Chance = {
  id: string;
  spot: Spot;
  call: string;
  role: Role;
  written: number | null;
  is_idle: boolean;
};

export type Remark = { message: string; spot: Spot | null };

/** `spot` is the headline score's. */
export type Results = { answer: View; spot: Spot; warnings: Remark[]; sections: Section[] };

/** What the notebook as written shows. Only an `Entry` with this `key` can be of use. */
export type Survey = { key: string; total: number; chances: Chance[]; first: Results };

/** Why the notebook gave no score. */
export type Refusal = Remark & { lacks_file: boolean };

export type Beginning = Survey | { refusal: Refusal };
