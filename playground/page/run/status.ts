// Whether a script is running, and how far it has come.

import { byId, setAvailable } from "../dom.ts";
import { counted, grouped } from "../wording.ts";

const MILLISECONDS_UNTIL_SLOW = 1000;

let slowTimer: number | undefined;
/** The first report of the search that is running. */
let first = { time: 0, done: 0 };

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
  if (first.done === 0 || done < first.done) first = { time: performance.now(), done };
  const amount =
    share === null || total === null
      ? `${grouped(done)} so far`
      : `${Math.floor(100 * share)}% done${timeLeft(done, total)}`;
  byId("count", HTMLElement).textContent = done === 0 ? "" : `Line ${line}: ${amount}`;
}

function timeLeft(done: number, total: number): string {
  const elapsed = performance.now() - first.time;
  if (elapsed < MILLISECONDS_UNTIL_SLOW || done === first.done || done >= total) return "";
  const seconds = Math.ceil(((elapsed / 1000) * (total - done)) / (done - first.done));
  if (seconds < 120) return `, about ${counted(seconds, "second")} left`;
  const minutes = Math.round(seconds / 60);
  return `, about ${minutes < 120 ? counted(minutes, "minute") : counted(Math.round(minutes / 60), "hour")} left`;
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
