// Every element is made here. A string can only ever become a text node, so nothing that a user types becomes markup.

export type Child = Node | string | null;
export type Attributes = Record<string, string>;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.filter((child) => child !== null));
  return made;
}

export function button(label: Child, action: () => void, attributes: Attributes = {}): HTMLButtonElement {
  const made = element("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", action);
  return made;
}

let lastPress: MouseEvent | null = null;

/** For a button that goes away when it is pressed. The second of a double click or tap would land on its successor. */
export function singleButton(label: Child, action: () => void, attributes: Attributes = {}): HTMLButtonElement {
  const made = element("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", (press) => {
    const isRepeat = lastPress !== null && isSecondOfTwo(press, lastPress);
    lastPress = press;
    if (!isRepeat) action();
  });
  return made;
}

/** Browsers do not all count a click on a new element, or a tap, as the second. A key's press counts as none. */
function isSecondOfTwo(press: MouseEvent, last: MouseEvent): boolean {
  const isNear = Math.hypot(press.clientX - last.clientX, press.clientY - last.clientY) < 10;
  return press.detail > 1 || (press.detail === 1 && isNear && press.timeStamp - last.timeStamp < 500);
}

/** An element of index.html. */
export function byId<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`index.html has no ${kind.name} called ${id}`);
  return found;
}

export function onClick(id: string, action: () => void): void {
  byId(id, HTMLButtonElement).addEventListener("click", action);
}

/** Unlike `disabled`, this lets a button keep the keyboard's focus. */
export function setAvailable(id: string, isAvailable: boolean): void {
  byId(id, HTMLButtonElement).setAttribute("aria-disabled", String(!isAvailable));
}

export function download(name: string, contents: BlobPart, type: string = "application/octet-stream"): void {
  const address = URL.createObjectURL(new Blob([contents], { type }));
  element("a", { href: address, download: name }).click();
  // The browser reads the blob some time after the click.
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}
