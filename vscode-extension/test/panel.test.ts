import assert from "node:assert/strict";
import { test } from "node:test";
import { Window } from "happy-dom";
import type { Content, FromPage } from "../src/messages";
import { page } from "../src/page";
import type { Answer, Attempt, Box, Drawing, Evidence, PlanStep, Point, Result, Ruling, Trace } from "../src/protocol";
import { mount } from "../webview/view";

const window = new Window();
Object.assign(globalThis, { window, document: window.document });

const HOSTILE = `"><img src=x onerror=alert(1)></script><b>`;
const uri = "file:///a.logic";
const line = (line: number) => ({ start: { line, character: 0 }, end: { line, character: 1 } });

let update: ReturnType<typeof mount>;

function show(content: Content, caveat?: string) {
  const sent: FromPage[] = [];
  const body = document.createElement("div");
  document.body.replaceChildren(body);
  update = mount(body, (message) => sent.push(message));
  update({ content, caveat });
  return sent;
}

const all = (selector: string) => [...document.querySelectorAll<HTMLElement>(selector)];
const texts = (selector: string) => all(selector).map((each) => each.textContent);
const rows = () => all("tr").map((row) => [...row.children].map((cell) => cell.textContent).join("|"));

const NO_DOUBTS = {
  provisional: null,
  assumptions: [],
  without_assumptions: null,
  missing: null,
  missing_cut_short: false,
  missing_inputs: [],
};

function result(answer: Answer, changes: Partial<Result> = {}): NonNullable<Evidence["result"]> {
  const sections = (changes.evidence ?? []).map(({ subject, verdict, attempts }) => {
    return { subject, verdict, caption: "`P`", points: attempts.map(({ goal }, attempt) => point(goal, { attempt })) };
  });
  const account = { solution: null, sections };
  const none = { premises: [], defaults: [], alternatives: [], undefined: [], no_rule: [], reasons: [], values: [] };
  const head = { name: "q", answer, answer_kind: "verdict" as const, expected: null, doubt: null, every_value: false };
  return {
    ...head,
    conflict: null,
    evidence: [],
    ...none,
    ...NO_DOUBTS,
    ...changes,
    account: changes.account ?? account,
  };
}

function point(text: string, changes: Partial<Point> = {}): Point {
  return { text, drawing: null, attempt: null, board: null, warns_of: null, remarks: [], invoice: [], ...changes };
}

function box(text: string, kind: Box["kind"] = "head"): Box {
  return { text, kind, symbol: text, differs: false };
}

function solved(text: string): Content {
  const rows = [
    [box(text), box(text)],
    [box(text), { ...box(text, "value"), differs: true }],
  ];
  const drawing: Drawing = { title: text, grids: [{ title: text, rows }], notes: [text], compared_with: text };
  const sections = [{ subject: null, verdict: null, caption: text, points: [point(text, { warns_of: text })] }];
  const account = { solution: point(text, { drawing }), sections };
  return evidence([], text, { result: result("unknown", { account, missing: [] }) });
}

function evidence(attempts: Attempt[], text = "q", changes: Partial<Evidence> = {}): Content {
  const statement = { uri, range: line(1), formula: text, english: text };
  return {
    kind: "evidence",
    evidence: {
      ...statement,
      name: text,
      result: result(text, {
        expected: "true",
        doubt: text,
        evidence: [{ subject: null, verdict: "unknown", attempts }],
      }),
      version: 3,
      message: null,
      givens: [],
      without: [],
      premises: { [text]: { ...statement, range: line(7), assumed: false } },
      symbols: { [text]: { uri, range: line(2), gloss: text } },
      options: {},
      readings: [],
      untranslated: [],
      ...changes,
    },
  };
}

