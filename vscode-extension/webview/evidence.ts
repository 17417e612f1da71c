/** A question's answer, and why it is so. */

import { isSettled, showAnswer, type Evidence, type Point, type Result, type Section } from "../src/protocol";
import { add, element, formula, link, lookUp, quoted, row, rows, span, withLinks, type Send } from "./dom";
import { drawDoubts, drawMissing } from "./doubts";
import { drawing } from "./grids";
import { drawProof } from "./proof";

const RULINGS: Record<string, string> = { true: "holds", false: "does not hold" };
const TONES: Record<string, string> = { false: "unsure", unknown: "plain" };

/** For one case of a table, nothing is offered as an assumption: in the file, it would hold for every case. */
export function drawEvidence(parent: Element, evidence: Evidence, send: Send, isOfCase: boolean): void {
  const { result } = evidence;
  add(
    parent,
    element(
      "h1",
      {},
      link(send, evidence, { class: "label" }, evidence.name),
      ...(result ? badges(result, evidence) : []),
    ),
    element(
      "div",
      { class: "subject" },
      formula(evidence.formula),
      span("english", evidence.english),
      suppositions(evidence, send),
    ),
  );
  if (!result)
    return add(parent, element("p", { class: "note warning" }, ...quoted(evidence.message ?? "There is no answer.")));

  drawDoubts(parent, result, evidence, send);
  const { solution, sections } = result.account;
  if (solution) drawPoint(parent, solution, evidence, send);
  drawMissing(parent, result, evidence, isOfCase ? undefined : send);
  for (const section of sections) {
    if (section.subject !== null) drawFolded(parent, section, section.subject, evidence, send);
    else for (const point of section.points) drawPoint(parent, point, evidence, send);
  }
}

/** The `given` and `without` lines, which the answer holds under. */
function suppositions({ givens = [], without = [] }: Evidence, send: Send): HTMLElement {
  const lines = givens.map((each) => row(send, each, span("aside", "given"), formula(each.formula)));
  if (without.length) lines.push(row(send, undefined, span("aside", "without"), formula(without.join(", "))));
  return element("div", { class: "givens" }, rows(lines));
}

function isSure({ result, readings }: Evidence): boolean {
  return Boolean(result && isSettled(result) && !result.without_assumptions && !readings.length);
}

function badges(result: Result, evidence: Evidence): HTMLElement[] {
  const { answer, expected, provisional } = result;
  const shown = showAnswer(answer);
  const isUnexpected =
    expected !== null && ![shown, provisional && showAnswer(provisional)].includes(showAnswer(expected));
  const tone = !isSure(evidence) ? "warning" : shown === "true" && !isUnexpected ? "good" : "plain";
  const badge = element("span", { class: `badge answer ${tone}` }, shown);
  return isUnexpected ? [badge, element("span", { class: "badge bad" }, `expected ${showAnswer(expected)}`)] : [badge];
}

/** An option, or a candidate for `which`. It is drawn when first unfolded, as only then can it be measured. */
function drawFolded(parent: Element, section: Section, subject: string, evidence: Evidence, send: Send): void {
  const option = lookUp(evidence.options, subject);
  const verdict = section.verdict ?? "";
  const holds = verdict === "true";
  const tone = holds && isSure(evidence) ? "good" : (TONES[verdict] ?? "warning");
  const summary = element(
    "summary",
    {},
    span("label", subject),
    span(`badge ${tone}`, RULINGS[verdict] ?? verdict),
    element("span", { class: "english" }, ...quoted(section.caption)),
  );
  const details = element("details", {}, summary);
  details.addEventListener(
    "toggle",
    () => {
      add(
        details,
        option && row(send, option, option.english && formula(option.formula), span("link", "Go to its line")),
      );
      for (const point of section.points) drawPoint(details, point, evidence, send);
    },
    { once: true },
  );
  parent.append(details);
  details.open = holds && !parent.querySelector("details[open]");
}

function drawPoint(parent: Element, point: Point, evidence: Evidence, send: Send): void {
  const { conflict, evidence: rulings } = evidence.result!;
  const attempts = [...(conflict ? [conflict] : []), ...rulings.flatMap(({ attempts }) => attempts)];
  const text = quoted(point.text);
  if (point.warns_of) {
    add(parent, link(send, lookUp(evidence.premises, point.warns_of), { class: "row note warning" }, ...text));
  } else if (point.text) add(parent, element("p", { class: "point" }, ...text));
  const remarks = point.remarks.map((each) => remark(each, evidence, send));
  if (remarks.length) add(parent, rows(remarks));
  if (point.invoice?.length) add(parent, invoice(point.invoice, evidence, send));
  if (point.drawing) add(parent, drawing(point.drawing, evidence, send));
  if (point.attempt !== null) drawProof(parent, attempts[point.attempt]!, point.board, evidence, send);
}

/** What became of one rule. Its sentence starts with the rule's label. */
function remark({ premise, text, applies }: Point["remarks"][number], evidence: Evidence, send: Send): HTMLElement {
  const label = premise && text.startsWith(premise) ? premise : "";
  return element(
    "div",
    { class: applies ? "remark applies" : "remark" },
    label && link(send, lookUp(evidence.premises, label), { class: "link" }, label),
    ...withLinks(text.slice(label.length), evidence, send),
  );
}

/** How an amount comes about: the result first, and each part below it, beside a link to the rule that gave it. */
function invoice(lines: Point["invoice"], evidence: Evidence, send: Send): HTMLElement {
  // The list that takes the lines of each depth.
  const lists = [element("ul", { class: "invoice" })];
  for (const { depth, text, premise, ground } of lines) {
    if (depth >= lists.length) lists.push(lists.at(-1)!.lastElementChild!.appendChild(element("ul")));
    lists.splice(depth + 1);
    const source = lookUp(evidence.premises, premise);
    const rule = ground && link(send, source, { class: source ? "link" : "aside", title: source?.english }, ground);
    lists.at(-1)!.append(element("li", {}, element("div", {}, element("span", {}, ...quoted(text)), rule)));
  }
  return lists[0]!;
}
