/** A plan as a graph in waves beside its matrix, coloured by what its run found. */

import type { Plan, PlanStep, Status } from "../src/protocol";
import { add, element, formula, link, quoted, span, type Send } from "./dom";
import { drawGraph } from "./graph";
import { edgeMark, matrix } from "./matrix";

// Any other state is grey: nothing is known of it.
const TONES: Record<string, string> = {
  holds: "good",
  open: "good",
  redundant: "warning",
  inconsistent: "warning",
  undecided: "warning",
  untranslated: "warning",
  fails: "bad",
  "in a cycle": "bad",
  "missing-prerequisite": "bad",
  "rule-misuse": "bad",
  "premature-termination": "bad",
};
const NOT_RUN = {
  solving: "Running…",
  blocked: "The file has an error, so the plan is not run.",
  off: "Solving is turned off.",
  done: "The plan was not run.",
};
const CYCLE = "The plan is not run, because the red arrows form a cycle. Click one of the red cells to break it.";

export function drawPlan(parent: Element, uri: string, plan: Plan, fileState: Status["state"], send: Send): void {
  const waves = wavesOf(plan.steps);
  const runs = new Map(plan.trace?.steps.map((run) => [run.label, run]));
  const steps = plan.steps.map((step) => {
    const unrun = step.cyclic_after.length ? "in a cycle" : "unchecked";
    const { state = unrun, message = "", redundant_after = [], under = [] } = runs.get(step.label) ?? {};
    return { ...step, state, message, under, tone: toneOf(state), redundantAfter: redundant_after };
  });
  const state = plan.trace?.state ?? "unchecked";
  const notRun = steps.some(({ cyclic_after }) => cyclic_after.length) ? CYCLE : NOT_RUN[fileState];
  const graph = element("div", { class: "drawing" });
  const remarks = steps.filter(({ message }) => message);
  add(
    parent,
    element(
      "h1",
      {},
      link(send, { uri, range: plan.range }, { class: "label" }, plan.name),
      span("english", `for ${plan.query}`),
      span(`badge answer ${toneOf(state)}`, state),
    ),
    element("p", { class: "subject" }, ...quoted(plan.trace?.message ?? notRun)),
    element("div", { class: "plan" }, graph, matrix(steps, send)),
    element(
      "ul",
      { class: "rows" },
      ...remarks.map(({ label, message, range, tone }) => {
        const parts = quoted(message.includes(`\`${label}\``) ? message : `\`${label}\`: ${message}`);
        return element("li", {}, link(send, { uri, range }, { class: `row note ${tone}` }, ...parts));
      }),
    ),
  );

  const cards = steps.map((step) => {
    const { label, state, tone, supposition, under, after, range } = step;
    const isSupposed = supposition || under.length > 0;
    return link(
      send,
      { uri, range },
      {
        class: `card step ${tone}${isSupposed ? " supposed" : ""}`,
        "aria-description": after.length ? `after ${after}` : undefined,
      },
      element(
        "span",
        { class: "caption" },
        span("label", label),
        span("state", supposition && state === "holds" ? "supposed" : state),
      ),
      formula(step.formula),
      span("english", step.english),
      span("reason", listed("by", step.cites)),
      span("reason", listed("under", under)),
      span("reason", listed("discharges", step.discharges)),
    );
  });
  const places = new Map(steps.map(({ label }, index) => [label, index]));
  const arrows = steps.flatMap((step, to) =>
    step.after
      .filter((label) => places.has(label))
      .map((label) => ({ from: places.get(label)!, to, mark: edgeMark(label, step) })),
  );
  drawGraph(graph, { label: "Steps", cards, arrows, waves: waves && steps.map(({ label }) => waves.get(label)!) });
}

function listed(word: string, labels: string[]): string | null {
  return labels.length ? `${word} ${labels.join(", ")}` : null;
}

function toneOf(state: string): string {
  return TONES[state] ?? "unsure";
}

/** Worked out here, so that the picture keeps its shape while the plan waits to be run. A cycle has no waves. */
function wavesOf(steps: PlanStep[]): Map<string, number> | undefined {
  const labels = new Set(steps.map(({ label }) => label));
  const waves = new Map<string, number>();
  const isReady = ({ label, after }: PlanStep) =>
    !waves.has(label) && after.every((earlier) => waves.has(earlier) || !labels.has(earlier));
  for (let wave = 1, ready = steps.filter(isReady); ready.length; wave++, ready = steps.filter(isReady)) {
    for (const { label } of ready) waves.set(label, wave);
  }
  return waves.size === steps.length ? waves : undefined;
}
