// What to say as a script opens.

import { clearNotice, showNotice } from "../notice.ts";
import { listed } from "../wording.ts";
import { hasContents } from "./files.ts";
import { drafts, draftsLatestFirst } from "./library.ts";
import type { OpenScript } from "./open-script.ts";
import { ownFilesHiddenBy } from "./reach.ts";

/** Tells of files that may not be those that the visitor expects, and from a visit, offers the way back. */
export function introduce(open: OpenScript, resume: (id: string) => void): void {
  const own = open.draftId === null ? draftsLatestFirst()[0] : undefined;
  const introduction = (): string => {
    const hidden = ownFilesHiddenBy(open.script);
    const leftOut = open.script.attachments.filter((file) => !hasContents(file)).map(({ name }) => name);
    const sentences = [
      hidden.length > 0 && `This script came with ${listed(hidden)}, and reads that in place of yours.`,
      leftOut.length > 0 && `The link had no room for ${listed(leftOut)}. Ask for that, and drop it on this page.`,
      own && open.draftId === null && drafts.get(own.id)?.name === own.name && "Your own script is under Files.",
    ];
    return sentences.filter(Boolean).join(" ");
  };
  const told = introduction();
  if (told === "") return clearNotice();
  showNotice(told, {
    offer: own && { label: `Back to ${own.name}`, take: (): void => resume(own.id) },
    holds: () => introduction() === told,
  });
}
