// The two ways that a script leaves the page: as a file, which holds it alone, or as a link, which has its files too.

import { download, element } from "../dom.ts";
import { Runner } from "../engine/runner.ts";
import { showNotice } from "../notice.ts";
import { disputeOver, Inputs } from "../run/inputs.ts";
import { capitalised, listed } from "../wording.ts";
import { hasContents } from "./files.ts";
import { pack } from "./link.ts";
import type { OpenScript } from "./open-script.ts";
import { asAttachment, filesNeeded } from "./reach.ts";

/** A script nearly always loads its files before it does anything slow. */
const MILLISECONDS_TO_FIND_FILES = 3000;

interface Link {
  /** Null if none could be made. */
  address: string | null;
  sentences: string[];
}

export class Sharing {
  private readonly open: OpenScript;
  private readonly runner: Runner;

  constructor(open: OpenScript, module: WebAssembly.Module) {
    this.open = open;
    this.runner = new Runner(module);
  }

  save(): void {
    const { name, source, attachments } = this.open.script;
    download(name, source);
    if (attachments.length === 0) return;
    // When the file is opened here again, it is known for this draft, and so reads the same files.
    this.open.keep();
    const names = listed(attachments.map((file) => file.name));
    showNotice(`The saved file has only the script. This page keeps ${names} for it, under Files.`, {
      holds: () => JSON.stringify(this.open.script.attachments) === JSON.stringify(attachments),
    });
  }

  /**
   * Copies a link to the script, and shows it too, since a browser may refuse the clipboard. `read` names the files
   * that the results on the page have read.
   */
  async share(read: Iterable<string>): Promise<void> {
    const inputs = new Inputs(this.open.script);
    for (const name of read) inputs.noteRead(name);
    const making = this.makeLink(inputs);
    const copying = copy(making.then(({ address }) => address ?? Promise.reject(new RangeError())));
    const { address, sentences } = await making;
    const holds = (): boolean => inputs.match(this.open.script);
    if (address === null) return showNotice(sentences.join(" "), { holds });

    const said = [(await copying) ? "Link copied." : "Copy this link.", ...sentences].join(" ");
    const field = element("input", { readonly: "", "aria-label": "Link", value: address });
    field.addEventListener("focus", () => field.select());
    showNotice(element("span", { class: "link-notice" }, said, field), { holds });
  }

  private async makeLink(inputs: Inputs): Promise<Link> {
    const { script } = inputs;
    const isSure = !filesNeeded(script, inputs.files).computesAName || (await this.findFilesByRunning(inputs));
    const { files } = filesNeeded(script, inputs.files, inputs.read);
    for (const { name } of files) inputs.noteRead(name);
    const disputed = files.find((file) => file.isDisputed);
    if (disputed) return { address: null, sentences: [`${capitalised(disputeOver(disputed))}.`, "Mend that first."] };
    const packed = await pack({ ...script, attachments: files.map(asAttachment) });
    if (!packed)
      return { address: null, sentences: ["This script is too long for a link. Save it, and send the file."] };

    const carried = packed.attachments.filter(hasContents).map(({ name }) => name);
    const leftOut = packed.attachments.filter((file) => !hasContents(file)).map(({ name }) => name);
    const sentences = [
      `It holds ${listed(["the script", "its seed", ...carried])}.`,
      leftOut.length > 0 && `It has no room for ${listed(leftOut)}: send that too, from Files.`,
      !isSure && "If the script reads any other file, run it to its end and then share it again.",
      location.protocol === "file:" && "To open it on another computer, the page must be on the web.",
    ];
    return { address: addressOf(packed.hash), sentences: sentences.filter((sentence) => sentence !== false) };
  }

  /** Runs the script out of sight, and notes what it reads. Says whether it came to its end in time. */
  private findFilesByRunning(inputs: Inputs): Promise<boolean> {
    showNotice("Finding the files that this script reads…");
    return new Promise((resolve) => {
      let timer: number | undefined;
      this.runner.start(
        { kind: "run", script: inputs.forEngine(), seed: inputs.script.seed },
        {
          hear: (report) => {
            // The time that a slow phone takes to start the engine does not count.
            timer ??= window.setTimeout(() => this.runner.stop(), MILLISECONDS_TO_FIND_FILES);
            if (report.kind === "read") inputs.noteRead(report.name);
            if (report.kind === "turn") this.runner.stop();
          },
          end: ({ kind }) => {
            clearTimeout(timer);
            resolve(kind === "finished");
          },
        },
      );
    });
  }
}

function addressOf(hash: string): string {
  return new URL(hash, location.href).href;
}

/** WebKit lets a page copy only during the click itself, so it is handed a promise of the text. */
async function copy(text: Promise<string>): Promise<boolean> {
  const blob = text.then((whole) => new Blob([whole], { type: "text/plain" }));
  try {
    await Promise.all([blob, navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })])]);
    return true;
  } catch {
    return false;
  }
}
