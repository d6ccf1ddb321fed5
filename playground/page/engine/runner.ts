import { bundled } from "../bundled.ts";
import type { Answer } from "../play/turn.ts";
import type { Ending, Job, Report, WorkerMessage } from "./protocol.ts";

export interface Listener {
  hear: (report: Report) => void;
  end: (ending: Ending) => void;
}

const WORKER_ADDRESS = URL.createObjectURL(new Blob([bundled.worker], { type: "text/javascript" }));

/** Does one job at a time, in a worker. */
export class Runner {
  private readonly module: WebAssembly.Module;
  private worker: Worker | null = null;
  private listener: Listener | null = null;
  private isWaiting: boolean = false;

  constructor(module: WebAssembly.Module) {
    this.module = module;
  }

  /** A run that is waiting for a person is not busy. */
  get isBusy(): boolean {
    return this.listener !== null && !this.isWaiting;
  }

  /** Stops any job that is under way. */
  start(job: Job, listener: Listener): void {
    this.stop();
    this.listener = listener;
    this.worker ??= this.newWorker();
    this.worker.postMessage({ module: this.module, job }, []);
  }

  /** Goes on with the run that is waiting for a person. */
  answer(answer: Answer): void {
    this.isWaiting = false;
    this.worker?.postMessage({ module: this.module, job: { kind: "answer", answer } satisfies Job }, []);
  }

  stop(): void {
    if (this.listener) this.end({ kind: "stopped" });
  }

  private newWorker(): Worker {
    const worker = new Worker(WORKER_ADDRESS);
    worker.addEventListener("message", ({ data }: MessageEvent<WorkerMessage>) => {
      if (worker !== this.worker) return;
      this.isWaiting = data.kind === "turn";
      if (data.kind === "end") this.end(data.ending);
      else this.listener?.hear(data);
    });
    worker.addEventListener("error", (error) => {
      if (worker === this.worker) this.end({ kind: "fault", message: error.message || "its worker did not start" });
    });
    return worker;
  }

  private end(ending: Ending): void {
    // A busy worker can only be stopped by ending it, and one that has thrown has left Rust's memory half changed.
    if (ending.kind !== "finished") {
      this.worker?.terminate();
      this.worker = null;
    }
    const listener = this.listener;
    this.listener = null;
    this.isWaiting = false;
    listener?.end(ending);
  }
}
