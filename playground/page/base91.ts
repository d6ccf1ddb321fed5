// The engine is most of the page, and has to be written in it as text. Two digits of base 91 hold 13 bits, which makes it
// 0.2 MB less than base 64 would. The digits are the visible ASCII characters that neither JSON nor HTML would need to escape.

const DIGITS = String.fromCharCode(...Array.from({ length: 94 }, (_, index) => 33 + index)).replaceAll(/["<\\]/gu, "");
const PAIR_BITS = 13;

/** The last pair is filled out with zeros. The first digit says whether those make a whole byte, which must be dropped. */
export function toBase91(bytes: Uint8Array): string {
  const pairs = Math.ceil((8 * bytes.length) / PAIR_BITS);
  let text = String(Math.floor((pairs * PAIR_BITS) / 8) - bytes.length);
  for (let pair = 0, next = 0, waiting = 0, bits = 0; pair < pairs; pair += 1) {
    for (; bits < PAIR_BITS; bits += 8, next += 1) waiting |= (bytes[next] ?? 0) << bits;
    const value = waiting % (1 << PAIR_BITS);
    text += DIGITS.charAt(value % 91) + DIGITS.charAt(Math.floor(value / 91));
    waiting >>= PAIR_BITS;
    bits -= PAIR_BITS;
  }
  return text;
}

export function fromBase91(text: string): Uint8Array<ArrayBuffer> {
  const values = new Uint8Array(128);
  for (let value = 0; value < 91; value += 1) values[DIGITS.charCodeAt(value)] = value;
  const digit = (index: number): number => values[text.charCodeAt(index)] ?? 0;
  const bytes = new Uint8Array(Math.floor((((text.length - 1) / 2) * PAIR_BITS) / 8) - Number(text[0]));
  for (let filled = 0, next = 1, waiting = 0, bits = 0; filled < bytes.length; filled += 1) {
    if (bits < 8) {
      waiting |= (digit(next) + 91 * digit(next + 1)) << bits;
      bits += PAIR_BITS;
      next += 2;
    }
    bytes[filled] = waiting % 256;
    waiting >>= 8;
    bits -= 8;
  }
  return bytes;
}
