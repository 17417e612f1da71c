/** The results of a table of cases, and the way from one case's explanation back to them. */

import type { OfCase, Subject } from "../src/messages";
import { isSettled, showAnswer, type CaseResult, type Cases, type Evidence } from "../src/protocol";
import { add, element, link, quoted, scroller, type Child, type Send } from "./dom";

export function drawCases(parent: Element, run: Cases, send: Send): void {
  const { table, message, summary, queries, cases, omitted, notes } = run;
  const read = element("button", { class: "action" }, "Read the cases with the model");
  read.addEventListener("click", () => send({ kind: "readCases" }));
  const head = element("tr", {}, ...["id", ...queries].map((name) => element("th", { scope: "col" }, name)));
  const results = element(
    "table",
    { class: "cases" },
    element("thead", {}, head),
    ...cases.map((each) => caseRows(each, run, send)),
  );
  const more = `${omitted.toLocaleString("en")} more were run and are not listed. \`logic run\` lists them all.`;
  add(
    parent,
    element("h1", {}, link(send, rowOf(table, 1), { class: "label" }, nameOf(table))),
    message && element("p", { class: "note warning lines" }, ...quoted(message)),
    summary &&
      element("p", { class: "subject" }, summary, element("span", { class: "aside" }, " Click an answer to see why.")),
    run.needs_model && element("p", {}, read),
    cases.length > 0 && element("figure", {}, scroller(results)),
    omitted > 0 && element("p", { class: "aside" }, ...quoted(more)),
    ...notes.map((note) => element("p", { class: "aside" }, ...quoted(note))),
  );
}

/** A case's answers, and below them what they do not say. Its `id` leads to the first that needs attention. */
function caseRows({ id, line, results, remarks }: CaseResult, run: Cases, send: Send): HTMLElement {
  const { uri, table, queries } = run;
  const explain = (name: string, ...content: Child[]) =>
    opener(send, { kind: "evidence", uri, name, of: { table, case: id, line, queries } }, {}, ...content);
  const tones = results.map(toneOf);
  const first =
    results[
      Math.max(
        0,
        tones.findIndex((tone) => tone === "bad" || tone === "warning"),
      )
    ];
  const answers = results.map(({ name, answer }, index) =>
    element("td", { class: tones[index] }, explain(name, showAnswer(answer) + MARKS[tones[index]!])),
  );
  const unread = element("td", { class: "bad", colspan: `${queries.length}` }, "not read");
  const name = first ? explain(first.name, id) : link(send, rowOf(table, line), {}, id);
  const said = remarks.map((remark) => element("div", {}, ...quoted(remark)));
  return element(
    "tbody",
    {},
    element("tr", {}, element("th", { scope: "row" }, name), ...(first ? answers : [unread])),
    said.length > 0 &&
      element("tr", {}, element("td", { class: "remarks", colspan: `${queries.length + 1}` }, ...said)),
  );
}

const MARKS = { good: " ✓", bad: " ✗", warning: " ⚠", settled: "" };

/** As in the editor, an answer that is in doubt gets no tick, even if it was expected. */
function toneOf(result: CaseResult["results"][number]): keyof typeof MARKS {
  if (result.passed === false) return "bad";
  if (!isSettled(result, false) || (result.answer === "unknown" && !result.passed)) return "warning";
  return result.passed ? "good" : "settled";
}

/** Above the explanation of one case: the way back to the table, and to the case's other answers. */
export function drawCaseBar(parent: Element, of: OfCase, { uri, name }: Evidence, send: Send): void {
  const back = opener(send, { kind: "cases", uri, table: of.table }, { class: "link" }, `← ${nameOf(of.table)}`);
  const tabs = of.queries.map((each) =>
    opener(send, { kind: "evidence", uri, name: each, of }, { "aria-pressed": `${each === name}` }, each),
  );
  add(
    parent,
    element("nav", { class: "row" }, back, element("b", {}, of.case)),
    tabs.length > 1 && element("div", { class: "views", role: "group", "aria-label": "Query" }, ...tabs),
  );
}

/** A button that turns the panel to another subject. */
function opener(send: Send, subject: Subject, attributes: Record<string, string>, ...content: Child[]): HTMLElement {
  const button = element("button", attributes, ...content);
  button.addEventListener("click", () => send({ kind: "show", subject }));
  return button;
}

function rowOf(table: string, line: number) {
  const start = { line: line - 1, character: 0 };
  return { uri: table, range: { start, end: start } };
}

function nameOf(uri: string): string {
  return decodeURIComponent(uri.slice(uri.lastIndexOf("/") + 1));
}
