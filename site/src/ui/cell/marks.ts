import { type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

/** A remark on a stretch of code. Lines count from 1 and columns from 0, as in Python's `ast`. */
export type Diagnostic = {
  line: number;
  column?: number;
  endLine?: number;
  endColumn?: number;
  message: string;
  severity?: "info" | "warning" | "error";
};

export const showDiagnostics = StateEffect.define<readonly Diagnostic[]>();
export const showFailedLine = StateEffect.define<number | null>();

function offset(doc: Text, lineNumber: number, column: number): number {
  const line = doc.line(Math.max(1, Math.min(lineNumber, doc.lines)));
  return Math.min(line.from + column, line.to);
}

function underline(doc: Text, diagnostic: Diagnostic): Range<Decoration>[] {
  const { line, column = 0, endLine = line, endColumn = Infinity, message } = diagnostic;
  const [from, to] = [offset(doc, line, column), offset(doc, endLine, endColumn)];
  const mark = Decoration.mark({
    class: `diagnostic ${diagnostic.severity ?? "warning"}`,
    attributes: { title: message },
  });
  return from < to ? [mark.range(from, to)] : [];
}

const underlines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { changes, effects, newDoc }) {
    const fresh = effects.findLast((effect) => effect.is(showDiagnostics));
    if (!fresh) return marks.map(changes);
    const ranges = (fresh.value as Diagnostic[]).flatMap((each) => underline(newDoc, each));
    return Decoration.set(ranges, true);
  },
  provide: (field) => EditorView.decorations.from(field),
});

const failedLine = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { docChanged, effects, newDoc }) {
    const fresh = effects.findLast((effect) => effect.is(showFailedLine));
    if (!fresh) return docChanged ? Decoration.none : marks;
    if (fresh.value === null) return Decoration.none;
    return Decoration.set(
      Decoration.line({ class: "failed-line" }).range(offset(newDoc, fresh.value, 0)),
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});

export const marks = [underlines, failedLine];
