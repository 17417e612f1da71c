/** A proof as a numbered list. Stepping through it fills in the grid, and marks each step's clue in the source. */

import type { Board, Evidence, Grid, ProofStep } from "../src/protocol";
import { add, element, formula, link, lookUp, quoted, rememberScrolling, span, type Child, type Send } from "./dom";
import { tables } from "./grids";

const UNCITED: Record<string, string> = { "negated goal": "by supposition", sort: "by its sort", cases: "by cases" };

/** The step that the reader is at, or -1. It outlives a redrawing. */
export interface Cursor {
  step: number;
}

export function drawSteps(
  parent: Element,
  steps: ProofStep[],
  board: Board | null,
  cursor: Cursor,
  evidence: Evidence,
  send: Send,
): void {
  const items = steps.map((step, index) => item(step, index, evidence, send));
  const list = element("ol", { class: "steps" }, ...items);
  const [back, next] = ["Back", "Next step"].map((name) => element("button", { class: "action" }, name));
  const position = element("span", { class: "aside", role: "status" });
  const grids = element("div");
  const stepper = element(
    "div",
    { class: "stepper" },
    grids,
    element("div", { class: "controls" }, back, next, position),
  );
  const sourceOf = (index: number) => lookUp(evidence.premises, steps[index]!.premise);

  function show(): void {
    const at = cursor.step;
    const cited = new Set(steps[at]?.parents);
    items.forEach((each, index) => {
      each.tabIndex = index === Math.max(at, 0) ? 0 : -1;
      each.setAttribute("aria-current", index === at ? "step" : "false");
      each.classList.toggle("cited", cited.has(index));
    });
    const supposed = steps[at]?.depth ? ", under a supposition" : "";
    position.textContent = at < 0 ? `${steps.length} steps` : `Step ${at + 1} of ${steps.length}${supposed}`;
    back!.setAttribute("aria-disabled", String(at <= 0));
    next!.setAttribute("aria-disabled", String(at === steps.length - 1));
    if (board && at >= 0) showGrids(gridsAt(board, at));
  }

  /** They stay scrolled as they were, unless that hides a box which the step changed. */
  function showGrids(filled: Grid[]): void {
    const restore = rememberScrolling(() => [...grids.querySelectorAll(".tables, .scroller")]);
    grids.replaceChildren(tables(filled, evidence, send));
    add(grids, legend(filled));
    restore();
    // In reverse, so that the first of the boxes is in view even if they do not all fit.
    for (const mark of [...grids.querySelectorAll("mark")].reverse()) scrollTo(mark.parentElement!);
  }

  function goTo(index: number): void {
    cursor.step = Math.max(0, Math.min(steps.length - 1, index));
    show();
    const current = items[cursor.step]!;
    // The stepper floats over the end of the list.
    current.style.scrollMarginBottom = `${stepper.offsetHeight + 8}px`;
    current.scrollIntoView({ block: "nearest" });
    const source = sourceOf(cursor.step);
    send({ kind: "highlight", location: source ? { uri: source.uri, range: source.range } : null });
  }

  back!.addEventListener("click", () => goTo(cursor.step - 1));
  next!.addEventListener("click", () => goTo(cursor.step + 1));
  items.forEach((each, index) => each.addEventListener("click", () => goTo(index)));
  list.addEventListener("keydown", (event) => {
    const at = cursor.step;
    const to = lookUp({ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: steps.length - 1 }, event.key);
    if (to !== undefined) {
      event.preventDefault();
      goTo(to);
      items[cursor.step]!.focus({ preventScroll: true });
    } else if (event.key === "Enter" && items.includes(event.target as HTMLElement)) {
      const { uri, range } = sourceOf(Math.max(at, 0)) ?? evidence;
      send({ kind: "reveal", location: { uri, range } });
    }
  });
  add(parent, list, steps.length > 1 && stepper);
  show();
}

/** Scrolls the grids just far enough to show a box. `scrollIntoView` would move the page too. */
function scrollTo(box: HTMLElement): void {
  const [sideways, upright] = [box.closest(".scroller")!, box.closest(".tables")!];
  const [own, frame, area] = [box, sideways, upright].map((each) => each.getBoundingClientRect());
  sideways.scrollLeft += Math.max(0, own!.right - frame!.right) + Math.min(0, own!.left - frame!.left);
  upright.scrollTop += Math.max(0, own!.bottom - area!.bottom) + Math.min(0, own!.top - area!.top);
}

/** What the boxes that are not yet settled mean, with one of each kind as its example. */
function legend(grids: Grid[]): Child {
  const open = grids.flatMap(({ rows }) => rows.flat()).filter(({ kind }) => kind === "open");
  const [several, last] = [/ \/ /, /\?$/].map((form) => open.find(({ text }) => form.test(text))?.text);
  const entry = (example: string | undefined, meaning: string) =>
    example && element("span", {}, element("i", {}, example), meaning);
  return element(
    "p",
    { class: "aside legend" },
    entry(several, " is one of these. "),
    entry(last, " is all that is left for its box, but is not yet placed."),
  );
}

/** As they stand after a step, with the boxes that it changed marked. */
function gridsAt({ grids, fills }: Board, step: number): Grid[] {
  const filled = grids.map(({ title, rows }) => ({ title, rows: rows.map((boxes) => [...boxes]) }));
  fills.slice(0, step + 1).forEach((changes, index) => {
    for (const { grid, row, column, box } of changes) {
      filled[grid]!.rows[row]![column] = { ...box, differs: index === step && box.text !== "" };
    }
  });
  return filled;
}

function item(step: ProofStep, index: number, evidence: Evidence, send: Send): HTMLElement {
  const { rule, claim, english, premise, cites } = step;
  const source = lookUp(evidence.premises, premise);
  const grounds = element(
    "span",
    { class: "reason" },
    premise ? (source?.assumed ? "by the assumption " : "by ") : UNCITED[rule],
    premise && link(send, source, { class: "link", tabindex: "-1" }, premise),
    cites.length > 0 && ` from ${cites.join(", ")}`,
  );
  const isQuoted = !source?.english || english.includes(source.english);
  let content = element(
    "div",
    {},
    element(
      "div",
      { class: "claim" },
      rule === "supposition" && element("b", {}, "suppose"),
      claim === "false" ? element("b", {}, "contradiction") : formula(claim),
      grounds,
    ),
    !isQuoted && element("div", { class: "english" }, `“${source.english}”`),
    element("div", { class: "english" }, ...quoted(english)),
  );
  for (let depth = step.depth; depth > 0; depth--) {
    const opens = rule === "supposition" && depth === step.depth;
    content = element("div", { class: opens ? "block opens" : "block" }, content);
  }
  return element("li", {}, span("number", `${index + 1}.`), content);
}
