/** What stands between the reader and relying on an answer, and what would settle an `unknown`. */

import { showAnswer, type Answer, type Evidence, type Offer, type Result } from "../src/protocol";
import { add, element, formula, premiseRow, row, rows, span, type Child, type Send } from "./dom";

export function drawDoubts(parent: Element, result: Result, evidence: Evidence, send: Send): void {
  const box = (heading: Child[], ...content: Child[]) =>
    add(parent, element("section", { class: "note warning" }, element("h2", {}, ...heading), ...content));

  if (result.doubt) {
    const lead = result.answer === "undecided" ? "Undecided" : "In doubt";
    const lines = evidence.untranslated.map((line) => row(send, line, span("link", line.english)));
    const rest = result.provisional && element("p", {}, "From the rest, the answer is ", badge(result.provisional));
    box([`${lead}: ${result.doubt}`], lines.length > 0 && rows(lines), rest);
  }
  if (result.without_assumptions) {
    const lines = result.assumptions.map((label) => premiseRow(send, evidence, label));
    box(
      [lines.length === 1 ? "It rests on an assumption" : "It rests on assumptions"],
      rows(lines),
      element("p", {}, "With no assumptions, the answer is ", badge(result.without_assumptions)),
    );
  }
  for (const { label, english, readings } of evidence.readings) {
    const lines = readings.map((each) =>
      row(send, each, badge(each.answer), ...said("if it means: ", each.english, each.formula)),
    );
    const sentence = english && element("p", { class: "english" }, `“${english}”`);
    box(["It depends on how ", span("label", label), " is read"], sentence, rows(lines));
  }
}

/** English that is only the formula, in backquotes, is not shown beside it. */
function said(lead: string, english: string, written: string | null) {
  return /^`.*`$/.test(english)
    ? [span("words", lead), formula(written)]
    : [span("words", lead + english), formula(written, "formula below")];
}

/** Without `send`, the offers have no buttons. */
export function drawMissing(parent: Element, result: Result, evidence: Evidence, send?: Send): void {
  if (!result.missing) return;
  const assume = ({ given }: Offer) => send?.({ kind: "assume", given, version: evidence.version });
  const offers = result.missing.map((offer) => {
    const attributes = {
      class: "action",
      "aria-label": `Assume: ${offer.english}`,
      title: "Add it to the file, as an assumption",
    };
    const button = element("button", attributes, "Assume");
    button.addEventListener("click", () => assume(offer));
    const text = element("span", {}, ...said("if: ", offer.english, offer.given.join(" and ")));
    return element("li", { class: "offer" }, badge(offer.answer), text, send && button);
  });
  const inputs = result.missing_inputs.map((input) =>
    element("li", { class: "row" }, element("span", {}, "knowing ", formula(input))),
  );
  const none = "No few facts about the named individuals would, short of stating the answer.";
  const remark = result.missing_cut_short
    ? "A limit ended the search for such facts."
    : !offers.length && !inputs.length && none;
  add(
    parent,
    element("h2", {}, "What would settle it"),
    element("ul", { class: "rows" }, ...offers, ...inputs),
    remark && element("p", { class: "aside" }, remark),
  );
}

/** An answer that holds only on some condition, and so is never green. */
function badge(answer: Answer): Child {
  return span("badge plain", showAnswer(answer));
}
