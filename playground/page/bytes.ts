export type Bytes = Uint8Array<ArrayBuffer>;

export function toBase64(bytes: Bytes): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

export function fromBase64(text: string): Bytes {
  return Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0));
}

export async function gzip(bytes: Bytes): Promise<Bytes> {
  return gather(new Blob([bytes]).stream().pipeThrough(new CompressionStream("gzip")));
}

/** Gives up with a `RangeError` as soon as there are more than `most` bytes, since a few can stand for very many. */
export async function gunzip(bytes: Bytes, most: number): Promise<Bytes> {
  let size = 0;
  const limiter = new TransformStream<Bytes, Bytes>({
    transform(chunk: Bytes, next: TransformStreamDefaultController<Bytes>): void {
      size += chunk.length;
      if (size <= most) next.enqueue(chunk);
      else next.terminate();
    },
  });
  const whole = await gather(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(limiter),
  );
  if (size > most) throw new RangeError(`more than ${most} bytes`);
  return whole;
}

async function gather(stream: ReadableStream<Bytes>): Promise<Bytes> {
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
