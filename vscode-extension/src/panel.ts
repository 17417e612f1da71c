/** The panel beside the editor. It follows one question, plan or table of cases as the files change. */

import { posix } from "node:path";
import * as vscode from "vscode";
import { isWorkbook, watchTable, withTable } from "./caseTables";
import { currentName, isSameText, moved } from "./following";
import { Highlight } from "./highlight";
import type { Content, Edit, FromPage, Subject, ToPage } from "./messages";
import { notify } from "./notify";
import { page } from "./page";
import type { Location, Status, Target } from "./protocol";
import { toEditorRange } from "./ranges";
import { openDocument, type Server } from "./server";
import { tick } from "./walkthrough";

const VIEW_TYPE = "logic.panel";
const SOLVING: Content = { kind: "notice", text: "Solving…" };

export class Panel implements vscode.Disposable {
  private view: vscode.WebviewPanel | undefined;
  private subject: Subject | undefined;
  /** The names of the subject's kind in its file, when it was last seen among them. */
  private names: string[] = [];
  private content: Content = SOLVING;
  private request = new vscode.CancellationTokenSource();
  private readonly clue = new Highlight();
  private lastEdit = Promise.resolve();
  /** The text that an offer was last assumed in. */
  private assumedIn: { uri: string; version: number | null } | undefined;
  private tableWatcher: vscode.Disposable | undefined;
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly root: vscode.Uri,
    private readonly server: Server,
  ) {
    this.listeners = vscode.Disposable.from(
      this.clue,
      server.onChange((uri) => (!uri || uri === this.subject?.uri) && this.refresh()),
      vscode.workspace.onDidSaveTextDocument((saved) => this.followSaving(saved)),
      vscode.workspace.onDidRenameFiles(({ files }) => files.forEach((file) => this.move(file.oldUri, file.newUri))),
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (view, subject?: Subject) => this.restore(view, subject),
      }),
    );
  }

  dispose(): void {
    this.listeners.dispose();
    this.tableWatcher?.dispose();
  }

  show(subject: Subject): void {
    this.follow({ ...subject, uri: vscode.Uri.parse(subject.uri).toString() });
    tick(subject.kind);
    this.names = [];
    this.clue.show(null);
    this.content = SOLVING;
    const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    this.view ??= this.setUp(vscode.window.createWebviewPanel(VIEW_TYPE, "Logic", beside, { enableFindWidget: true }));
    this.view.reveal(undefined, true);
    void this.refresh();
  }

  private follow(subject: Subject | undefined): void {
    const table = tableOf((this.subject = subject));
    this.tableWatcher?.dispose();
    this.tableWatcher = table ? watchTable(table, () => void this.refresh()) : undefined;
  }

  private async restore(view: vscode.WebviewPanel, subject: Subject | undefined): Promise<void> {
    if (this.view || !subject) return view.dispose();
    this.follow(subject);
    this.view = this.setUp(view);
    await load(subject.uri).catch(() => {});
  }

  private setUp(view: vscode.WebviewPanel): vscode.WebviewPanel {
    const dist = vscode.Uri.joinPath(this.root, "dist");
    const { webview } = view;
    const address = (file: string) => webview.asWebviewUri(vscode.Uri.joinPath(dist, file)).toString();
    view.iconPath = vscode.Uri.joinPath(this.root, "media", "file.svg");
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
    webview.html = page(address("main.js"), address("panel.css"), webview.cspSource);
    webview.onDidReceiveMessage((message: FromPage) => this.receive(message));
    view.onDidDispose(() => {
      this.request.cancel();
      this.clue.show(null);
      this.follow((this.view = undefined));
    });
    return view;
  }

  /** VS Code does not say which file an untitled buffer became, but both are open when the file is first saved. */
  private followSaving(saved: vscode.TextDocument): void {
    const draft = this.subject && openDocument(this.subject.uri);
    if (draft?.isUntitled && isSameText(draft.getText(), saved.getText())) this.move(draft.uri, saved.uri);
  }

  private move(from: vscode.Uri, to: vscode.Uri): void {
    const { subject } = this;
    if (!subject) return;
    const now = (uri: string) => moved(uri, from.toString(), to.toString());
    const run = subject.kind === "cases" ? subject : subject.of;
    subject.uri = now(subject.uri);
    if (run) run.table = now(run.table);
    this.follow(subject);
    void this.refresh();
  }

  private receive(message: FromPage): void {
    const { subject } = this;
    if (message.kind === "ready") void this.refresh();
    else if (message.kind === "reveal") reveal(message.location).catch(showError);
    else if (message.kind === "highlight") this.clue.show(message.location);
    else if (message.kind === "show") this.show(message.subject);
    else if (message.kind === "readCases") this.readCases().catch(showError);
    // One at a time, so that a quick second click edits the text that the first one left.
    else if (subject) this.lastEdit = this.lastEdit.then(() => this.edit(subject, message)).catch(showError);
  }

  private async readCases(): Promise<void> {
    const { subject } = this;
    if (subject?.kind === "cases") await this.server.execute("readCases", withTable(subject.uri, subject.table));
  }

  private async edit(subject: Subject, edit: Edit): Promise<void> {
    const [uri, name] = [subject.uri, subject.kind === "cases" ? undefined : subject.name];
    const { version } = await load(uri);
    if (edit.kind === "toggle") return this.server.execute("toggleEdge", { uri, name, ...edit });
    if (edit.kind === "assume") {
      // The second click of a double click is about the text that the first one has changed.
      if (this.assumedIn?.uri === uri && this.assumedIn.version === edit.version && version !== edit.version) return;
      this.assumedIn = { uri, version: edit.version };
      return this.server.execute("assume", { uri, name, ...edit });
    }
    // These commands act on the editor that has the focus.
    await reveal({ uri });
    await vscode.commands.executeCommand(edit.kind);
    this.view?.reveal();
  }

  private async refresh(): Promise<void> {
    this.request.cancel();
    const { subject, view } = this;
    if (!subject || !view) return;
    const status = this.server.status(subject.uri);
    if (status && subject.kind !== "cases") this.followRenaming(subject, status);
    view.title = titleOf(subject);
    if (!view.visible) return;

    if (!status) return this.postUnknown(subject.uri);
    if (subject.kind === "plan") return this.postPlan(subject, status);

    this.post(this.content, "Out of date: solving…");
    // A table waits for the end, since each answer that comes in would start it anew.
    const own = subject.kind === "cases" || subject.of ? undefined : subject.name;
    if (status.state === "solving" && !status.questions.find(({ name }) => name === own)?.answer) return;
    const { token } = (this.request = new vscode.CancellationTokenSource());
    const content = await this.solve(subject, token).catch((error: Error): Content => ({
      kind: "notice",
      text: error.message,
    }));
    if (!token.isCancellationRequested) this.post(content);
  }

  private async solve(subject: Subject, token: vscode.CancellationToken): Promise<Content> {
    const { uri } = subject;
    if (subject.kind === "cases") {
      return { kind: "cases", cases: await this.server.cases(withTable(uri, subject.table), token) };
    }
    const { name, of } = subject;
    const ofCase = of && { ...withTable(uri, of.table), case: of.case, line: of.line };
    return { kind: "evidence", evidence: await this.server.evidence({ uri, name, ...ofCase }, token), of };
  }

  private followRenaming(subject: Subject & Target, status: Status): void {
    const names = (subject.kind === "plan" ? status.plans : status.questions).map(({ name }) => name);
    const name = currentName(subject.name, this.names, names);
    if (name !== undefined) [subject.name, this.names] = [name, names];
  }

  private postPlan({ uri, name }: Target, status: Status): void {
    const plan = status.plans.find((plan) => plan.name === name);
    if (plan) return this.post({ kind: "plan", uri, plan, state: status.state });
    if (status.state === "blocked" && this.content.kind === "plan") {
      return this.post(this.content, "Out of date: the file has an error.");
    }
    this.post({ kind: "notice", text: `The file has no plan named ${name}.` });
  }

  private postUnknown(uri: string): void {
    const ofFile = openDocument(uri) ? "checking…" : "the file is closed.";
    const why = this.server.state === "running" ? ofFile : "the language server is not running.";
    if (this.content.kind === "notice") this.post({ kind: "notice", text: `Nothing to show: ${why}` });
    else this.post(this.content, `Out of date: ${why}`);
  }

  private post(content: Content, caveat?: string): void {
    this.content = content;
    void this.view?.webview.postMessage({ content, caveat, subject: this.subject } satisfies ToPage);
  }
}

