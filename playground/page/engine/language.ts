// Quick questions about the language. They run none of a script, so the page's own thread can answer them at once.

import { fromBase91 } from "../base91.ts";
import { bundled } from "../bundled.ts";
import { gunzip } from "../bytes.ts";
import { type Instance, instantiate } from "./instance.ts";
import type { Question, Replies } from "./protocol.ts";

let instance: Instance | null = null;

/** Must finish before the first question. Gives the module, for workers to share. */
export async function loadLanguage(): Promise<WebAssembly.Module> {
  const module = await WebAssembly.compile(await gunzip(fromBase91(bundled.engine), Infinity));
  instance = await instantiate(module);
  return module;
}

export function ask<Asked extends Question>(question: Asked): Replies[Asked["kind"]] {
  if (!instance) throw new Error("the language has not been loaded");
  let reply: unknown;
  instance(question, (message) => {
    if (message.kind === "reply") reply = message.reply;
  });
  return reply as Replies[Asked["kind"]];
}

/** The comment that a script starts with, as one paragraph. It says what the script is about. */
export function openingComment(source: string): string {
  const lines = /^(?:#!.*\n)?\s*((?:#.*\n)*)/u.exec(source)?.[1] ?? "";
  return lines.replaceAll(/^#+ */gmu, "").replaceAll("\n", " ").trim();
}
