// Runs off the page's thread, so that no script can freeze the page.

import { type Instance, instantiate } from "./instance.ts";
import type { Ending, Job, WorkerMessage } from "./protocol.ts";

const MILLISECONDS_BETWEEN_PROGRESS = 100;

let instance: Promise<Instance> | null = null;

addEventListener("message", async ({ data }: MessageEvent<{ module: WebAssembly.Module; job: Job }>) => {
  instance ??= instantiate(data.module);
  const ending = await instance.then(
    (ready) => work(ready, data.job),
    (error: unknown): Ending => ({ kind: "fault", message: String(error) }),
  );
  if (ending) post({ kind: "end", ending });
});

/** A run that stops for a turn has not ended. */
function work(ask: Instance, job: Job): Ending | null {
  let isWaiting = false;
  let panic: string | null = null;
  let lastProgress = performance.now();
  try {
    ask(job, (message) => {
      if (message.kind === "panic") {
        panic = message.message;
      } else if (message.kind === "progress") {
        if (performance.now() - lastProgress < MILLISECONDS_BETWEEN_PROGRESS) return;
        lastProgress = performance.now();
        post(message);
      } else if (message.kind !== "reply") {
        isWaiting ||= message.kind === "turn";
        post(message);
      }
    });
    return isWaiting ? null : { kind: "finished" };
  } catch (error) {
    if (panic !== null) return { kind: "fault", message: panic };
    // Without a panic, Rust traps only when it is refused memory.
    if (error instanceof WebAssembly.RuntimeError && /unreachable/iu.test(error.message))
      return { kind: "outOfMemory" };
    // Browsers have different names for this error.
    if (/call stack|recursion/iu.test(String(error))) return { kind: "outOfStack" };
    return { kind: "fault", message: String(error) };
  }
}

function post(message: WorkerMessage): void {
  postMessage(message);
}