function doubtful(text: string): Content {
  const at = (number: number) => ({ uri, range: line(number), formula: text, english: text });
  const missing = [{ answer: "false", given: [text, "B"], english: text }];
  const doubts = { doubt: text, provisional: "true", assumptions: [text], without_assumptions: "unknown", missing };
  const readings = [
    { ...at(11), answer: "true" },
    { ...at(12), answer: "false" },
  ];
  return evidence([], text, {
    result: result("undecided", {
      ...doubts,
      expected: "true",
      evidence: [{ subject: null, verdict: "unknown", attempts: [] }],
    }),
    untranslated: [at(9)],
    readings: [{ label: text, english: text, readings }],
  });
}

function choice(verdicts: Record<string, string>): Content {
  const rulings = Object.entries(verdicts).map(([subject, verdict]) => ({ subject, verdict, attempts: [] }));
  const options = rulings.map(({ subject }, index) => [
    subject,
    { uri, range: line(20 + index), formula: "P", english: "" },
  ]);
  const answer = rulings.find(({ verdict }) => verdict === "true")!.subject;
  return evidence([], "c", {
    result: result(answer, { evidence: rulings as Ruling[] }),
    options: Object.fromEntries(options),
  });
}

function proved(text: string, length = 2): Attempt {
  const step = {
    formula: text,
    claim: text,
    depth: 0,
    english: text,
    rule: "rule",
    premise: text,
    substitution: { [text]: text },
    premise_english: null,
    premises: [text],
    cells: [],
  };
  const steps = Array.from({ length }, (_, index) => ({
    ...step,
    parents: index ? [index - 1] : [],
    cites: index ? [`${index}`] : [],
  }));
  return { goal: text, status: "proved", premises: [text], proof: { kind: "forward", steps, notes: [text] } };
}

function plan(after: Record<string, string[]>, trace: Trace | null = null, text = "P"): Content {
  const steps = Object.entries(after).map(([label, after], index): PlanStep => {
    const links = { after, cyclic_after: [], cites: [text], supposition: false, discharges: [] };
    return { label, ...links, formula: text, english: text, range: line(index) };
  });
  return { kind: "plan", uri, state: "done", plan: { name: text, query: text, range: line(0), steps, trace } };
}

function cases(text: string): Content {
  const answer = (name: string, answer: string, passed: boolean | null, doubt: string | null = null) => {
    return { name, answer, passed, doubt };
  };
  const results = [answer("a", text, true), answer("b", "4", true, "It is assumed."), answer("c", "unknown", null)];
  const rows = [
    { id: text, line: 2, results, remarks: [text] },
    { id: "torn", line: 3, results: [], remarks: [] },
  ];
  const said = { message: text, notes: [text], summary: text, omitted: 0, needs_model: false };
  return { kind: "cases", cases: { uri, table: "file:///a.csv", queries: ["a", "b", "c"], cases: rows, ...said } };
}

test("a case in doubt has no tick, its id leads to that answer, and one that was not read to its row", () => {
  const sent = show(cases("7"));
  assert.deepEqual(rows().slice(1), ["7|7 ✓|4 ⚠|unknown ⚠", "7", "torn|not read"]);
  all("tbody th button").forEach((button) => button.click());
  const of = { table: "file:///a.csv", case: "7", line: 2, queries: ["a", "b", "c"] };
  assert.deepEqual(sent[0], { kind: "show", subject: { kind: "evidence", uri, name: "b", of } });
  assert.deepEqual(linesReached(sent.slice(1)), [2]);
  show({ ...doubtful("A"), of } as Content);
  assert.deepEqual([all(".offer").length, all(".offer button")], [1, []]);
});

test("a file's text stays text in every view", () => {
  const H = HOSTILE;
  const run = { state: H, message: `${H} \`${H}\`` };
  for (const content of [
    evidence([proved(H)], H),
    solved(H),
    doubtful(H),
    evidence([], H, { result: null, message: H }),
    plan({ [H]: [], b: [H] }, { ...run, steps: [{ ...run, label: H, redundant_after: [], under: [] }] }, H),
    { kind: "notice", text: H } as const,
    cases(H),
  ]) {
    show(content, H);
    assert.deepEqual(all("img, b, script, [onerror]"), []);
    assert.ok(document.querySelector("main")!.textContent!.includes(H));
  }
});

