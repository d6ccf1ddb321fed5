// The visitor's own scripts. An example or a link becomes a new one when it is first edited, so none is ever replaced.

import { readScript, type Script } from "./script.ts";
import { type Fields, Shelf } from "./shelf.ts";

export interface Draft extends Script {
  id: string;
  /** When it was last open, in milliseconds since 1970. */
  touched: number;
}

export class Drafts {
  readonly shelf: Shelf<Draft> = new Shelf("script", readDraft);
  /** The draft that is in the editor, as it was last kept. */
  private open: Draft | null = null;

  get openId(): string | null {
    return this.open?.id ?? null;
  }

  latestFirst(): Draft[] {
    return [...this.shelf.all().values()].toSorted((one, other) => other.touched - one.touched);
  }

  /** With null, what is in the editor is no draft yet. */
  setOpen(draft: Draft | null): void {
    this.open = draft;
  }

  keep(script: Script): void {
    // If another tab has changed this draft, both versions are kept.
    const isStillOurs = this.open !== null && this.shelf.get(this.open.id)?.source === this.open.source;
    const id = this.open && isStillOurs ? this.open.id : Math.random().toString(36).slice(2);
    this.open = { ...script, id, touched: Date.now() };
    this.shelf.put(id, this.open);
  }
}

function readDraft(fields: Fields): Draft | null {
  const script = readScript(fields);
  const { id, touched } = fields;
  return script && typeof id === "string" && typeof touched === "number" ? { ...script, id, touched } : null;
}
