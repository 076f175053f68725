import { RangeSetBuilder } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

const HANG = 2;
const DEEPEST = 12;

function describeLines({ state: { doc }, viewport }: EditorView): DecorationSet {
  const lines = new RangeSetBuilder<Decoration>();
  const last = doc.lineAt(viewport.to).number;
  for (let number = doc.lineAt(viewport.from).number; number <= last; number++) {
    const { text, from } = doc.line(number);
    const hang = Math.min(text.search(/[^ ]|$/), DEEPEST) + HANG;
    const attributes = { "data-number": String(number), style: `--hang: ${hang}ch` };
    lines.add(from, from, Decoration.line({ attributes }));
  }
  return lines.finish();
}

/**
 * A long line wraps to the right of its own indentation, which in Python is its meaning.
 * Each line carries its number too: CodeMirror's gutter is misplaced until it has been on screen.
 */
export const lineLayout = [EditorView.lineWrapping, EditorView.decorations.of(describeLines)];
