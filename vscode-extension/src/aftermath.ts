/** What the editor does once one of the server's commands, or an edit that it asked for, has ended. */

import * as vscode from "vscode";
import { moved } from "./following";
import { chooseModel, editorModels, useEditorModel } from "./models";
import { notify } from "./notify";
import type { Outcome, Range } from "./protocol";

export interface Argument {
  uri: string;
  version?: number;
  range?: Range;
  fallback?: Outcome["fallback"];
}

type Run = (argument: Argument) => Promise<void>;

const TRY_AGAIN = "Try Again";
const SHOW_LOG = "Show the Log";
const CHOOSE = "Choose a Model";
const MENDS: Record<string, string> = { apiKey: "Set the Key", modelSource: CHOOSE };

let awaitedRenaming: vscode.Disposable | undefined;

/** Translating a long line leaves short ones, and the view far to the right of them. */
export function scrollBack(uri: string): void {
  for (const editor of vscode.window.visibleTextEditors) {
    const [visible] = editor.visibleRanges;
    if (!visible || editor.document.uri.toString() !== uri) continue;
    const line = Math.floor((visible.start.line + visible.end.line) / 2);
    editor.revealRange(new vscode.Range(line, 0, line, 0));
  }
}

/**
 * Saves the files whose `include` lines `edit` rewrites, once the renaming that it belongs to is done. On the disk they
 * would otherwise include a file that is gone. A file that has unsaved changes of the user's is left for them to save.
 */
export function saveAfterRenaming<Edit extends vscode.WorkspaceEdit | null | undefined>(edit: Edit): Edit {
  const unsaved = vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty).map(({ uri }) => uri.toString());
  const edited = (edit?.entries() ?? []).map(([uri]) => uri.toString()).filter((uri) => !unsaved.includes(uri));
  // The user may have cancelled the last renaming.
  awaitedRenaming?.dispose();
  awaitedRenaming = vscode.workspace.onDidRenameFiles(({ files }) => {
    awaitedRenaming?.dispose();
    for (const old of edited) {
      const uri = files.reduce((now, { oldUri, newUri }) => moved(now, oldUri.toString(), newUri.toString()), old);
      void vscode.workspace.openTextDocument(vscode.Uri.parse(uri)).then((file) => file.isDirty && file.save());
    }
  });
  return edit;
}

/** In a text that has changed, a selection's range would mean something else. */
async function renewed(argument: Argument): Promise<Argument> {
  const { version } = await vscode.workspace.openTextDocument(vscode.Uri.parse(argument.uri));
  return { ...argument, version, range: version === argument.version ? argument.range : undefined };
}

/** Says why the model failed, and offers what may mend it. */
export async function offerRemedies(
  argument: Argument,
  { message, failure, fallback }: Outcome,
  log: vscode.LogOutputChannel,
  runAgain: Run,
): Promise<void> {
  log.error(message);
  const setting = failure?.setting;
  const mend = !setting ? [] : [MENDS[setting] ?? "Open the Setting"];
  const choice = await notify("Error", message, TRY_AGAIN, ...mend, SHOW_LOG);
  const isMended =
    (choice === CHOOSE && (await chooseModel())) ||
    (choice === MENDS.apiKey && (await vscode.commands.executeCommand<boolean>("logic.setKey")));
  if (choice === TRY_AGAIN || isMended) await runAgain({ ...(await renewed(argument)), fallback });
  else if (choice === SHOW_LOG) log.show();
  else if (choice && choice !== CHOOSE && choice !== MENDS.apiKey) {
    await vscode.commands.executeCommand("workbench.action.openSettings", `logic.${setting}`);
  }
}

/** Says what the grammar left, and offers a model for it: the editor's first with one click, or any from a list. */
export async function offerModel(argument: Argument, { message }: Outcome, runAgain: Run): Promise<void> {
  const [first] = await editorModels();
  const choice = await notify("Warning", message, ...(first ? [`Use ${first.name}`] : []), CHOOSE);
  if (!choice || (choice === CHOOSE && !(await chooseModel()))) return;
  if (first && choice !== CHOOSE) await useEditorModel(first);
  await runAgain(await renewed(argument));
}
