// Results lie over gaps that the editor leaves between its lines. Inside the editor they would be part of a text box,
// which a screen reader reads as one text, and they would vanish whenever they were scrolled out of sight.

import type { ChangeDesc } from "@codemirror/state";
import { Decoration, type EditorView, WidgetType } from "@codemirror/view";
import { byId } from "../dom.ts";
import { newViewpoint, type Viewpoint } from "../draw/table.ts";
import type { Range } from "../engine/protocol.ts";
import { gaps } from "./decorations.ts";

interface Placed {
  element: HTMLElement;
  /** The source that it belongs under. */
  range: Range;
  height: number;
  /** Whether it is from a run before the latest. */
  isOld: boolean;
}

export class ResultLayer {
  private readonly view: EditorView;
  private readonly list: HTMLElement = byId("results", HTMLElement);
  private readonly sizes: ResizeObserver = new ResizeObserver(() => this.makeRoom());
  private placed: Placed[] = [];
  /** These outlast the results, since a run may fail before it comes to a statement. */
  private viewpoints: { range: Range; viewpoint: Viewpoint }[] = [];

  constructor(view: EditorView) {
    this.view = view;
    this.sizes.observe(this.list);
  }

  add(element: HTMLElement, range: Range): void {
    const firstOld = this.placed.findIndex((each) => each.isOld);
    this.list.insertBefore(element, this.placed[firstOld]?.element ?? null);
    this.placed.splice(firstOld === -1 ? this.placed.length : firstOld, 0, { element, range, height: 0, isOld: false });
    this.sizes.observe(element);
  }

  /** That of the statement that is written here, however it has been edited. */
  viewpointAt(range: Range): Viewpoint {
    const known = this.viewpoints.find((each) => each.range.from <= range.to && range.from <= each.range.to);
    const viewpoint = known?.viewpoint ?? newViewpoint();
    if (known) known.range = range;
    else this.viewpoints.push({ range, viewpoint });
    return viewpoint;
  }

  /** Old results stay until the new run has passed them, so that the page does not jump. */
  markStale(): void {
    this.list.classList.remove("outdated");
    for (const each of this.placed) {
      each.isOld = true;
      each.element.classList.add("stale");
    }
  }

  /** Dims the results of the latest run, and any that are still to come of it. */
  markOutdated(): void {
    this.list.classList.add("outdated");
  }

  dropOldUpTo(position: number): void {
    this.keepOnly((each) => !each.isOld || each.range.from > position);
  }

  clear(): void {
    this.keepOnly(() => false);
    this.viewpoints = [];
  }

  followEdit(changes: ChangeDesc): void {
    this.keepOnly((each) => mapRange(each.range, changes) !== null);
    for (const each of this.placed) each.range = mapRange(each.range, changes) ?? each.range;
    this.viewpoints = this.viewpoints.flatMap(({ range, viewpoint }) => {
      const moved = mapRange(range, changes);
      return moved ? [{ range: moved, viewpoint }] : [];
    });
    this.makeRoom();
  }

  /**
   * Scrolls to the first error, or else to the first result from a position on. Someone who has changed nothing and
   * has a result in sight is looking at that one, and is left there.
   */
  reveal(position: number, wasEdited: boolean): void {
    this.makeRoom();
    const error = this.list.querySelector(".problem.error");
    if (!error && !wasEdited && this.placed.some(({ element }) => isInSight(element))) return;
    const nearest = this.placed.find(({ range }) => range.to >= position) ?? this.placed.at(-1);
    (error ?? nearest?.element)?.scrollIntoView({ block: "nearest" });
  }

  /** Moves each result into its gap. */
  place(): void {
    for (const [lineEnd, results] of this.byLineEnd()) {
      let top = this.view.documentPadding.top + this.view.lineBlockAt(lineEnd).bottom;
      for (const { element, height } of results) {
        element.style.top = `${top}px`;
        top += height;
      }
    }
  }

  private keepOnly(stays: (placed: Placed) => boolean): void {
    const leaving = this.placed.filter((each) => !stays(each));
    if (leaving.length === 0) return;
    this.placed = this.placed.filter(stays);
    for (const { element } of leaving) {
      this.sizes.unobserve(element);
      element.remove();
    }
    // Observing anew asks for one call before the next paint.
    this.sizes.unobserve(this.list);
    this.sizes.observe(this.list);
  }

  private makeRoom(): void {
    for (const each of this.placed) each.height = each.element.offsetHeight;
    const lines = this.byLineEnd();
    // A gap goes before the next line: with one after its own line, CodeMirror loses the line end as someone types.
    // The last line has no next, so its gap is padding.
    const end = this.view.state.doc.length;
    byId("editor", HTMLElement).style.setProperty("--last-gap", `${heightOf(lines.get(end) ?? [])}px`);
    lines.delete(end);
    const widgets = Array.from(lines, ([lineEnd, results]) =>
      Decoration.widget({ widget: new Gap(heightOf(results)), block: true, side: -1 }).range(lineEnd + 1),
    );
    this.view.dispatch({ effects: gaps.set.of(Decoration.set(widgets, true)) });
    this.place();
  }

  private byLineEnd(): Map<number, Placed[]> {
    const lines = new Map<number, Placed[]>();
    for (const each of this.placed) {
      const lineEnd = this.view.state.doc.lineAt(each.range.to).to;
      lines.set(lineEnd, [...(lines.get(lineEnd) ?? []), each]);
    }
    return lines;
  }
}

/** Where a range is after some edits, or null if they took all of it. */
export function mapRange({ from, to }: Range, changes: ChangeDesc): Range | null {
  let isGone = false;
  changes.iterChangedRanges((start, end) => {
    isGone ||= start < end && start <= from && to <= end;
  });
  if (isGone) return null;
  const newTo = changes.mapPos(to, -1);
  return { from: Math.min(changes.mapPos(from, 1), newTo), to: newTo };
}

function isInSight(element: HTMLElement): boolean {
  const frame = byId("scroller", HTMLElement).getBoundingClientRect();
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > frame.top && top < frame.bottom;
}

function heightOf(results: Placed[]): number {
  return results.reduce((sum, { height }) => sum + height, 0);
}

class Gap extends WidgetType {
  private readonly height: number;

  constructor(height: number) {
    super();
    this.height = height;
  }

  override get estimatedHeight(): number {
    return this.height;
  }

  override eq(other: Gap): boolean {
    return other.height === this.height;
  }

  override toDOM(): HTMLElement {
    const gap = document.createElement("div");
    gap.style.height = `${this.height}px`;
    return gap;
  }
}
