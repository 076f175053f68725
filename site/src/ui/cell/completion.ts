/** Names to choose from as they are typed, each with its documentation. */
import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  type CompletionSource,
} from "@codemirror/autocomplete";
import { globalCompletion, localCompletionSource } from "@codemirror/lang-python";
import { syntaxTree } from "@codemirror/language";
import type { EditorState, Extension } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { assist, type Question } from "../../runtime/assist";

const WORD = /[\p{L}\p{M}\p{N}_]*$/u;
/** An attribute, or the second letter of a name. Not a number. */
const WORTH_ASKING =
  /(?:(?<![\p{L}\p{N}_])[\p{L}_][\p{L}\p{M}\p{N}_]*|[)\]"'])\.[\p{L}\p{M}\p{N}_]*$|(?<![\p{L}\p{N}_])[\p{L}_][\p{L}\p{M}\p{N}_]+$/u;
const PROSE = ["Comment", "String", "FormatString"];

export function placeAt({ doc }: EditorState, at: number, earlier: string): Question["place"] {
  return { earlier, head: doc.sliceString(0, at), tail: doc.sliceString(at) };
}

export function completion(earlierCode: () => string): Extension {
  async function fromJedi(context: CompletionContext): Promise<CompletionResult | null> {
    const { state, pos, explicit, view } = context;
    const before = state.sliceDoc(Math.max(state.doc.lineAt(pos).from, pos - 100), pos);
    const isProse = PROSE.includes(syntaxTree(state).resolveInner(pos, -1).name);
    if (isProse || !(explicit || WORTH_ASKING.test(before))) return null;
    const typed = WORD.exec(before)?.[0] ?? "";
    const from = pos - typed.length;
    const place = placeAt(state, pos, earlierCode());
    const isWanted = () => !context.aborted && Boolean(view?.hasFocus);
    const names = await assist.ask<string[]>({
      kind: "complete",
      place,
      isExplicit: explicit,
      isWanted,
    });

    let latest = "";
    const info = async ({ label: name }: { label: string }) => {
      latest = name;
      const isChosen = () => latest === name && Boolean(view?.hasFocus);
      const text = await assist.ask<string>({
        kind: "documentation",
        place,
        name,
        isWanted: isChosen,
      });
      return text ? new Text(text) : null;
    };
    const all = (names ?? []).map((label) => ({ label, info }));
    const matching = (word: string): CompletionResult | null => {
      const options = all.filter(({ label }) => label.startsWith(word));
      // After a whole name, Enter is a new line, and no list is over the Run button.
      const isWhole = !explicit && names?.includes(word);
      if (isWhole || !word.startsWith(typed) || options.length === 0) return null;
      return {
        from,
        options,
        filter: false,
        update: (_, start, end, { state }) => matching(state.sliceDoc(start, end)),
      };
    };
    return matching(typed);
  }

  const untilWarm =
    (source: CompletionSource): CompletionSource =>
    (context) =>
      context.explicit && !assist.isWarm ? source(context) : null;
  return [
    autocompletion({
      icons: false,
      activateOnTypingDelay: 200,
      override: [fromJedi, untilWarm(localCompletionSource), untilWarm(globalCompletion)],
    }),
    keymap.of([{ key: "Tab", run: acceptCompletion }]),
  ];
}
