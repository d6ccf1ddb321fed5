// Records in the browser's storage. Each has its own key, so that two tabs do not overwrite each other's.

import { showNotice } from "../notice.ts";

const VERSION = 1;

export type Fields = Record<string, unknown>;

export class Shelf<Item extends object> {
  private readonly prefix: string;
  private readonly read: (fields: Fields) => Item | null;
  /** What the browser refused to store, which still lasts as long as the page. */
  private readonly unstored: Map<string, Item> = new Map();
  private hasComplained: boolean = false;

  /** `read` gives null for fields that are not those of an item. */
  constructor(kind: string, read: (fields: Fields) => Item | null) {
    this.prefix = `trick.${kind}.`;
    this.read = read;
    // The browser then asks before it lets unstored work go.
    addEventListener("beforeunload", (event) => {
      if (this.unstored.size > 0) event.preventDefault();
    });
  }

  all(): Map<string, Item> {
    const items = new Map<string, Item>();
    for (const id of [...this.storedIds(), ...this.unstored.keys()]) {
      const item = this.get(id);
      if (item) items.set(id, item);
    }
    return items;
  }

  /** Records that are damaged, or are from a later version of the page, are counted and left as they are. */
  countUnreadable(): number {
    return this.storedIds().filter((id) => this.get(id) === null).length;
  }

  get(id: string): Item | null {
    try {
      const unstored = this.unstored.get(id);
      if (unstored) return unstored;
      const fields = JSON.parse(localStorage.getItem(this.prefix + id) ?? "{}") as Fields;
      return fields.version === VERSION ? this.read(fields) : null;
    } catch {
      return null;
    }
  }

  /** Says whether the item will survive a reload. */
  put(id: string, item: Item): boolean {
    try {
      localStorage.setItem(this.prefix + id, JSON.stringify({ version: VERSION, ...item }));
      this.unstored.delete(id);
      this.hasComplained = false;
      return true;
    } catch {
      this.unstored.set(id, item);
      if (!this.hasComplained) {
        showNotice(
          "This browser’s storage is full or turned off, so your latest work will not survive a reload. Save it to a file.",
        );
      }
      this.hasComplained = true;
      return false;
    }
  }

  remove(id: string): void {
    this.unstored.delete(id);
    if (this.storedIds().includes(id)) localStorage.removeItem(this.prefix + id);
  }

  private storedIds(): string[] {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
      return keys.map((key) => key.slice(this.prefix.length));
    } catch {
      return [];
    }
  }
}
