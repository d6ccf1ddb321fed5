// Puts the engine, the page's code, the examples and the tutorial in one file. `playground/build` runs this.

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipAsync } from "@gfx/zopfli";
import { buildSync } from "esbuild";
import { toBase91 } from "../page/base91.ts";
import type { Bundled } from "../page/bundled.ts";
import { licenceNotices } from "./licences.ts";
import { tutorialHtml } from "./tutorial.ts";

const MOST_BYTES = 3_500_000;
const PAGE = "dist/trick.html";
const ICON = `<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'><rect x='2' width='12' height='16' rx='2' fill='%2317603f'/><path d='m8 3 3.5 5L8 13 4.5 8z' fill='%23f0c75e'/></svg>`;

function readText(path: string): string {
  return readFileSync(path, "utf8").replaceAll("\r\n", "\n");
}

function compile(entry: string): string {
  const { outputFiles } = buildSync({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    // Naming the browsers gives each the prefixes that it needs.
    target: ["es2022", "chrome111", "firefox115", "safari16.4"],
  });
  return outputFiles.map(({ text }) => text).join("");
}

/** Zopfli writes the gzip that browsers read, and 4% less of it than zlib does. More blocks than this take long to find. */
async function packed(contents: Buffer | string): Promise<string> {
  return toBase91(await gzipAsync(contents, { numiterations: 1, blocksplittingmax: 30 }));
}

async function gather(enginePath: string): Promise<Bundled> {
  const entries = readdirSync("../scripts", { withFileTypes: true, recursive: true });
  const files = entries
    .filter((entry) => entry.isFile() && !/\.(?:in|out)$/u.test(entry.name))
    .map(({ name, parentPath }) => ({ name, base64: readFileSync(`${parentPath}/${name}`, "base64") }))
    .toSorted((one, other) => (one.name < other.name ? -1 : 1));
  return {
    engine: await packed(readFileSync(enginePath)),
    licences: await packed(licenceNotices()),
    worker: compile("page/engine/worker.ts"),
    welcome: readText("page/welcome.trick").trimEnd(),
    files,
  };
}

/** The browser itself then holds the page to its own code, and keeps it off the network. */
function policy(code: string): string {
  const hash = createHash("sha256").update(code).digest("base64");
  return `default-src 'none'; script-src 'sha256-${hash}' 'wasm-unsafe-eval'; worker-src blob:; style-src 'unsafe-inline'; img-src data:`;
}

async function assemble(enginePath: string): Promise<string> {
  const code = compile("page/main.ts");
  const data = JSON.stringify(await gather(enginePath)).replaceAll("<", String.raw`\u003c`);
  const parts: Record<string, string> = {
    head: `<meta http-equiv="Content-Security-Policy" content="${policy(code)}"><link rel="icon" href="data:image/svg+xml,${ICON}"><style>${compile("page/styles/index.css")}</style>`,
    tutorial: tutorialHtml(readText("../docs/tutorial.md")),
    scripts: `<script type="application/json" id="bundled">${data}</script><script>${code}</script><!-- The licence notices are at the foot of the Help panel. -->`,
  };
  return readText("page/index.html").replaceAll(/<!-- (\w+) -->/gu, (comment, name: string) => parts[name] ?? comment);
}

const [enginePath] = process.argv.slice(2);
if (enginePath === undefined) throw new Error("run playground/build, which builds the engine first");
const page = Buffer.from(await assemble(enginePath));
if (page.length > MOST_BYTES) throw new Error(`the page is ${page.length} bytes, and may be at most ${MOST_BYTES}`);
mkdirSync("dist", { recursive: true });
writeFileSync(PAGE, page);
console.log(`Made playground/${PAGE}: ${(page.length / 1e6).toFixed(2)} MB`);
