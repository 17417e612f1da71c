/** Finds the program that serves the language. */

import { execFile } from "node:child_process";
import { realpath } from "node:fs/promises";
import { homedir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import which from "which";

export interface Launch {
  command: string;
  args: string[];
}

export interface Surroundings {
  setting: string;
  folder: string | undefined;
  isTrusted: boolean;
  searchPath: string;
  selectedPython(): Promise<string | undefined>;
  /** That of the extension's own environment, if it holds the wheel that this version carries. */
  ownPython(): Promise<string | undefined>;
}

// -P keeps the working folder, which may be the workspace, off Python's module path.
const AS_MODULE = ["-P", "-m", "logic_server"];
const HAS_SERVER = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('logic_server'))";

/** By setting, on PATH, in the selected Python, then in the extension's own. A wrong setting is an error. */
export async function findServer(around: Surroundings): Promise<Launch | undefined> {
  if (around.setting) return { command: await namedBySetting(around), args: [] };

  const onPath = await findProgram("logic-lsp", around.searchPath);
  if (onPath) return { command: onPath, args: [] };

  // A workspace can choose the selected Python, by a setting or just by holding a .venv.
  const selected = around.isTrusted ? await around.selectedPython() : undefined;
  if (selected && (await succeeds(selected, HAS_SERVER))) return { command: selected, args: AS_MODULE };

  const own = await around.ownPython();
  return own ? { command: own, args: AS_MODULE } : undefined;
}

/** `logic mcp`, of the same installation as a language server. */
export async function findAgentServer({ command, args }: Launch): Promise<Launch | undefined> {
  if (args === AS_MODULE) return { command, args: ["-P", "-m", "logiclang", "mcp"] };
  const beside = await findProgram("logic", path.dirname(await realpath(command)));
  return beside ? { command: beside, args: ["mcp"] } : undefined;
}

/** What `logic --version` prints. VS Code keeps a server's list of tools until the server's version changes. */
export async function agentServerVersion({ command, args }: Launch): Promise<string | undefined> {
  return promisify(execFile)(command, [...args.slice(0, -1), "--version"], { timeout: 30_000 }).then(
    ({ stdout }) => stdout.trim(),
    () => undefined,
  );
}

export async function findProgram(name: string, searchPath: string): Promise<string | undefined> {
  // On Windows, Node starts a .cmd or .bat only through a shell, and throws otherwise.
  const found = await which(name, { path: searchPath, pathExt: ".EXE", all: true, nothrow: true });
  // A relative entry of PATH would name a file of the folder that the program is started in.
  return found?.find((file) => path.isAbsolute(file));
}

export async function succeeds(python: string, code: string): Promise<boolean> {
  return promisify(execFile)(python, ["-P", "-c", code], { timeout: 30_000 }).then(
    () => true,
    () => false,
  );
}

async function namedBySetting({ setting, folder, isTrusted, searchPath }: Surroundings): Promise<string> {
  let name = setting.replace(/^~(?=[/\\])/, homedir).replace(/^\$\{workspaceFolder\}/, ".");
  if (!path.isAbsolute(name) && path.basename(name) !== name) {
    if (!folder || !isTrusted) throw new Error(`logic.serverPath is "${setting}", which needs a trusted folder.`);
    name = path.resolve(folder, name);
  }
  const program = await findProgram(name, searchPath);
  if (!program) throw new Error(`logic.serverPath is "${setting}", which is not a program that can be run.`);
  return program;
}
