// What tools/bundle.ts puts in the page beside its code.

import type { DataFile } from "./engine/protocol.ts";

export interface Bundled {
  /** The WebAssembly module, gzipped, in base 91. */
  engine: string;
  /** The source of the worker. */
  worker: string;
  /** The licence notices, gzipped, in base 91. */
  licences: string;
  welcome: string;
  /** The scripts in scripts/, and all that they may `load`. */
  files: DataFile[];
}

export const bundled: Bundled = JSON.parse(document.getElementById("bundled")?.textContent ?? "") as Bundled;
