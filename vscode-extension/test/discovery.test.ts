import assert from "node:assert/strict";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { agentServerVersion, findAgentServer, findServer, type Surroundings } from "../src/discovery";
import { Environment, findPython } from "../src/environment";

const root = mkdtempSync(path.join(tmpdir(), "logic discovery "));
after(() => rmSync(root, { recursive: true }));

function program(name: string, script = "exit 0"): string {
  const file = path.join(root, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return file;
}

const [named, onPath, selected] = [program("work/tools/lsp"), program("bin/logic-lsp"), program("selected/python")];
const everything: Surroundings = {
  setting: named,
  folder: path.join(root, "work"),
  isTrusted: true,
  searchPath: path.dirname(onPath),
  selectedPython: async () => selected,
  ownPython: async () => "own",
};

async function found(changes: Partial<Surroundings>): Promise<string | undefined> {
  return (await findServer({ ...everything, ...changes }))?.command;
}

test("the order is setting, PATH, selected Python, own environment", async () => {
  assert.equal(await found({}), named);
  assert.equal(await found({ setting: "" }), onPath);
  const neither = { setting: "", searchPath: root };
  assert.equal(await found(neither), selected);
  const lacking = { ...neither, selectedPython: async () => program("bare/python", "exit 1") };
  assert.equal(await found(lacking), "own");
  assert.equal(await found({ ...lacking, ownPython: async () => undefined }), undefined);
});

test("the server for agents is of the language server's own installation", async () => {
  const forAgents = async (changes: Partial<Surroundings>) =>
    findAgentServer((await findServer({ ...everything, ...changes }))!);
  const [logic, link] = [program("tool/bin/logic"), path.join(root, "linked-lsp")];
  symlinkSync(program("tool/bin/logic-lsp"), link);
  assert.deepEqual(await forAgents({ setting: link }), { command: realpathSync(logic), args: ["mcp"] });
  const inPython = { command: selected, args: ["-P", "-m", "logiclang", "mcp"] };
  assert.deepEqual(await forAgents({ setting: "", searchPath: root }), inPython);
  assert.equal(await forAgents({}), undefined);
});

test("the version of the server for agents is what its own program prints", async () => {
  const command = program("versioned/python", 'test "$*" = "-m logiclang --version" && echo logiclang 9.9');
  assert.equal(await agentServerVersion({ command, args: ["-m", "logiclang", "mcp"] }), "logiclang 9.9");
  assert.equal(await agentServerVersion({ command, args: ["mcp"] }), undefined);
});

test("a setting is a name on PATH or a path from the folder", async () => {
  assert.equal(await found({ setting: "logic-lsp" }), onPath);
  assert.equal(await found({ setting: "tools/lsp" }), named);
  assert.equal(await found({ setting: "${workspaceFolder}/tools/lsp" }), named);
});

test("a wrong setting is an error, and no other server stands in", async () => {
  await assert.rejects(found({ setting: path.join(root, "absent") }), /absent", which is not a program/);
  await assert.rejects(found({ setting: root }), /not a program/);
});

test("nothing that an untrusted workspace could choose is run", async () => {
  const mark = path.join(root, "mark");
  const python = program("work/.venv/python", `: > "${mark}"`);
  assert.equal(
    await found({ isTrusted: false, setting: "", searchPath: root, selectedPython: async () => python }),
    "own",
  );
  assert.ok(!existsSync(mark));
  await assert.rejects(found({ isTrusted: false, setting: "tools/lsp" }), /trusted folder/);
});

test("a relative entry of PATH is passed over", async () => {
  assert.equal(await found({ setting: "", searchPath: path.relative(".", path.dirname(onPath)) }), selected);
});

test("a Python that is too old is passed over", async () => {
  const old = program("pythons/python3", "exit 1");
  await assert.rejects(findPython(undefined, path.dirname(old)), /Python 3.11 or later/);
  const recent = program("pythons/python3.12");
  assert.equal(await findPython(old, path.dirname(old)), recent);
});

test("the own environment counts only when it is whole and holds this wheel", async () => {
  const wheel = program("dist/a.whl", "first");
  const environment = new Environment(path.join(root, "own"), path.dirname(wheel));
  const python = program("own/bin/python", "echo no network >&2; exit 1");
  const log: string[] = [];
  await assert.rejects(
    environment.install(selected, (line) => log.push(line)),
    /pip" failed/,
  );
  assert.ok(log.includes("no network"));
  assert.equal(await environment.current(), undefined);

  program("own/bin/python");
  await environment.install(selected, () => {});
  assert.equal(await environment.current(), python);
  program("dist/a.whl", "second");
  assert.equal(await environment.current(), undefined);
});
