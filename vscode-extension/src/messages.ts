/** What the extension and the panel's page say to each other. */

import type { Cases, Evidence, Location, Plan, Status, Target } from "./protocol";

/** One case of a table: the one with the `id` in `case` that is nearest to `line`. `queries` are all that it answers. */
export interface OfCase {
  table: string;
  case: string;
  line: number;
  queries: string[];
}

/** What the panel follows: a question, perhaps for one case, a plan, or the results of a table. */
export type Subject =
  (Target & { kind: "evidence" | "plan"; of?: OfCase }) | { kind: "cases"; uri: string; table: string };

export type Content =
  | { kind: "evidence"; evidence: Evidence; of?: OfCase }
  | { kind: "cases"; cases: Cases }
  | { kind: "plan"; uri: string; plan: Plan; state: Status["state"] }
  | { kind: "notice"; text: string };

export interface ToPage {
  content: Content;
  /** Why the content may not describe the file as it now stands. */
  caveat?: string;
  /** The page keeps it, and VS Code hands it back after a reload. */
  subject?: Subject;
}

/** A change to the subject's file. */
export type Edit =
  | { kind: "toggle"; from: string; to: string }
  | { kind: "assume"; given: string[]; version: number | null }
  | { kind: "undo" | "redo" };

export type FromPage =
  | { kind: "ready" }
  | { kind: "reveal"; location: Location }
  // Marks a place in the source, or none, and leaves the focus in the page.
  | { kind: "highlight"; location: Location | null }
  | { kind: "show"; subject: Subject }
  | { kind: "readCases" }
  | Edit;
