import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import logic from "../syntaxes/logic.json";
import fences from "../syntaxes/markdown.json";

await oniguruma.loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm"));
const grammars = [logic, fences, { scopeName: "text.html.markdown", patterns: [] }];
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async (scope) =>
    textmate.parseRawGrammar(JSON.stringify(grammars.find((each) => each.scopeName === scope)), ".json"),
  getInjections: (scope) => (scope === "text.html.markdown" ? [fences.scopeName] : []),
});

/** The pieces of the text whose innermost scope starts with `scope`. */
async function pieces(text: string, scope: string, language = "source.logic"): Promise<string[]> {
  const grammar = (await registry.loadGrammar(language))!;
  let stack = textmate.INITIAL;
  return text.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, stack);
    stack = ruleStack;
    const inScope = tokens.filter(({ scopes }) => scopes.at(-1)!.startsWith(scope));
    return inScope.map(({ startIndex, endIndex }) => line.slice(startIndex, endIndex).trim());
  });
}

const CASES: [text: string, scope: string, expected: string[]][] = [
  ["sort Boy: Child = {fred, juan}", "entity.name.type", ["Boy", "Child"]],
  ["func at(Person, Day): Slot  ::: where {1} is", "entity.name.type", ["Person", "Day", "Slot"]],
  ["const a, b: Person\nfact P(a)", "entity.name.type", ["Person"]],
  ["rule r1: ∀x: Größe. P(x)", "entity.name.type", ["Größe"]],
  ["rule r1: P(x)\nrule forall x: S. P(x)\nquery q ::: Is it?", "entity.name.tag", ["r1", "q"]],
  [
    "plan p for q\n  s1: P by f1, r1 after s0\n  s2 ::: So.",
    "entity.name.tag",
    ["p", "q", "s1", "f1", "r1", "s0", "s2"],
  ],
  ["fact P ::: not # a comment", "string.unquoted", ["not # a comment"]],
  ["fact P # not ::: English", "comment", ["# not ::: English"]],
  ["pred Sees(T, T) ::: {1} sees {2}", "constant.character", ["{1}", "{2}"]],
  ["fact `not # here`(a) and notable or android", "keyword", ["and", "or"]],
  ["fact a != b -> !P <-> ¬Q ∧ a <= b", "keyword.other", ["->", "!", "<->", "¬", "∧"]],
  ["fact a1 = 12", "constant.numeric", ["12"]],
  ["query q: P\n  expect Unknown", "constant.language", ["Unknown"]],
  ["assume a1: assume(x)\npred assume(T)\nassumed", "storage", ["assume", "pred"]],
  ["closed pred P\nfact closed", "storage", ["closed", "pred", "fact"]],
  ["rule a overrides b, c: overrides(x)", "entity.name.tag", ["a", "b", "c"]],
  ["rule a overrides b: overrides(x)", "keyword", ["overrides"]],
  ["table t overrides a, b for x: Bag\n  | f(x) || g |", "entity.name.tag", ["t", "a", "b"]],
  ["table t\n  | a || b |\n  |---|\n  | > 1 and < 3 || 2 |\nfact P | Q", "keyword.other", ["and", "|"]],
  ["closed sort Bag\ndefault d: table = default", "storage", ["closed", "sort", "default"]],
  ["assume default not P\nassume default: P", "storage", ["assume default", "assume"]],
  ["semantics closed", "constant.language", ["closed"]],
  [
    "plan p for q\n  suppose s1: A\n  s2: B after s1 discharges s1",
    "keyword",
    ["for", "suppose", "after", "discharges"],
  ],
  ["plan p for q\n  suppose: suppose and discharges by f", "keyword", ["for", "and", "by"]],
  ["sort S = 1..3\nfact a = 12.5 / 2\n  expect 2027-03-20", "constant.numeric", ["1", "3", "12.5", "2", "2027-03-20"]],
  ["fact min(a, b) / 2 = minor(floor) + max", "entity.name.function", ["min", "minor"]],
  [
    "query a: value f(x)\nquery b: solutions  # all\nquery c: maximum 2 * x",
    "keyword.control",
    ["value", "solutions", "maximum"],
  ],
  ["query a: value = 3\nquery b: value(x) > 1\nquery c: minimum in {1}\nquery d: values", "keyword.control", []],
  ["assume a1: P", "entity.name.tag", ["a1"]],
  ["fact alternative\n  alternative not P\n  alternative (P)", "keyword.control", ["alternative", "alternative"]],
  ["choice c\n  alternative: P and\n  alternative(x) or\n  alternative and\n  alternative -> P", "keyword.control", []],
  ['include "a # b.logic" # why', "string.quoted", ['"a # b.logic"']],
  ['pred P(\ninclude "open\nfact `open\nquery q: P', "storage", ["pred", "fact", "query"]],
];
for (const [text, scope, expected] of CASES) {
  test(`${scope} in ${JSON.stringify(text)}`, async () => assert.deepEqual(await pieces(text, scope), expected));
}

test("a Markdown fence is highlighted, and nothing around it", async () => {
  const text = "sort\n```logic\npred P(\nfact P\n```\nrule\n  ~~~ Logic\n  query q\n  ~~~\n```logical\nplan\n```";
  assert.deepEqual(await pieces(text, "storage", "text.html.markdown"), ["pred", "fact", "query"]);
});
