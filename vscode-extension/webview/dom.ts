/** The only way in which the page is built. A string always becomes a text node, never markup. */

import type { FromPage } from "../src/messages";
import type { Evidence, Location } from "../src/protocol";

export type Child = Node | string | false | null | undefined;
export type Send = (message: FromPage) => void;

type Attributes = Record<string, string | undefined>;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = withAttributes(document.createElement(tag), attributes);
  add(made, ...children);
  return made;
}

export function svg(tag: string, attributes: Attributes): SVGElement {
  return withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
}

export function add(parent: Element, ...children: Child[]): void {
  for (const child of children) if (child) parent.append(child);
}

/** A span of one class, or nothing if there is no text. */
export function span(name: string, text: string | null | undefined): Child {
  return text && element("span", { class: name }, text);
}

/** The text, kept from breaking across lines at the hyphen of `<->` or of a date. */
function unbroken(text: string): Child[] {
  return text.split(/(<->|->|\d{4}-\d\d-\d\d)/).map((part, index) => (index % 2 ? span("whole", part) : part));
}

/** A formula, or nothing if there is none. */
export function formula(text: string | null | undefined, name = "formula"): Child {
  return text && element("span", { class: name }, ...unbroken(text));
}

/** A message, with what it has in backquotes set by `set`: as a formula, unless another way is given. */
export function quoted(message: string, set: (text: string) => Child = formula): Child[] {
  return message.split(/`([^`]+)`/).flatMap((part, index) => (index % 2 ? set(part) : unbroken(part)));
}

/** Like `quoted`, but the label of a rule in backquotes becomes a link to that rule. */
export function withLinks(message: string, { premises, symbols }: Evidence, send: Send): Child[] {
  return quoted(message, (text) => {
    const rule = !lookUp(symbols, text) && lookUp(premises, text);
    return rule ? link(send, rule, { class: "link" }, text) : formula(text);
  });
}

/** A button that goes to the source, or plain content if there is no source to go to. */
export function link(send: Send, to: Location | undefined, attributes: Attributes, ...children: Child[]): HTMLElement {
  if (!to?.range) return element("span", attributes, ...children);
  const button = element("button", attributes, ...children);
  button.addEventListener("click", () => send({ kind: "reveal", location: { uri: to.uri, range: to.range } }));
  return button;
}

/** A line of a list, which goes to its source. */
export function row(send: Send, to: Location | undefined, ...children: Child[]): HTMLElement {
  return link(send, to, { class: "row" }, ...children);
}

export function rows(lines: HTMLElement[]): HTMLElement {
  return element("ul", { class: "rows" }, ...lines.map((line) => element("li", {}, line)));
}

/** The row of a premise that the evidence names. */
export function premiseRow(send: Send, { premises }: Evidence, label: string): HTMLElement {
  const premise = lookUp(premises, label);
  return row(send, premise, span("label", label), formula(premise?.formula), span("english", premise?.english));
}

/** A box that scrolls sideways if what it holds is wider than the panel. */
export function scroller(content: Element): HTMLElement {
  return element("div", { class: "scroller" }, content);
}

/** Returns a function that scrolls the boxes which `find` gives then as far as those that it gives now. */
export function rememberScrolling(find: () => Element[]): () => void {
  const offsets = find().map(({ scrollLeft, scrollTop }) => ({ scrollLeft, scrollTop }));
  return () => find().forEach((box, index) => Object.assign(box, offsets[index]));
}

/** A file may name something `constructor`, which every object seems to have. */
export function lookUp<Item>(items: Record<string, Item>, name: string | null): Item | undefined {
  return name !== null && Object.hasOwn(items, name) ? items[name] : undefined;
}

function withAttributes<Made extends Element>(made: Made, attributes: Attributes): Made {
  for (const [name, value] of Object.entries(attributes)) if (value !== undefined) made.setAttribute(name, value);
  return made;
}
