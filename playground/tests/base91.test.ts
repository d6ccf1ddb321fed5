import assert from "node:assert/strict";
import { test } from "node:test";
import { fromBase91, toBase91 } from "../page/base91.ts";

test("bytes of any length come back from base 91, whose text needs no escapes", () => {
  for (let length = 0; length < 600; length += 1) {
    const bytes = Uint8Array.from({ length }, (_, index) => (length % 2 === 0 ? 255 : index * length));
    const text = toBase91(bytes);
    assert.deepEqual(fromBase91(text), bytes);
    assert.doesNotMatch(text, /["<\\]|[^!-~]/u);
  }
});
