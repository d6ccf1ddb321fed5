// The engine is most of the page, and has to be written in it as text. Base 85 takes five characters for four bytes, which is
// 0.2 MB less than base 64 would. The usual alphabets have characters that JSON or HTML would need to escape, and this has none.

const DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?_~>()[]{}@%$#";

/** The first digit says how many bytes were added to fill the last group of four. */
export function toBase85(bytes: Uint8Array): string {
  const padded = new Uint8Array(Math.ceil(bytes.length / 4) * 4);
  padded.set(bytes);
  const words = new DataView(padded.buffer);
  let text = String(padded.length - bytes.length);
  for (let start = 0; start < padded.length; start += 4) {
    for (let power = 4; power >= 0; power -= 1) text += DIGITS[Math.floor(words.getUint32(start) / 85 ** power) % 85];
  }
  return text;
}

export function fromBase85(text: string): Uint8Array<ArrayBuffer> {
  const values = new Uint8Array(128);
  for (let value = 0; value < 85; value += 1) values[DIGITS.charCodeAt(value)] = value;
  const words = new DataView(new ArrayBuffer(((text.length - 1) / 5) * 4));
  for (let start = 0, next = 1; start < words.byteLength; start += 4) {
    let word = 0;
    for (const end = next + 5; next < end; next += 1) word = word * 85 + (values[text.charCodeAt(next)] ?? 0);
    words.setUint32(start, word);
  }
  return new Uint8Array(words.buffer, 0, words.byteLength - Number(text[0]));
}
