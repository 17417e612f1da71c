/** A proof as a list of steps or as a graph, and the premises that it rests on. */

import type { Attempt, Board, Evidence, Proof, ProofStep } from "../src/protocol";
import { add, element, formula, link, lookUp, premiseRow, quoted, rows, span, type Send } from "./dom";
import { drawGraph, type Arrow } from "./graph";
import { drawSteps, type Cursor } from "./steps";

const VIEWS = ["Steps", "Graph"] as const;

/** Where the reader is in each proof of the page. */
const places = new Map<string, Cursor & { view: (typeof VIEWS)[number] }>();

export function forgetPlacesInProofs(): void {
  places.clear();
}

export function drawProof(
  parent: Element,
  attempt: Attempt,
  board: Board | null,
  evidence: Evidence,
  send: Send,
): void {
  const { proof, premises } = attempt;
  if (!proof?.steps.length || attempt === evidence.result?.conflict) {
    add(parent, rows((premises ?? []).map((label) => premiseRow(send, evidence, label))));
  }
  if (proof?.steps.length) drawViews(parent, proof, board, evidence, send);
  add(parent, ...(proof?.notes ?? []).map((note) => element("p", { class: "aside" }, ...quoted(note))));
}

function drawViews(parent: Element, { steps }: Proof, board: Board | null, evidence: Evidence, send: Send): void {
  const key = JSON.stringify(steps.map(({ formula }) => formula));
  const place = places.get(key) ?? { step: -1, view: "Steps" };
  places.set(key, place);
  const body = element("div");
  const buttons = VIEWS.map((view) => {
    const button = element("button", {}, view);
    button.addEventListener("click", () => {
      place.view = view;
      draw();
    });
    return button;
  });
  function draw(): void {
    buttons.forEach((button, index) => button.setAttribute("aria-pressed", String(VIEWS[index] === place.view)));
    body.replaceChildren();
    if (place.view === "Graph") drawCards(body, steps, evidence, send);
    else drawSteps(body, steps, board, place, evidence, send);
  }
  add(
    parent,
    steps.length > 1 && element("div", { class: "views", role: "group", "aria-label": "View" }, ...buttons),
    body,
  );
  draw();
}

function drawCards(parent: Element, steps: ProofStep[], evidence: Evidence, send: Send): void {
  const cards: HTMLElement[] = [];
  const arrows: Arrow[] = [];
  const roleOf = (label: string | null) => (lookUp(evidence.premises, label)?.assumed ? "assumption" : "premise");
  /** Returns its index. */
  function addCard(role: string, label: string | null, caption: string, text: Pick<Evidence, "formula" | "english">) {
    const parts = [
      span("reason", caption),
      formula(text.formula),
      element("span", { class: "english" }, ...quoted(text.english)),
    ];
    return (
      cards.push(link(send, lookUp(evidence.premises, label) ?? evidence, { class: `card ${role}` }, ...parts)) - 1
    );
  }

  // A rule that is fired has one card, which points to every step that it gives.
  const ruleCards = new Map<string | null, number>();
  const stepCards: number[] = [];
  steps.forEach((step, index) => {
    const rule = step.rule === "rule" ? lookUp(evidence.premises, step.premise) : undefined;
    if (rule && !ruleCards.has(step.premise)) {
      ruleCards.set(
        step.premise,
        addCard(roleOf(step.premise), step.premise, `${roleOf(step.premise)} ${step.premise}`, rule),
      );
    }
    const stated = step.rule === "premise" ? roleOf(step.premise) : "";
    const role = index === steps.length - 1 ? "conclusion" : stated;
    const to = (stepCards[index] = addCard(
      role,
      step.premise,
      `${index + 1}. ${reason({ ...step, rule: stated || step.rule })}`,
      step,
    ));
    for (const parent of new Set(step.parents)) arrows.push({ from: stepCards[parent]!, to });
    if (rule) arrows.push({ from: ruleCards.get(step.premise)!, to });
  });

  drawGraph(parent, { label: "Proof", cards, arrows });
}

function reason({ rule, premise, cites, substitution }: ProofStep): string {
  const sources = cites.join(", ");
  const bindings = Object.entries(substitution)
    .map(([variable, term]) => `${variable}\u00a0=\u00a0${term}`)
    .join(", ");
  return [rule, premise, sources && `from ${sources}`, bindings && `(${bindings})`].filter(Boolean).join(" ");
}
