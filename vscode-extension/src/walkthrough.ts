/** Ticks the steps of the walkthrough in `package.json`. */

import * as vscode from "vscode";

/** A step cannot wait for its command instead: VS Code does not see one that a lens or the light bulb runs. */
export function tick(step: "ask" | "evidence" | "translate" | "plan" | "audit" | "cases"): void {
  const set = (value: boolean) => vscode.commands.executeCommand("setContext", `logic.did.${step}`, value);
  // VS Code never ticks a step whose key is already true when the walkthrough is first opened.
  void set(true).then(() => set(false));
}
