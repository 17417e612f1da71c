/** Ticks the steps of the walkthrough in `package.json`. */

import * as vscode from "vscode";

/** A step cannot wait for its command instead: VS Code does not see one that a lens or the light bulb runs. */
export function tick(step: "ask" | "evidence" | "translate" | "plan" | "audit" | "cases"): void {
  void vscode.commands.executeCommand("setContext", `logic.did.${step}`, true);
}
