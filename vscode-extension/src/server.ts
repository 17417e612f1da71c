/** The running language server, and what it last said of each open file. */

import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import {
  CancellationToken,
  CloseAction,
  ErrorAction,
  LanguageClient,
  MessageType,
  ShowMessageNotification,
  type ExecuteCommandSignature,
} from "vscode-languageclient/node";
import { offerModel, offerRemedies, saveAfterRenaming, scrollBack, type Argument } from "./aftermath";
import type { Launch } from "./discovery";
import type { Installer } from "./installer";
import { complete, refusal } from "./models";
import { notify } from "./notify";
import type { Cases, ChatMessage, Evidence, Outcome, Status, TableTarget, Target } from "./protocol";
import { serverSettings } from "./settings";
import { tick } from "./walkthrough";

export const KEY_SECRET = "apiKey";
const PREFIX = "logic.server.";
const START_MS = 90_000;
// A server that crashes twice within this time stays down.
const CALM_MS = 60_000;
const DOCUMENTS = ["file", "untitled"].map((scheme) => ({ scheme, language: "logic" }));

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(DOCUMENTS, document) > 0;
}

export function openDocument(uri: string): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri);
}

export class Server {
  state: "installing" | "starting" | "running" | "missing" | "stopped" = "starting";
  private launch: Launch | undefined;
  private client: LanguageClient | undefined;
  private lastCrash = 0;
  private commandsRunning = 0;
  private lastChange = Promise.resolve();
  private readonly statuses = new Map<string, Status>();
  private readonly changed = new vscode.EventEmitter<string | undefined>();
  /** Fires with a file whose `status` changed, or with none when the server's `state` did. */
  readonly onChange = this.changed.event;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly installer: Installer,
    private readonly log: vscode.LogOutputChannel,
  ) {
    const forget = ({ uri, isClosed }: vscode.TextDocument) => {
      if (this.statuses.delete(uri.toString()) || isClosed) this.changed.fire(uri.toString());
    };
    context.subscriptions.push(
      this.changed,
      vscode.workspace.onDidCloseTextDocument(forget),
      vscode.workspace.onDidChangeTextDocument((event) => event.contentChanges.length && forget(event.document)),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.restart()),
      vscode.workspace.onDidChangeConfiguration((event) => this.reconfigure(event)),
      context.secrets.onDidChange(() => this.restart()),
    );
  }

  /** Never that of an earlier text. */
  status(uri: string): Status | undefined {
    return this.statuses.get(uri);
  }

  async check(uri: string, solve: boolean, token = CancellationToken.None): Promise<Status> {
    // Without `solve`, the settings decide.
    return (await this.running()).sendRequest("logic/check", solve ? { uri } : { uri, solve }, token);
  }

  /** Those that `logic-check` finds in the workspace's folders. */
  async files(): Promise<string[]> {
    const uris: string[] = await (await this.running()).sendRequest("logic/files", {});
    return uris.map((uri) => vscode.Uri.parse(uri).toString());
  }

  async evidence(target: Target, token: vscode.CancellationToken): Promise<Evidence> {
    return (await this.running()).sendRequest("logic/evidence", target, token);
  }

  async cases(target: TableTarget, token: vscode.CancellationToken): Promise<Cases> {
    return (await this.running()).sendRequest("logic/cases", target, token);
  }

  /** The header of a table of cases for this file. */
  async newTable(uri: string): Promise<string> {
    return (await this.running()).sendRequest("logic/newTable", { uri });
  }

  async execute(command: string, argument: object): Promise<void> {
    await this.running();
    await vscode.commands.executeCommand(PREFIX + command, argument);
  }

  restart(): Promise<void> {
    return this.inTurn(() => this.shutDown().then(() => this.start(true)));
  }

  install(): Promise<void> {
    return this.inTurn(async () => {
      // The server may be running from the environment that is about to be replaced.
      await this.shutDown();
      this.enter("installing");
      await this.installer.install();
      await this.start(false);
    });
  }

  /** The program that was found, once any start has ended. */
  async program(): Promise<Launch | undefined> {
    await this.lastChange;
    return this.launch;
  }

  stop(): Promise<void> {
    return this.inTurn(() => this.shutDown());
  }

  /** Two clients at once would both register the server's commands. */
  private inTurn(change: () => Promise<void>): Promise<void> {
    return (this.lastChange = this.lastChange.then(change));
  }

  private async running(): Promise<LanguageClient> {
    await this.lastChange;
    if (!this.client?.isRunning()) throw new Error("The logiclang language server is not running.");
    return this.client;
  }

  private async shutDown(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // It rejects unless the client is running, but ends the process either way.
    await client?.dispose().catch(() => {});
    this.enter("stopped");
  }

  private async start(offersToInstall: boolean): Promise<void> {
    this.enter("starting");
    try {
      const launch = (this.launch = await this.installer.find());
      if (!launch) {
        if (offersToInstall) void this.installer.offer();
        return this.enter("missing");
      }
      this.log.info(`Starting ${[launch.command, ...launch.args].join(" ")}`);
      this.client = await this.newClient(launch);
      const silence = setTimeout(START_MS, undefined, { ref: false }).then(() => {
        throw new Error(`${launch.command} does not answer.`);
      });
      await Promise.race([this.client.start(), silence]);
      this.enter("running");
    } catch (error) {
      await this.shutDown();
      void this.installer.report("The logiclang language server did not start.", error);
    }
  }

  /** Instead of the client's own restarts, which would overlap with ours and repeat a start that failed. */
  private recover(): void {
    if (this.state !== "running") return;
    const isRepeated = Date.now() - this.lastCrash < CALM_MS;
    this.lastCrash = Date.now();
    void (isRepeated ? this.stop() : this.restart());
    if (isRepeated) void this.installer.report("The logiclang language server ended again.", "It was not restarted.");
  }

  private async newClient(launch: Launch): Promise<LanguageClient> {
    // In the environment, because either end may log a message.
    const key = await this.context.secrets.get(KEY_SECRET);
    const env = key ? { ...process.env, LOGIC_API_KEY: key } : process.env;
    const cwd = vscode.workspace.isTrusted ? undefined : this.context.extensionPath;
    const client: LanguageClient = new LanguageClient(
      "logic",
      "logiclang",
      { ...launch, options: { env, cwd } },
      {
        documentSelector: DOCUMENTS,
        outputChannel: this.log,
        initializationOptions: () => ({ ...settings(), panel: true }),
        middleware: {
          executeCommand: (name, [argument], next) => this.run(name, argument, next).catch(unlessCancelled),
          workspace: { willRenameFiles: async (event, next) => saveAfterRenaming(await next(event)) },
        },
        initializationFailedHandler: () => false,
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue, handled: true }),
          closed: () => {
            setImmediate(() => client === this.client && this.recover());
            return { action: CloseAction.DoNotRestart, handled: true, message: "The language server ended." };
          },
        },
      },
    );
    client.onNotification("logic/status", (status: Status) => this.receive(status));
    client.onRequest("logic/complete", ({ messages }: { messages: ChatMessage[] }, token: vscode.CancellationToken) =>
      // VS Code's models are only for what the user has asked for.
      this.commandsRunning ? complete(messages, token) : refusal("No command is running."),
    );
    client.onNotification(ShowMessageNotification.type, ({ type, message }) => {
      void notify(
        type === MessageType.Error ? "Error" : type === MessageType.Warning ? "Warning" : "Information",
        message,
      );
    });
    return client;
  }

  private async run(name: string, argument: Argument, send: ExecuteCommandSignature): Promise<Outcome | undefined> {
    this.commandsRunning++;
    const sent = Promise.resolve(send(name, [{ ...argument, showsFailure: true }]));
    const outcome: Outcome | undefined = await sent.finally(() => this.commandsRunning--);
    const runAgain = (renewed: Argument) => this.execute(name.slice(PREFIX.length), renewed);
    if (outcome?.applied && name === `${PREFIX}translate`) {
      scrollBack(argument.uri);
      tick("translate");
    }
    if (name === `${PREFIX}audit`) tick("audit");
    // The answers for a table have changed, though no text has.
    if (name === `${PREFIX}readCases`) this.changed.fire(argument.uri);
    if (outcome?.failure) void offerRemedies(argument, outcome, this.log, runAgain);
    else if (outcome?.suggestsModel) void offerModel(argument, outcome, runAgain);
    return outcome;
  }

  private receive(status: Status): void {
    const uri = vscode.Uri.parse(status.uri).toString();
    if (openDocument(uri)?.version !== status.version) return;
    this.statuses.set(uri, status);
    if (status.questions.some(({ answer }) => answer !== null)) tick("ask");
    this.changed.fire(uri);
  }

  private enter(state: Server["state"]): void {
    this.state = state;
    if (state !== "running") this.statuses.clear();
    this.changed.fire(undefined);
  }

  private async reconfigure(event: vscode.ConfigurationChangeEvent): Promise<void> {
    if (event.affectsConfiguration("logic.serverPath")) return this.restart();
    await this.lastChange;
    if (event.affectsConfiguration("logic") && this.client?.isRunning()) {
      await this.client.sendNotification("workspace/didChangeConfiguration", { settings: { logic: settings() } });
    }
  }
}

function settings(): Record<string, unknown> {
  return serverSettings(vscode.workspace.getConfiguration("logic"));
}

/** VS Code would report the user's own Cancel as an error. */
function unlessCancelled(error: unknown): void {
  if (!(error instanceof vscode.CancellationError)) throw error;
}
