// Records in the browser's storage, which all tabs share. Each has its own key, so a write touches no other.

const VERSION = 1;

export type Fields = Record<string, unknown>;

/** What the browser has refused to store, by key. It lasts as long as the page, and is tried again when room is made. */
const unstored: Map<string, string> = new Map();
const changes: EventTarget = new EventTarget();

/** Calls back once some records have changed, in this tab or in another. */
export function onRecordsChange(listener: () => void): void {
  changes.addEventListener("change", listener);
}

export class Shelf<Item extends object> {
  private readonly prefix: string;
  private readonly read: (fields: Fields) => Item | null;

  /** `read` gives null for fields that are not those of an item. */
  constructor(kind: string, read: (fields: Fields) => Item | null) {
    this.prefix = `trick.${kind}.`;
    this.read = read;
  }

  all(): Map<string, Item> {
    return this.itemsAt([...storedKeys(), ...unstored.keys()]);
  }

  /** Those that would not survive a reload. */
  unstored(): Map<string, Item> {
    return this.itemsAt([...unstored.keys()]);
  }

  /** Records that are damaged, or are from a later version of the page, are counted and left as they are. */
  countUnreadable(): number {
    return this.idsIn(storedKeys()).filter((id) => this.get(id) === null).length;
  }

  get(id: string): Item | null {
    const key = this.prefix + id;
    try {
      const fields = JSON.parse(unstored.get(key) ?? localStorage.getItem(key) ?? "{}") as Fields;
      return fields.version === VERSION ? this.read(fields) : null;
    } catch {
      return null;
    }
  }

  put(id: string, item: Item): void {
    unstored.set(this.prefix + id, JSON.stringify({ version: VERSION, ...item }));
    storeAndTell();
  }

  remove(id: string): void {
    const key = this.prefix + id;
    unstored.delete(key);
    if (storedKeys().includes(key)) localStorage.removeItem(key);
    storeAndTell();
  }

  /** Gives up an unstored item when another tab writes its record, since storing it later would undo that. */
  onDisplaced(rescue: (item: Item) => void): void {
    addEventListener("storage", ({ key }) => {
      if (key === null || !unstored.has(key)) return;
      for (const item of this.itemsAt([key]).values()) {
        unstored.delete(key);
        rescue(item);
      }
    });
  }

  private itemsAt(keys: string[]): Map<string, Item> {
    const items = new Map<string, Item>();
    for (const id of this.idsIn(keys)) {
      const item = this.get(id);
      if (item) items.set(id, item);
    }
    return items;
  }

  private idsIn(keys: string[]): string[] {
    return keys.filter((key) => key.startsWith(this.prefix)).map((key) => key.slice(this.prefix.length));
  }
}

function storedKeys(): string[] {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

function storeAndTell(): void {
  for (const [key, record] of unstored) {
    try {
      localStorage.setItem(key, record);
      unstored.delete(key);
    } catch {
      // The storage is full or turned off, which those who listen will find.
    }
  }
  // Waiting lets a change of several records be seen whole.
  queueMicrotask(() => changes.dispatchEvent(new Event("change")));
}

// The wait lets what is displaced be given up first.
addEventListener("storage", () => setTimeout(storeAndTell));
// A page that the browser has kept for its Back button has heard nothing meanwhile.
addEventListener("pageshow", ({ persisted }) => persisted && storeAndTell());
// The browser then asks before it lets unstored work go.
addEventListener("beforeunload", (event) => unstored.size > 0 && event.preventDefault());
