// Whether a script is running, and how far it has come.

import { byId, setAvailable } from "../dom.ts";
import { grouped } from "../wording.ts";

export function showRunning(): void {
  setRunning(true);
  showProgress(0, null);
  byId("status", HTMLElement).textContent = "Running…";
}

export function showProgress(done: number, total: number | null): void {
  const bar = byId("progress", HTMLProgressElement);
  if (total === null) bar.removeAttribute("value");
  else bar.value = done / total;
  const outOf = total === null ? "so far" : `of ${grouped(total)}`;
  byId("count", HTMLElement).textContent = done === 0 ? "" : `${grouped(done)} ${outOf}`;
}

export function showEnded(sentence: string): void {
  setRunning(false);
  showProgress(0, null);
  byId("status", HTMLElement).textContent = sentence;
}

function setRunning(isRunning: boolean): void {
  setAvailable("stop", isRunning);
  byId("progress", HTMLProgressElement).hidden = !isRunning;
  byId("results", HTMLElement).setAttribute("aria-busy", String(isRunning));
}
