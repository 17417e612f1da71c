/** The commands of the palette, the menus and the server's lenses. */

import { readFile } from "node:fs/promises";
import * as vscode from "vscode";
import { pickRun } from "./caseTables";
import { chooseModel } from "./models";
import type { Panel } from "./panel";
import { showAnswer, type Target } from "./protocol";
import { toProtocolRange } from "./ranges";
import { isServed, KEY_SECRET, type Server } from "./server";

interface Parts {
  context: vscode.ExtensionContext;
  log: vscode.LogOutputChannel;
  server: Server;
  panel: Panel;
}

export function registerCommands({ context, log, server, panel }: Parts): vscode.Disposable[] {
  // A lens passes its target; the palette passes nothing, and a menu the file.
  const show = (kind: "evidence" | "plan") => async (given?: Target | vscode.Uri) => {
    const target = given && "name" in given ? given : await pickTarget(server, kind);
    if (target) panel.show({ ...target, kind });
  };
  const translate = (how: { review?: boolean; afresh?: boolean }) => async () => {
    await copyProse();
    const { document, selection } = activeEditor();
    const range = selection.isEmpty ? undefined : toProtocolRange(selection);
    return server.execute("translate", { uri: document.uri.toString(), version: document.version, range, ...how });
  };
  const commands = {
    showEvidence: show("evidence"),
    showPlan: show("plan"),
    translate: translate({}),
    translateAfresh: translate({ afresh: true }),
    review: translate({ review: true }),
    audit: () => server.execute("audit", { uri: activeEditor().document.uri.toString() }),
    // The explorer's menu passes the file that was clicked.
    async runCases(clicked?: vscode.Uri) {
      const run = await pickRun(clicked ?? vscode.window.activeTextEditor?.document ?? activeEditor().document, server);
      if (!run) return;
      // Only an open file is followed by the server.
      await vscode.workspace.openTextDocument(vscode.Uri.parse(run.uri));
      panel.show({ kind: "cases", ...run });
    },
    chooseModel,
    async openExample() {
      const content = await readFile(context.asAbsolutePath("walkthrough/example.logic"), "utf8");
      await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: "logic", content }));
    },
    async setKey() {
      const prompt = "The key for the endpoint in logic.baseUrl. It is kept in VS Code's secret storage.";
      const key = (await vscode.window.showInputBox({ prompt, password: true, ignoreFocusOut: true }))?.trim();
      if (!key) return false;
      // The change restarts the server, and whoever tries again with the new key must find that restart under way.
      const changed = new Promise<void>((resolve) => {
        const listener = context.secrets.onDidChange(() => resolve(void listener.dispose()));
      });
      await context.secrets.store(KEY_SECRET, key);
      await changed;
      return true;
    },
    forgetKey: () => context.secrets.delete(KEY_SECRET),
    restartServer: () => server.restart(),
    installServer: () => server.install(),
    showLog: () => log.show(),
  };
  return Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`logic.${name}`, run));
}

/** A Markdown or plain document is left as it is: its text, or the selected part, goes into a new file beside it. */
async function copyProse(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !["markdown", "plaintext"].includes(editor.document.languageId)) return;
  const content = editor.document.getText(editor.selection.isEmpty ? undefined : editor.selection);
  const copy = await vscode.workspace.openTextDocument({ language: "logic", content });
  await vscode.window.showTextDocument(copy, vscode.ViewColumn.Beside);
}

function activeEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !isServed(editor.document)) throw new Error("Open a .logic file first.");
  return editor;
}

/** The only one, or the one on the cursor's line, or else the user's choice. */
async function pickTarget(server: Server, kind: "evidence" | "plan"): Promise<Target | undefined> {
  const { document, selection } = activeEditor();
  const uri = document.uri.toString();
  const status = server.status(uri) ?? (await server.check(uri, false));
  const items =
    kind === "plan"
      ? status.plans.map(({ name, range, query }) => ({ label: name, range, description: `for ${query}` }))
      : status.questions.map(({ name, range, answer, english }) => {
          return { label: name, range, description: answer ? showAnswer(answer) : "", detail: english };
        });
  if (!items.length) {
    void vscode.window.showInformationMessage(`This file has no ${kind === "plan" ? "plan" : "query or choice"}.`);
    return undefined;
  }
  const clear = items.length === 1 ? items[0] : items.find(({ range }) => range.start.line === selection.active.line);
  const placeHolder = kind === "plan" ? "Which plan shall be shown?" : "Which answer shall be explained?";
  const item = clear ?? (await vscode.window.showQuickPick<vscode.QuickPickItem>(items, { placeHolder }));
  return item && { uri, name: item.label };
}
