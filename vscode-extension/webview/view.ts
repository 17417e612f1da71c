/** Keeps the page in step with the extension's messages, without losing the reader's place. */

import type { Content, ToPage } from "../src/messages";
import { drawCaseBar, drawCases } from "./cases";
import { element, rememberScrolling, type Send } from "./dom";
import { drawEvidence } from "./evidence";
import { drawPlan } from "./plan";
import { forgetPlacesInProofs } from "./proof";

export function mount(body: HTMLElement, send: Send): (message: ToPage) => void {
  const banner = element("p", { class: "caveat", role: "status" });
  const main = element("main");
  body.append(banner, main);
  let drawn = "";
  let topic = "";
  // The reader's place in a table of cases outlives a look at one of them.
  let backToTable: { topic: string; restore: () => void } | undefined;
  forwardUndo(body, send);

  return ({ content, caveat }) => {
    banner.textContent = caveat && content.kind !== "notice" ? caveat : "";
    main.classList.toggle("stale", Boolean(banner.textContent));
    // Graphs are fitted to the width.
    const drawing = JSON.stringify([content, window.innerWidth]);
    if (drawing === drawn) return;
    drawn = drawing;
    const restore = rememberPlace(main);
    if (main.querySelector(".cases")) backToTable = { topic, restore };
    main.replaceChildren();
    if (topic !== topicOf(content)) forgetPlacesInProofs();
    draw(main, content, send);
    if (topic === topicOf(content)) restore();
    else if (backToTable?.topic === topicOf(content)) backToTable.restore();
    else document.documentElement.scrollTop = 0;
    topic = topicOf(content);
  };
}

/** The reader's place means nothing on the page of another question, or of another answer. */
function topicOf(content: Content): string {
  if (content.kind === "cases") return content.cases.table;
  if (content.kind !== "evidence") return content.kind === "plan" ? content.plan.name : "";
  const { name, result } = content.evidence;
  return JSON.stringify([
    name,
    content.of?.case,
    result?.answer,
    result?.evidence.map(({ subject, verdict }) => [subject, verdict]),
  ]);
}

/** The page has no text of its own to undo, but its buttons edit the file. */
function forwardUndo(body: HTMLElement, send: Send): void {
  body.addEventListener("keydown", (event) => {
    const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
    if (key !== "z" && key !== "y") return;
    event.preventDefault();
    // VS Code would act on it as well.
    event.stopPropagation();
    send({ kind: key === "y" || event.shiftKey ? "redo" : "undo" });
  });
}

function draw(main: HTMLElement, content: Content, send: Send): void {
  if (content.kind === "evidence") {
    if (content.of) drawCaseBar(main, content.of, content.evidence, send);
    drawEvidence(main, content.evidence, send, Boolean(content.of));
  } else if (content.kind === "cases") drawCases(main, content.cases, send);
  else if (content.kind === "plan") drawPlan(main, content.uri, content.plan, content.state, send);
  else main.append(element("p", { class: "aside" }, content.text));
}

/** The focus, what is unfolded and how far things are scrolled, by their order in the page. */
function rememberPlace(main: HTMLElement): () => void {
  const controls = () => [...main.querySelectorAll<HTMLElement>("button, summary, .steps > li")];
  const folds = () => [...main.querySelectorAll("details")];

  // Taking the focus back while the user types in the editor would swallow their keys.
  const focused = document.hasFocus() ? controls().findIndex((control) => control === document.activeElement) : -1;
  const unfolded = folds().map(({ open }) => open);
  const scrollBack = rememberScrolling(() => [document.documentElement, ...main.querySelectorAll(".scroller")]);
  return () => {
    folds().forEach((fold, index) => (fold.open = unfolded[index] ?? fold.open));
    scrollBack();
    controls()[focused]?.focus({ preventScroll: true });
  };
}
