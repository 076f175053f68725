import { Decoration, EditorView } from "@codemirror/view";

const HANG = 2;
const DEEPEST = 12;

const hangs = Array.from({ length: DEEPEST + 1 }, (_, indent) =>
  Decoration.line({ attributes: { style: `--hang: ${indent + HANG}ch` } }),
);

/** A long line wraps to the right of its own indentation, which in Python is its meaning. */
export const wrapping = [
  EditorView.lineWrapping,
  EditorView.decorations.compute(["doc"], ({ doc }) => {
    const lines = Array.from({ length: doc.lines }, (_, index) => doc.line(index + 1));
    return Decoration.set(
      lines.flatMap(
        ({ text, from }) => hangs[Math.min(text.search(/[^ ]|$/), DEEPEST)]?.range(from) ?? [],
      ),
    );
  }),
];
