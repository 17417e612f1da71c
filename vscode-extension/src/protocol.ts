/** What the language server adds to the protocol. `docs/reference/server.md` and `docs/reference/output.md` explain the keys. */

import type { Account, Result } from "./records";

export type * from "./records";
export type { Step as ProofStep } from "./records";

export interface Range {
  start: { line: number; character: number };
  end: { line: number; character: number };
}

export interface Location {
  uri: string;
  range: Range;
}

/** A question or a plan. */
export interface Target {
  uri: string;
  name: string;
}

export type Answer = string | string[];

/** Of one of the server's commands. */
export interface Outcome {
  applied: boolean;
  message: string;
  failure: { setting: string | null } | null;
  suggestsModel: boolean;
  /** The text before and after the grammar stood in for the model. Another try takes it as an argument. */
  fallback?: { before: string; after: string };
}

export interface ChatMessage {
  role: "system" | "user" | "assistant";
  content: string;
}

export interface Status {
  uri: string;
  version: number | null;
  state: "solving" | "done" | "blocked" | "off";
  errors: number;
  warnings: number;
  failures: { message: string; range: Range }[];
  questions: Question[];
  plans: Plan[];
}

export interface Question {
  name: string;
  kind: "query" | "choice";
  english: string;
  range: Range;
  expected: Answer | null;
  answer: Answer | null;
  passed: boolean | null;
  doubt: string | null;
  message: string | null;
}

export interface Plan {
  name: string;
  query: string;
  range: Range;
  steps: PlanStep[];
  trace: Trace | null;
}

export interface PlanStep {
  label: string;
  formula: string | null;
  english: string;
  cites: string[];
  after: string[];
  supposition: boolean;
  discharges: string[];
  cyclic_after: string[];
  range: Range;
}

export interface Trace {
  state: string;
  message: string;
  steps: { label: string; state: string; message: string; redundant_after: string[]; under: string[] }[];
}

export interface Statement extends Location {
  formula: string | null;
  english: string;
}

export interface Evidence extends Target, Statement {
  version: number | null;
  result: (Result & { account: Account }) | null;
  message: string | null;
  givens: Statement[];
  without: string[];
  premises: Record<string, Statement & { assumed: boolean }>;
  symbols: Record<string, Location & { gloss: string }>;
  options: Record<string, Statement>;
  readings: { label: string; english: string; readings: (Statement & { answer: Answer })[] }[];
  untranslated: Statement[];
}

/** A table of cases that is run against the file at `uri`. `text` is the table's content while that is not saved. */
export interface TableTarget {
  uri: string;
  table: string;
  text?: string;
}

export interface Cases extends TableTarget {
  message: string | null;
  queries: string[];
  cases: CaseResult[];
  omitted: number;
  notes: string[];
  summary: string;
  needs_model: boolean;
}

export interface CaseResult {
  id: string;
  line: number;
  results: { name: string; answer: Answer; passed: boolean | null; doubt: string | null }[];
  remarks: string[];
}

/** To `minimum`, `none` is an answer like any other. A choice should have one option that holds. */
export function isSettled({ answer, doubt }: Pick<Question, "answer" | "doubt">, isChoice = true): boolean {
  const unsettled = ["contradictory", "undecided", ...(isChoice ? ["none", "ambiguous"] : [])];
  return answer !== null && !doubt && !unsettled.includes(showAnswer(answer));
}

/** As it is written after `expect`. */
export function showAnswer(answer: Answer): string {
  if (typeof answer === "string") return answer;
  const areNumbers = answer.every((name) => /^-?\d+$/.test(name));
  return `{${(areNumbers ? answer.toSorted((a, b) => Number(a) - Number(b)) : answer).join(", ")}}`;
}
