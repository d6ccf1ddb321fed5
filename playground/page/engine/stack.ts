// A browser's stack holds under a thousand of a script's calls, so the engine asks here before it goes much deeper.

type Resume = (work: number) => void;

/**
 * Newer browsers have this, from JavaScript Promise Integration. The function that it makes runs on a stack of its own, so
 * that it could be suspended. The engine never is, so the work is done by the time that the promise is returned.
 */
const { promising } = WebAssembly as { promising?: (resume: Resume) => (work: number) => Promise<void> };

/** Calls of `descend` that take more stack than the engine will before it asks again, or than changing stacks does. */
const SPARE_FRAMES = promising ? 100 : 3000;

let onNewStack: ((work: number) => Promise<void>) | undefined;

/** Lets the engine go on with some work. If there is no room, the work is left undone, and the engine says so. */
export function goDeeper(resume: Resume, work: number): void {
  if (!hasRoom()) return;
  if (!promising) return resume(work);
  onNewStack ??= promising(resume);
  // The engine sees for itself if the work did not start, or did not end.
  onNewStack(work).catch(() => {});
}

function hasRoom(): boolean {
  try {
    return descend(SPARE_FRAMES) === SPARE_FRAMES;
  } catch {
    return false;
  }
}

function descend(frames: number): number {
  return frames === 0 ? 0 : 1 + descend(frames - 1);
}