test("the page allows only its own script and styles", () => {
  const html = page("main.js", "panel.css", "https://own");
  const nonce = /<script nonce="([^"]+)"/.exec(html)![1]!;
  assert.ok(html.includes(`default-src 'none'; script-src 'nonce-${nonce}'; style-src https://own;`));
  assert.ok(!page("main.js", "panel.css", "https://own").includes(nonce));
});

test("a step leads to its premise, or else to the question", () => {
  for (const [premise, expected] of [
    ["q", 7],
    ["constructor", 1],
  ] as const) {
    const sent = show(evidence([proved(premise)]));
    all(".views button")[1]!.click();
    all(".card").at(-1)!.click();
    assert.deepEqual(sent, [{ kind: "reveal", location: { uri, range: line(expected) } }]);
  }
});

test("a long proof is listed whole", () => {
  show(evidence([proved("q", 2000)]));
  assert.equal(all(".steps > li").length, 2000);
  all(".views button")[1]!.click();
  assert.deepEqual([all(".stack .card:not(.premise)").length, all("svg").length], [2000, 0]);
});

test("the solution comes first, with its differences marked", () => {
  show(solved("s"));
  assert.deepEqual([rows(), texts("td mark")], [["s|s", "s|s"], ["s"]]);
  assert.deepEqual(
    all("main > figure, main > h2").map(({ tagName }) => tagName),
    ["FIGURE", "H2"],
  );
});

test("stepping by keyboard fills in the grid, marks the clue, and keeps its place through an edit", () => {
  const attempt = proved("p", 3);
  attempt.proof!.steps[1]!.depth = 2;
  const content = evidence([attempt], "p");
  const fill = (text: string) => [{ grid: 0, row: 1, column: 1, box: box(text, "value") }];
  const grids = [
    {
      title: "",
      rows: [
        [box("Seat"), box("Guest")],
        [box("1"), box("", "open")],
      ],
    },
  ];
  if (content.kind !== "evidence") return assert.fail();
  content.evidence.result!.account.sections[0]!.points[0]!.board = { grids, fills: [[], fill("al"), fill("bo")] };
  const sent = show(content);
  const press = (key: string) => {
    all('.steps > [tabindex="0"]')[0]!.dispatchEvent(
      new window.KeyboardEvent("keydown", { key, bubbles: true }) as never,
    );
    return rows()[1];
  };
  assert.deepEqual(["ArrowDown", "End", "ArrowUp", "Enter"].map(press), ["1|", "1|bo", "1|al", "1|al"]);
  assert.deepEqual([all('[aria-current="step"] .block').length, texts(".cited .number")], [2, ["1."]]);
  const location = { uri, range: line(7) };
  assert.deepEqual(sent.slice(-2), [
    { kind: "highlight", location },
    { kind: "reveal", location },
  ]);
  update({ content: { ...content, evidence: { ...content.evidence, version: 4 } } });
  assert.deepEqual(texts(".controls .aside"), ["Step 2 of 3, under a supposition"]);
});

test("in random plans, each wave has one row, however far its arrows reach", () => {
  let seed = 1;
  const chance = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  for (let round = 0; round < 40; round++) {
    const after: Record<string, string[]> = {};
    const waves: Record<string, number> = {};
    for (let step = 0; step <= round % 10; step++) {
      const earlier = (after[`s${step}`] = Object.keys(waves).filter(() => chance() < 0.25));
      waves[`s${step}`] = 1 + Math.max(0, ...earlier.map((label) => waves[label]!));
    }
    show(plan(after));
    const tops = all(".card").map((card) => parseFloat(card.style.top));
    const levels = [...new Set(tops)].sort((a, b) => a - b);
    assert.deepEqual(
      tops.map((top) => levels.indexOf(top) + 1),
      Object.values(waves),
      JSON.stringify(after),
    );
  }
});

