import type { EngineMessage, Job, Question } from "./protocol.ts";
import { goDeeper } from "./stack.ts";

interface Exports {
  memory: WebAssembly.Memory;
  request_buffer: (length: number) => number;
  answer: () => void;
  resume: (work: number) => void;
}

/** Does what is asked before it returns, and passes on each message as it comes. */
export type Instance = (request: Job | Question, listen: (message: EngineMessage) => void) => void;

export async function instantiate(module: WebAssembly.Module): Promise<Instance> {
  let listener: ((message: EngineMessage) => void) | null = null;
  const receive = (start: number, length: number): void => {
    const bytes = new Uint8Array(engine.memory.buffer, start, length);
    listener?.(JSON.parse(new TextDecoder().decode(bytes)) as EngineMessage);
  };
  const imports: WebAssembly.Imports = {
    page: { receive, go_deeper: (work: number) => goDeeper(engine.resume, work) },
  };
  // zip links wasm-bindgen, for random bytes that only writing needs, and has no feature to leave it out.
  for (const { module: from, name } of WebAssembly.Module.imports(module)) (imports[from] ??= {})[name] ??= neverCalled;
  const engine = (await WebAssembly.instantiate(module, imports)).exports as unknown as Exports;

  return (request, listen) => {
    listener = listen;
    const bytes = new TextEncoder().encode(JSON.stringify(request, withWholeCharacters));
    // Making room may move the memory, so it comes before the look at `buffer`.
    const start = engine.request_buffer(bytes.length);
    new Uint8Array(engine.memory.buffer, start).set(bytes);
    engine.answer();
  };
}

function neverCalled(): never {
  throw new Error("the engine called a function that the page lacks");
}

/** Rust refuses half of a surrogate pair. Its replacement has the same length, so no place in the script moves. */
function withWholeCharacters(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\uFFFD") : value;
}
