/** The chat models that VS Code has from other extensions, and the user's choice of a model. */

import * as vscode from "vscode";
import { LSPErrorCodes, ResponseError } from "vscode-languageclient/node";
import type { ChatMessage } from "./protocol";
import { serverSettings } from "./settings";

const JUSTIFICATION = "To translate and review the English of your .logic files, and to write plans, when you ask.";

// These list their models for a chat view of their own, and give an empty reply to anyone else.
const SILENT_VENDORS = ["copilotcli", "claude-code"];

/** The chat models that can be asked. Copilot's come first, since they are known to reply. */
export async function editorModels(): Promise<vscode.LanguageModelChat[]> {
  const models = (await vscode.lm.selectChatModels()).filter(({ vendor }) => !SILENT_VENDORS.includes(vendor));
  return models.sort((a, b) => Number(b.vendor === "copilot") - Number(a.vendor === "copilot"));
}

function settings(): Record<string, unknown> {
  return serverSettings(vscode.workspace.getConfiguration("logic"));
}

function keyOf({ vendor, id }: vscode.LanguageModelChat): string {
  return `${vendor}/${id}`;
}

/** In the user's settings. `undefined` restores a default. */
async function store(values: Record<string, string | undefined>): Promise<void> {
  for (const [key, value] of Object.entries(values)) {
    await vscode.workspace.getConfiguration("logic").update(key, value, vscode.ConfigurationTarget.Global);
  }
}

export function refusal(cause: string): ResponseError {
  return new ResponseError(LSPErrorCodes.RequestFailed, cause);
}

/** Answers `logic/complete`. The server cannot name a model: only the one that the user chose is asked. */
export async function complete(messages: ChatMessage[], token: vscode.CancellationToken): Promise<string> {
  const { modelSource, editorModel } = settings();
  if (modelSource !== "editor" || !editorModel) throw refusal("No model of the editor is chosen.");
  const model = (await vscode.lm.selectChatModels()).find((each) => keyOf(each) === editorModel);
  if (!model) throw refusal(`The model ${editorModel} is not available. Its extension may be off, or signed out.`);
  // VS Code has no system role.
  const { User, Assistant } = vscode.LanguageModelChatMessage;
  const turns = messages.map(({ role, content }) => (role === "assistant" ? Assistant : User)(content));
  try {
    const counts = await Promise.all(messages.map(({ content }) => model.countTokens(content, token)));
    const tokens = counts.reduce((sum, count) => sum + count, 0);
    if (tokens > model.maxInputTokens) {
      const sizes = `${tokens} tokens, and it takes ${model.maxInputTokens}`;
      throw refusal(`The prompt is too long for ${model.name} (${sizes}). Select less, or choose a larger model.`);
    }
    const response = await model.sendRequest(turns, { justification: JUSTIFICATION }, token);
    let text = "";
    for await (const part of response.text) {
      // VS Code may not pass the token on to a model that has begun.
      if (token.isCancellationRequested) throw new ResponseError(LSPErrorCodes.RequestCancelled, "Cancelled.");
      text += part;
    }
    if (!text.trim())
      throw refusal(`${model.name} gave an empty reply. Some models answer only in VS Code's own chat.`);
    return text;
  } catch (error) {
    throw error instanceof ResponseError ? error : refusal(causeOf(error, model.name));
  }
}

function causeOf(error: unknown, name: string): string {
  const { code, message = "" } = Object(error) as Partial<vscode.LanguageModelError>;
  const said = message.trim() && `: “${message.trim().replace(/\s+/g, " ").replace(/\.$/, "").slice(0, 300)}”`;
  if (code === "NoPermissions") return `logiclang was not allowed to use ${name}${said}.`;
  if (code === "Blocked") return `${name} is blocked, or its quota is used up${said}.`;
  if (code === "NotFound") return `${name} is not available${said}.`;
  return `${name} failed${said}.`;
}

export function useEditorModel(model: vscode.LanguageModelChat): Promise<void> {
  return use("editor", { editorModel: keyOf(model) });
}

/** The source goes last, so that it never stands for what was chosen before. */
function use(modelSource: "editor" | "endpoint" | "none", values: Record<string, string> = {}): Promise<void> {
  const isOverruled = settings().translator === (modelSource === "none" ? "llm" : "builtin");
  return store({ ...values, ...(isOverruled && { translator: undefined }), modelSource });
}

/** Returns whether there is a model to use. */
export async function chooseModel(): Promise<boolean> {
  const { modelSource = "endpoint", editorModel, model, baseUrl } = settings();
  const inUse = (isInUse: unknown) => (isInUse ? "in use" : "");
  const models = await editorModels();
  const items = [
    ...models.map((each) => ({
      label: each.name,
      description: inUse(modelSource === "editor" && editorModel === keyOf(each)),
      detail: `From VS Code (${each.vendor}). Needs no key or address.`,
      choose: () => useEditorModel(each).then(() => true),
    })),
    {
      label: "An endpoint…",
      description: inUse(modelSource === "endpoint" && model),
      detail: model ? `${model} at ${baseUrl || "OpenAI"}` : "Any OpenAI-compatible one, such as Ollama's.",
      choose: () => chooseEndpoint(String(model ?? ""), String(baseUrl ?? "")),
    },
    {
      label: "None",
      description: inUse(modelSource === "none"),
      detail: "Only the built-in grammar. Nothing leaves the machine.",
      choose: () => use("none").then(() => false),
    },
  ];
  const placeHolder = models.length
    ? "The model gets the text of the files that you translate, review or plan with it."
    : "VS Code has no chat models of its own. An extension such as GitHub Copilot adds them.";
  const item = await vscode.window.showQuickPick(items, { title: "Choose a Model", placeHolder });
  return item?.choose() ?? false;
}

async function chooseEndpoint(oldModel: string, oldUrl: string): Promise<boolean> {
  const ask = async (prompt: string, value: string, form: RegExp, hint: string) => {
    const validateInput = (text: string) => (form.test(text.trim()) ? undefined : hint);
    return (await vscode.window.showInputBox({ prompt, value, validateInput, ignoreFocusOut: true }))?.trim();
  };
  const example = "http://localhost:11434/v1";
  const baseUrl = await ask("The endpoint's address.", oldUrl || example, /^https?:\/\/\S+$/, `Such as ${example}`);
  const model = baseUrl && (await ask("The model's name there.", oldModel, /\S/, "Give the model's name."));
  if (!baseUrl || !model) return false;
  await use("endpoint", { baseUrl, model });
  return true;
}
