import type { Variable } from "./workbook";

/** The cursor: `head` and `tail` are its cell's code on either side. */
export type Place = { earlier: string; head: string; tail: string; variables: Variable[] };

export type Signature = {
  name: string;
  parameters: string[];
  /** Which of them is being typed. */
  current: number | null;
  about: string;
};