test("a plan that was not run is not green, and a broken one can still be drawn and toggled", () => {
  const sent = show(plan({ a: ["b", "gone"], b: ["a", "b"] }));
  assert.deepEqual([texts(".state"), all(".good, .wave")], [["unchecked", "unchecked"], []]);
  assert.deepEqual(rows(), ["|a|b", "a|0|1", "b|1|1"]);
  all(".matrix button").forEach((button) => button.click());
  assert.deepEqual(
    sent.map((message) => message.kind === "toggle" && message.from + message.to),
    ["ab", "ba", "bb"],
  );
  show(plan({}));
  assert.deepEqual(all(".card"), []);
});

test("what is out of date looks so", () => {
  show(evidence([proved("q")]), "Out of date");
  assert.deepEqual([texts(".caveat"), all("main.stale").length], [["Out of date"], 1]);
});

const linesReached = (sent: FromPage[]) => sent.map((each) => each.kind === "reveal" && each.location.range.start.line);

test("each doubt shows the answer that it would give, and leads to its line", () => {
  const sent = show(doubtful("a1"));
  assert.deepEqual(texts("section .badge"), ["true", "unknown", "true", "false"]);
  assert.deepEqual([texts("h1 .badge"), all(".good")], [["undecided"], []]);
  all("section button").forEach((button) => button.click());
  assert.deepEqual(linesReached(sent), [9, 7, 11, 12]);
});

test("a true answer is green only with no doubt of any kind", () => {
  const readings = [{ label: "r", english: "", readings: [] }];
  for (const [changes, tone] of [
    [{ result: result("true") }, "good"],
    [{ result: result("true", { doubt: "1 premise is not translated" }) }, "warning"],
    [{ result: result("true", { without_assumptions: "unknown" }) }, "warning"],
    [{ result: result("true"), readings }, "warning"],
  ] as [Partial<Evidence>, string][]) {
    show(evidence([], "q", changes));
    assert.equal(all(".answer")[0]!.className, `badge answer ${tone}`);
  }
});

test("a button assumes what is missing", () => {
  const sent = show(doubtful("A"));
  assert.deepEqual(texts("main > h2"), ["What would settle it"]);
  all(".offer button")[0]!.click();
  assert.deepEqual(sent, [{ kind: "assume", given: ["A", "B"], version: 3 }]);
  show(evidence([], "q", { result: result("unknown", { missing: [], missing_cut_short: true }) }));
  assert.match(texts("main")[0]!, /A limit ended the search/);
});

test("what became of a rule leads to its line, and a value names the inputs that it lacks", () => {
  const remarks = [{ premise: "q", text: "q needs `<A>`, which is false.", applies: false }];
  const sections = [{ subject: null, verdict: null, caption: "", points: [point("The rules:", { remarks })] }];
  const changes = { account: { solution: null, sections }, missing: [], missing_inputs: ["days"] };
  const sent = show(evidence([], "q", { result: result("unknown", changes) }));
  assert.deepEqual(texts(".rows li"), ["knowing days", "q needs <A>, which is false."]);
  assert.deepEqual(texts(".aside"), []);
  all(".rows button")[0]!.click();
  assert.deepEqual(sent, [{ kind: "reveal", location: { uri, range: line(7) } }]);
});

test("the rule that wins stands out, each rule that is named is a link, and the givens are shown", () => {
  const remarks = [
    { premise: "usual", text: "usual would give `fee = 5`, but is overridden by `fee` and `free`.", applies: false },
    { premise: "free", text: "free applies, since `A <-> B`.", applies: true },
  ];
  const sections = [{ subject: null, verdict: null, caption: "", points: [point("The rules:", { remarks })] }];
  const at = (number: number) => ({ uri, range: line(number), formula: "Member", english: "", assumed: false });
  const sent = show(
    evidence([], "q", {
      result: result("0", { account: { solution: null, sections } }),
      premises: { usual: at(4), free: at(5) },
      givens: [at(9)],
      without: ["old"],
    }),
  );
  assert.deepEqual(texts(".applies"), ["free applies, since A <-> B."]);
  assert.deepEqual([texts("button.link"), texts(".whole")], [["usual", "free", "free"], ["<->"]]);
  assert.deepEqual(texts(".givens li"), ["givenMember", "withoutold"]);
  all(".givens button, button.link").forEach((button) => button.click());
  assert.deepEqual(linesReached(sent), [9, 4, 5, 5]);
});

