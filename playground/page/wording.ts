export function grouped(count: number): string {
  return count.toLocaleString("en-US");
}

/** Such as "1 card" or "2,048 cards". */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Such as "a, b and c". */
export function listed(names: string[]): string {
  return new Intl.ListFormat("en-GB").format(names);
}