function tableOf(subject: Subject | undefined): string | undefined {
  return subject?.kind === "cases" ? subject.table : subject?.of?.table;
}

function titleOf(subject: Subject): string {
  if (subject.kind === "cases") return `Cases: ${posix.basename(vscode.Uri.parse(subject.table).path)}`;
  return subject.of ? `Case: ${subject.of.case}` : `${subject.kind === "plan" ? "Plan" : "Answer"}: ${subject.name}`;
}

/** Asked for an untitled buffer that is gone, VS Code would make a blank one. */
async function load(uri: string): Promise<vscode.TextDocument> {
  const file = vscode.Uri.parse(uri);
  if (file.scheme === "untitled" && !openDocument(file.toString())) throw new Error(`${file.path} is closed.`);
  return vscode.workspace.openTextDocument(file);
}

async function reveal({ uri, range }: Pick<Location, "uri"> & Partial<Location>): Promise<void> {
  if (isWorkbook(uri))
    throw new Error(`That is in row ${(range?.start.line ?? 0) + 1} of a workbook, which VS Code cannot show.`);
  const document = await load(uri);
  const editors = vscode.window.visibleTextEditors.filter(({ viewColumn }) => viewColumn);
  const editor = editors.find((each) => each.document === document) ?? editors[0];
  const viewColumn = editor?.viewColumn ?? vscode.ViewColumn.One;
  // A preview would take the place of the panel's own file, and so close it.
  await vscode.window.showTextDocument(document, {
    viewColumn,
    selection: range && toEditorRange(range),
    preview: false,
  });
}

function showError(error: Error): void {
  void notify("Error", error.message);
}
