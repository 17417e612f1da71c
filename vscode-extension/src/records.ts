// Made by make_records.py from the Python records. Run `make docs` to make it again.

export interface Result {
  name: string;
  answer: string | string[];
  expected: string | string[] | null;
  premises: string[];
  answer_kind: "verdict" | "option" | "value" | "names";
  doubt: string | null;
  provisional: string | string[] | null;
  defaults: string[];
  assumptions: string[];
  without_assumptions: string | string[] | null;
  alternatives: Alternative[];
  undefined: string[];
  missing: Offer[] | null;
  missing_cut_short: boolean;
  missing_inputs: string[];
  no_rule: string[];
  every_value: boolean;
  reasons: Reason[];
  values: Example[];
  conflict: Attempt | null;
  evidence: Ruling[];
  account: Account | null;
}

export interface Alternative {
  label: string;
  formula: string;
  english: string;
  answer: string | string[];
}

export interface Offer {
  answer: string;
  given: string[];
  english: string;
}

export interface Reason {
  subject: string;
  holds: boolean | null;
  closed: boolean;
  text: string;
  rules: RuleOutcome[];
  omitted: number;
}

export interface Example {
  value: string | null;
  situation: unknown;
}

export interface Attempt {
  goal: string;
  status: "proved" | "unprovable" | "undecided";
  premises?: string[] | null;
  minimal?: boolean | null;
  derivation?: Derived[];
  opposed?: Derived[];
  proof?: Proof | null;
  countermodel?: unknown | null;
  reason?: string;
}

export interface Ruling {
  subject: string | null;
  verdict: "true" | "false" | "unknown" | "contradictory" | "undecided";
  attempts: Attempt[];
}

export interface Account {
  solution: Point | null;
  sections: Section[];
}

export interface RuleOutcome {
  premise: string;
  state: string;
  conclusion: string;
  because: string;
  witness: string | null;
  exceptions: string[];
  text: string;
}

export interface Derived {
  formula: string;
  premise: string;
  parents?: number[] | null;
}

export interface Proof {
  kind: "forward" | "steps" | "refutation" | "z3";
  steps: Step[];
  notes: string[];
}

export interface Point {
  text: string;
  drawing: Drawing | null;
  attempt: number | null;
  board: Board | null;
  warns_of: string | null;
  remarks: RuleRemark[];
  invoice: InvoiceLine[];
}

export interface Section {
  subject: string | null;
  verdict: "true" | "false" | "unknown" | "contradictory" | "undecided" | null;
  caption: string;
  points: Point[];
}

export interface Step {
  formula: string;
  english: string;
  rule: string;
  premise: string | null;
  parents: number[];
  substitution: Record<string, string>;
  claim: string;
  depth: number;
  cells: Cell[];
  premise_english: string | null;
  premises: string[];
  cites: string[];
}

export interface Drawing {
  title: string;
  grids: Grid[];
  notes: string[];
  compared_with: string | null;
}

export interface Board {
  grids: Grid[];
  fills: Fill[][];
}

export interface RuleRemark {
  premise: string | null;
  text: string;
  applies: boolean;
}

export interface InvoiceLine {
  depth: number;
  text: string;
  premise: string | null;
  ground: string;
}

export interface Cell {
  name: string;
  args: (boolean | number | string)[];
  left: (boolean | number | string)[];
  ruled_out: (boolean | number | string)[];
}

export interface Grid {
  title: string;
  rows: Box[][];
}

export interface Fill {
  grid: number;
  row: number;
  column: number;
  box: Box;
}

export interface Box {
  text: string;
  kind: "head" | "value" | "true" | "false" | "open";
  symbol: string;
  differs: boolean;
}