test("an amount's parts are nested below it, and each rule that gave one is a link", () => {
  const invoice = [0, 1, 2, 1].map((depth, index) => {
    return { depth, text: `${HOSTILE} ${index}`, premise: index % 2 ? "q" : null, ground: index % 2 ? "q" : "given" };
  });
  const sections = [{ subject: null, verdict: null, caption: "", points: [point("", { invoice })] }];
  const sent = show(evidence([], "q", { result: result("7", { account: { solution: null, sections } }) }));
  const parts = (depth: number) => texts(`.invoice${" > li > ul".repeat(depth)} > li > div > :first-child`);
  assert.deepEqual(
    [0, 1, 2].map(parts),
    [[0], [1, 3], [2]].map((each) => each.map((n) => `${HOSTILE} ${n}`)),
  );
  all(".invoice button").forEach((button) => button.click());
  assert.deepEqual(linesReached(sent), [7, 7]);
});

test("unknown is told from false, and an option with no English leads to its line", () => {
  const sent = show(choice({ A: "false", B: "true", C: "unknown" }));
  assert.deepEqual(texts("summary .badge"), ["does not hold", "holds", "unknown"]);
  all("details[open] button.row").forEach((button) => button.click());
  assert.deepEqual(linesReached(sent), [21]);
});

test("what the reader unfolded stays so until the answer changes", () => {
  const unfolded = () => texts("details[open] > summary .label");
  const content = choice({ A: "true", B: "false", C: "false" });
  show(content);
  document.querySelectorAll("details")[2]!.open = true;
  update({ content: JSON.parse(JSON.stringify(content).replace('"version":3', '"version":4')) });
  assert.deepEqual(unfolded(), ["A", "C"]);
  update({ content: choice({ A: "false", B: "true", C: "false" }) });
  assert.deepEqual(unfolded(), ["B"]);
});

test("a conflict lists its premises", () => {
  show(
    evidence([], "q", {
      result: result("contradictory", {
        conflict: proved("q"),
        evidence: [{ subject: null, verdict: "true", attempts: [proved("q")] }],
      }),
    }),
  );
  assert.deepEqual(texts(".row .label"), ["q"]);
});

test("numbers are in numeric order", () => {
  show(evidence([], "q", { result: result(["-1", "-2", "10", "9"]) }));
  assert.deepEqual(texts(".answer"), ["{-2, -1, 9, 10}"]);
});

test("a cycle is marked on its cells, arrows and steps, and nowhere else", () => {
  const content = plan({ a: ["b"], b: ["a"], c: ["b"] });
  if (content.kind === "plan") content.plan.steps.slice(0, 2).forEach((step) => (step.cyclic_after = step.after));
  show(content);
  assert.deepEqual(
    all("button.cyclic").map((cell) => cell.getAttribute("aria-label")),
    ["a precedes b", "b precedes a"],
  );
  assert.deepEqual([all(".line.cyclic").length, all(".line").length], [2, 3]);
  assert.deepEqual(texts(".state"), ["in a cycle", "in a cycle", "unchecked"]);
});

test("undo and redo go to the file", () => {
  const sent = show(plan({ a: [], b: [] }));
  for (const keys of [
    { key: "z", ctrlKey: true },
    { key: "Z", metaKey: true, shiftKey: true },
    { key: "y", ctrlKey: true },
    { key: "z" },
  ]) {
    all(".matrix button")[1]!.dispatchEvent(new window.KeyboardEvent("keydown", { ...keys, bubbles: true }) as never);
  }
  assert.deepEqual(
    sent.map(({ kind }) => kind),
    ["undo", "redo", "redo"],
  );
});
