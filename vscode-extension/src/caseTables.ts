/** The tables of cases that a `.logic` file can be run against: finding one, and following its changes. */

import { posix } from "node:path";
import * as vscode from "vscode";
import type { TableTarget } from "./protocol";
import { isServed, openDocument, type Server } from "./server";

const WORKBOOKS = ["xlsx", "xls", "ods"];
const TABLES = ["csv", "tsv", "jsonl", "json", ...WORKBOOKS];
const TYPING_PAUSE_MS = 300;

const hasEnding = (uri: string, endings: string[]) => endings.includes(posix.extname(uri).slice(1).toLowerCase());

export const isWorkbook = (uri: string) => hasEnding(uri, WORKBOOKS);

/** What the server needs to run a table as the user sees it, with any changes that are not saved. */
export function withTable(uri: string, table: string): TableTarget {
  const document = openDocument(table);
  return { uri, table, text: document?.isDirty ? document.getText() : undefined };
}

/** Calls `listener` when the table changes: on the disk, or in an editor once typing pauses. */
export function watchTable(table: string, listener: () => void): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  const changed = ({ uri }: { uri: vscode.Uri }) => {
    if (uri.toString() !== table) return;
    clearTimeout(timer);
    timer = setTimeout(listener, TYPING_PAUSE_MS);
  };
  // The table's own name could be taken for a pattern.
  const folder = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(folderOf(table), "*"));
  return vscode.Disposable.from(
    folder,
    ...[folder.onDidChange, folder.onDidCreate, folder.onDidDelete].map((on) => on((uri) => changed({ uri }))),
    vscode.workspace.onDidChangeTextDocument(({ document }) => changed(document)),
    vscode.workspace.onDidCloseTextDocument(changed),
    { dispose: () => clearTimeout(timer) },
  );
}

/** The `.logic` file and the table to run. One of them is `chosen`, and the other is sought beside it. */
export async function pickRun(
  chosen: vscode.TextDocument | vscode.Uri,
  server: Server,
): Promise<TableTarget | undefined> {
  const own = (chosen instanceof vscode.Uri ? chosen : chosen.uri).toString();
  if (hasEnding(own, TABLES)) {
    const uri = await pickBeside(own, ["logic"], "Which rules shall answer these cases?");
    return uri ? { uri, table: own } : undefined;
  }
  if (!(chosen instanceof vscode.Uri || isServed(chosen))) throw new Error("Open a .logic file or a table first.");
  const table = await pickBeside(own, TABLES, "Which table holds the cases?", () => createTable(own, server));
  return table ? { uri: own, table } : undefined;
}

/** Asks where to save a table with a column for each input of the file at `uri`, and opens it for the first case. */
async function createTable(uri: string, server: Server): Promise<string | undefined> {
  const [header, file] = [await server.newTable(uri), vscode.Uri.parse(uri)];
  const beside = vscode.Uri.joinPath(folderOf(uri), `${posix.parse(file.path).name}.csv`);
  const defaultUri = file.scheme === "untitled" ? undefined : beside;
  const table = await vscode.window.showSaveDialog({ defaultUri, filters: { CSV: ["csv"] } });
  if (!table) return undefined;
  await vscode.workspace.fs.writeFile(table, Buffer.from(header));
  // A preview of the rules would be closed by the table.
  await vscode.window.showTextDocument(file, { preview: false });
  await vscode.window.showTextDocument(table, { preview: false, selection: new vscode.Range(1, 0, 1, 0) });
  return table.toString();
}

function folderOf(uri: string): vscode.Uri {
  return vscode.Uri.joinPath(vscode.Uri.parse(uri), "..");
}

/** The only file beside `own` with one of these endings, or else the user's choice, which `create` may make. */
async function pickBeside(
  own: string,
  endings: string[],
  placeHolder: string,
  create?: () => Promise<string | undefined>,
): Promise<string | undefined> {
  const { scheme, path } = vscode.Uri.parse(own);
  const folder = scheme === "untitled" ? vscode.workspace.workspaceFolders?.[0]?.uri : folderOf(own);
  const entries = folder ? await vscode.workspace.fs.readDirectory(folder) : [];
  const names = entries.filter(([name, type]) => type & vscode.FileType.File && hasEnding(name, endings));
  const isNamesake = (name: string) => name.startsWith(posix.parse(path).name);
  const items = names
    .map(([name]) => ({ label: name, uri: vscode.Uri.joinPath(folder!, name) }))
    .sort((a, b) => Number(isNamesake(b.label)) - Number(isNamesake(a.label)));
  // Most JSON files are no tables, so one that merely stands alone is not taken without asking.
  if (items.length === 1 && (isNamesake(items[0]!.label) || !hasEnding(items[0]!.label, ["json"]))) {
    return items[0]!.uri.toString();
  }
  const other = { label: "Another file…", uri: undefined };
  const fresh = { label: "A new table…", description: "with a column for each input", uri: undefined };
  const item = await vscode.window.showQuickPick([...items, ...(create ? [fresh] : []), other], { placeHolder });
  if (item === fresh) return create!();
  if (item !== other) return item?.uri?.toString();
  const files = await vscode.window.showOpenDialog({ defaultUri: folder, filters: { Files: endings } });
  return files?.[0]?.toString();
}
