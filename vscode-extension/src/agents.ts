/** Tells VS Code of `logic mcp`, so that its agents can use the solver. */

import * as vscode from "vscode";
import { agentServerVersion, findAgentServer } from "./discovery";
import type { Server } from "./server";

/** What VS Code has had since 1.101. The extension runs in older ones too. */
interface WithMcp {
  McpStdioServerDefinition: new (
    label: string,
    command: string,
    args: string[],
  ) => { cwd?: vscode.Uri; version?: string };
  lm: { registerMcpServerDefinitionProvider?(id: string, provider: object): vscode.Disposable };
}

const editor = vscode as unknown as WithMcp;

export function registerForAgents(
  context: vscode.ExtensionContext,
  server: Server,
  log: vscode.LogOutputChannel,
): vscode.Disposable[] {
  if (!editor.lm.registerMcpServerDefinitionProvider) return [];

  async function provideMcpServerDefinitions(): Promise<object[]> {
    const program = await server.program();
    const launch = program && (await findAgentServer(program));
    if (program && !launch) log.warn(`Agents get no tools, since there is no logic program beside ${program.command}.`);
    if (!launch) return [];
    const version = await agentServerVersion(launch);
    // It reads only the folder that it starts in. With none open, that is one with nothing of the user's.
    const folders = vscode.workspace.workspaceFolders?.filter(({ uri }) => uri.scheme === "file") ?? [];
    return (folders.length ? folders : [{ name: "", uri: context.extensionUri }]).map(({ name, uri }) => {
      const label = folders.length > 1 ? `logiclang (${name})` : "logiclang";
      const definition = new editor.McpStdioServerDefinition(label, launch.command, launch.args);
      return Object.assign(definition, { cwd: uri, version });
    });
  }

  const changed = new vscode.EventEmitter<void>();
  return [
    changed,
    server.onChange((uri) => !uri && changed.fire()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    editor.lm.registerMcpServerDefinitionProvider("logiclang", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions,
    }),
  ];
}
