import { StateEffect, type StateEffectType, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

/** Decorations that are set from outside, all at once, and follow the text as it is edited. */
export interface Decorations {
  field: StateField<DecorationSet>;
  set: StateEffectType<DecorationSet>;
}

function decorations(): Decorations {
  const set = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (old, { effects, changes }) => effects.find((effect) => effect.is(set))?.value ?? old.map(changes),
    provide: (own) => EditorView.decorations.from(own),
  });
  return { field, set };
}

/** The source of the stage that is being watched. */
export const spotlight: Decorations = decorations();

/** The room that is left between lines for results. */
export const gaps: Decorations = decorations();
