// Records in the browser's storage, which all tabs share. Each has its own key, so a write touches no other.

const VERSION = 1;

export type Fields = Record<string, unknown>;

/** Lets any value that was read from JSON be asked for its fields. */
export function asFields(value: unknown): Fields {
  return (value ?? {}) as Fields;
}

/** What the browser has refused to store, by key. It lasts as long as the page, and is tried again when room is made. */
const unstored: Map<string, string> = new Map();
const changes: EventTarget = new EventTarget();
let isAboutToTell = false;

/** Calls back once some records have changed, in this tab or in another. */
export function onRecordsChange(listener: () => void): void {
  changes.addEventListener("change", listener);
}

export class Shelf<Item extends object> {
  private readonly prefix: string;
  private readonly read: (fields: Fields) => Item | null;
  /** By key, the last record that this tab wrote, until another tab writes over it. */
  private readonly written: Map<string, string> = new Map();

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
    return this.itemIn(recordAt(this.prefix + id));
  }

  put(id: string, item: Item): void {
    const key = this.prefix + id;
    const revision = (revisionOf(recordAt(key)) ?? 0) + 1;
    const record = JSON.stringify({ version: VERSION, ...item, revision });
    this.written.set(key, record);
    unstored.set(key, record);
    storeAndTell();
  }

  remove(id: string): void {
    const key = this.prefix + id;
    this.written.delete(key);
    unstored.delete(key);
    if (storedKeys().includes(key)) localStorage.removeItem(key);
    storeAndTell();
  }

  /**
   * Calls back with an item that this tab wrote, when another tab writes over it without having seen it.
   *
   * A browser takes a moment to show one tab's write to another. Each write counts one revision on from the record
   * that it replaces, so a tab that had seen ours would write a higher one. Nor can it have seen one that is unstored,
   * which is given up, since storing it later would undo the other tab's change.
   */
  onDisplaced(rescue: (item: Item) => void): void {
    // The other tab's write may come just before ours, and then its next write is the one that displaces ours.
    const contested = new Set<string>();
    addEventListener("storage", ({ key, newValue }) => {
      const ours = key === null ? undefined : this.written.get(key);
      if (key === null || ours === undefined) return;
      const wasUnstored = unstored.delete(key);
      if (wasUnstored || (revisionOf(newValue) ?? Infinity) <= (revisionOf(ours) ?? 0)) contested.add(key);
      if (recordAt(key) === ours) return;
      this.written.delete(key);
      const item = this.itemIn(ours);
      if (contested.delete(key) && item) rescue(item);
    });
  }

  private itemIn(record: string | null): Item | null {
    const fields = fieldsIn(record);
    return fields.version === VERSION ? this.read(fields) : null;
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

function recordAt(key: string): string | null {
  try {
    return unstored.get(key) ?? localStorage.getItem(key);
  } catch {
    return null;
  }
}

/** A record that is missing or damaged has none. */
function fieldsIn(record: string | null): Fields {
  try {
    return asFields(JSON.parse(record ?? "{}"));
  } catch {
    return {};
  }
}

function revisionOf(record: string | null): number | null {
  const { revision } = fieldsIn(record);
  return typeof revision === "number" ? revision : null;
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
  if (isAboutToTell) return;
  isAboutToTell = true;
  queueMicrotask(() => {
    isAboutToTell = false;
    changes.dispatchEvent(new Event("change"));
  });
}

// The wait lets what is displaced be given up first.
addEventListener("storage", () => setTimeout(storeAndTell));
// A page that the browser has kept for its Back button has heard nothing meanwhile.
addEventListener("pageshow", ({ persisted }) => persisted && storeAndTell());
// The browser then asks before it lets unstored work go.
addEventListener("beforeunload", (event) => unstored.size > 0 && event.preventDefault());
