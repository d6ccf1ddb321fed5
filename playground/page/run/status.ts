// Whether a script is running, and how far it has come.

import { byId, setAvailable } from "../dom.ts";
import { grouped } from "../wording.ts";

const MILLISECONDS_UNTIL_SLOW = 1000;

let slowTimer: number | undefined;

export function showRunning(): void {
  setRunning(true);
  say("Running…");
  slowTimer = window.setTimeout(() => say("This one takes a while…"), MILLISECONDS_UNTIL_SLOW);
}

/** Of the search on one line. Not every search knows its total. */
export function showProgress(line: number, done: number, total: number | null): void {
  const bar = byId("progress", HTMLProgressElement);
  const share = total === null ? null : Math.min(done / total, 1);
  if (share === null) bar.removeAttribute("value");
  else bar.value = share;
  const amount = share === null ? `${grouped(done)} so far` : `${Math.floor(100 * share)}% done`;
  byId("count", HTMLElement).textContent = done === 0 ? "" : `Line ${line}: ${amount}`;
}

export function clearProgress(): void {
  showProgress(0, 0, null);
}

export function showEnded(sentence: string): void {
  setRunning(false);
  say(sentence);
}

export function showOutdated(): void {
  say("Changed since the last run.");
}

function say(sentence: string): void {
  byId("status", HTMLElement).textContent = sentence;
}

function setRunning(isRunning: boolean): void {
  clearTimeout(slowTimer);
  clearProgress();
  setAvailable("stop", isRunning);
  byId("progress", HTMLProgressElement).hidden = !isRunning;
  byId("results", HTMLElement).setAttribute("aria-busy", String(isRunning));
}
