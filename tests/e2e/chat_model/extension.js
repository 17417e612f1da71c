// Chat models for the tests. Each request is answered as the workspace's script.json then says, and is logged in
// requests.log. With an empty script it waits, and a workspace with no script has no models.
const fs = require("node:fs");
const path = require("node:path");
const { setTimeout: pause } = require("node:timers/promises");
const vscode = require("vscode");

const file = (name) => path.join(vscode.workspace.workspaceFolders[0].uri.fsPath, name);
const step = () => JSON.parse(fs.readFileSync(file("script.json"), "utf8") || "{}");
const log = (entry) => fs.appendFileSync(file("requests.log"), `${JSON.stringify(entry)}\n`);
const model = (id, name, maxInputTokens) => {
  return { id, name, maxInputTokens, family: id, version: "1", maxOutputTokens: 1000, capabilities: {} };
};

// As an agent would, once the editor has the tool.
async function solve() {
  const tool = vscode.lm.tools.find(({ name }) => /logiclang.*solve/.test(name));
  if (!tool) return void setTimeout(solve, 200);
  const { content } = await vscode.lm.invokeTool(tool.name, { input: { path: "rain.logic" } });
  log({ solved: content.map(({ value }) => value).join("\n") });
}

exports.activate = () => {
  vscode.commands.registerCommand("scripted.solve", solve);
  // Like the real one, it is listed and says nothing.
  vscode.lm.registerLanguageModelChatProvider("copilotcli", {
    provideLanguageModelChatInformation: () => (fs.existsSync(file("script.json")) ? [model("mute", "Mute", 1e6)] : []),
    provideTokenCount: async () => 1,
    provideLanguageModelChatResponse: async () => {},
  });
  vscode.lm.registerLanguageModelChatProvider("scripted", {
    provideLanguageModelChatInformation: () =>
      fs.existsSync(file("script.json")) ? [model("big", "Big Model", 1e6), model("tiny", "Tiny Model", 10)] : [],
    provideTokenCount: async (_, text) => Math.ceil(JSON.stringify(text).length / 4),
    async provideLanguageModelChatResponse({ id }, messages, _, progress) {
      log({ id, text: messages.flatMap(({ content }) => content.map(({ value }) => value)).join("\n") });
      const isLate = !step().reply && !step().error;
      while (!step().reply && !step().error) await pause(100);
      const { reply, error } = step();
      if (error) throw vscode.LanguageModelError[error]("So the script says.");
      for (const part of reply.split(/(?<= )/)) progress.report(new vscode.LanguageModelTextPart(part));
      if (isLate) log({ isLate });
    },
  });
};
