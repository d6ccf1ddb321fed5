// What to say when a run ends in a way that the library cannot report.

import type { Ending, Problem, Result } from "../engine/protocol.ts";

export function resultOf(ending: Ending): Result | null {
  switch (ending.kind) {
    case "finished":
      return null;
    case "stopped":
      return { kind: "note", text: "Stopped here." };
    case "outOfStack":
      return error(
        "trick::limit",
        "working this out needs a deeper stack than this browser has",
        "ask about fewer cards or turns, or run it with the `trick` command",
      );
    case "outOfMemory":
      return error(
        "trick::limit",
        "this needs more memory than the playground has",
        "work with less at once, or run it with the `trick` command",
      );
    case "fault":
      return error(
        "trick::fault",
        `the playground itself went wrong: ${ending.message}`,
        "your script is safe, and is not to blame; please report this, with the script",
      );
  }
}

function error(code: string, message: string, help: string): Problem {
  return { kind: "problem", severity: "error", code, message, help, underlined: [], notes: [] };
}
