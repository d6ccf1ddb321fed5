// What to say as a script opens.

import { clearNotice, showNotice } from "../notice.ts";
import { listed } from "../wording.ts";
import { hasContents } from "./files.ts";
import { drafts, draftsLatestFirst } from "./library.ts";
import type { OpenScript } from "./open-script.ts";

/** Tells of the files that came with it, and from a visit, offers the way back. */
export function introduce(open: OpenScript, resume: (id: string) => void): void {
  const { attachments } = open.script;
  const carried = attachments.filter(hasContents).map(({ name }) => name);
  const leftOut = attachments.filter((file) => !hasContents(file)).map(({ name }) => name);
  const own = open.draftId === null ? draftsLatestFirst()[0] : undefined;
  const sentences = [
    carried.length > 0 && `This script came with ${listed(carried)}, and reads that in place of any of yours.`,
    leftOut.length > 0 && `Its link had no room for ${listed(leftOut)}. Ask for that, and drop it on this page.`,
    own && "Your own script is under Files.",
  ].filter(Boolean);
  if (sentences.length === 0) return clearNotice();

  const told = JSON.stringify(attachments);
  const isStillThere = (): boolean => !own || (open.draftId === null && drafts.get(own.id)?.name === own.name);
  showNotice(sentences.join(" "), {
    offer: own && { label: `Back to ${own.name}`, take: (): void => resume(own.id) },
    holds: () => isStillThere() && JSON.stringify(open.script.attachments) === told,
  });
}
