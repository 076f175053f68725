/** While a call's arguments are typed, shows its parameters and what the current one means. */
import { syntaxTree } from "@codemirror/language";
import { type EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { EditorView, keymap, showTooltip, type Tooltip } from "@codemirror/view";
import type { Signature } from "../../protocol/assist";
import { assist } from "../../runtime/assist";
import { h } from "../dom";
import { placeAt } from "./completion";

const PAUSE_MS = 250;
/** Of a long list, this many on either side of the current one. */
const NEAR_PARAMETERS = 5;

const show = StateEffect.define<Tooltip | null>();

/** Where the arguments that hold the cursor begin. */
function openingBracket(state: EditorState): number | undefined {
  const { head } = state.selection.main;
  const inner = syntaxTree(state).resolveInner(head, -1);
  for (let node: typeof inner | null = inner; node; node = node.parent)
    if (node.name === "ArgList" && (head < node.to || node.lastChild?.name !== ")"))
      return node.from;
  return undefined;
}

const shown = StateField.define<Tooltip | null>({
  create: () => null,
  update(tooltip, { effects, state }) {
    const latest = effects.reduce((old, each) => (each.is(show) ? each.value : old), tooltip);
    return latest && latest.pos === openingBracket(state) ? latest : null;
  },
  provide: (field) => showTooltip.from(field),
});

function render({ name, parameters, current, about }: Signature): HTMLElement {
  const first = Math.max(0, (current ?? 0) - NEAR_PARAMETERS);
  const end = first + 2 * NEAR_PARAMETERS + 1;
  const near = parameters.map((text, at) => (at === current ? h("b", {}, text) : text));
  const parts = [first > 0 && "…", ...near.slice(first, end), end < near.length && "…"];
  const list = parts
    .filter(Boolean)
    .flatMap((part) => [", ", part])
    .slice(1);
  return h(
    "div",
    { class: "signature", role: "tooltip" },
    h("code", {}, `${name}(`, ...list, ")"),
    about,
  );
}

export function signatures(earlierCode: () => string): Extension {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let asked = 0;

  async function ask(view: EditorView): Promise<void> {
    const { state } = view;
    const pos = openingBracket(state);
    if (pos === undefined) return;
    const turn = asked;
    const isWanted = () => turn === asked && view.hasFocus;
    const place = placeAt(state, state.selection.main.head, earlierCode());
    const signature = await assist.ask<Signature>({ kind: "signature", place, isWanted });
    const tooltip = signature && { pos, above: true, create: () => ({ dom: render(signature) }) };
    if (isWanted()) view.dispatch({ effects: show.of(tooltip) });
  }

  /** Leaves the key to whatever else it does. */
  function close(view: EditorView): boolean {
    asked++;
    clearTimeout(timer);
    if (view.state.field(shown)) view.dispatch({ effects: show.of(null) });
    return false;
  }

  return [
    shown,
    EditorView.updateListener.of(({ view, state, transactions, selectionSet }) => {
      const isTyped = transactions.some(
        (each) => each.isUserEvent("input.type") || each.isUserEvent("input.complete"),
      );
      if (!isTyped && !(selectionSet && state.field(shown))) return;
      asked++;
      clearTimeout(timer);
      timer = setTimeout(() => ask(view), PAUSE_MS);
    }),
    EditorView.focusChangeEffect.of((_, hasFocus) => (hasFocus ? null : show.of(null))),
    keymap.of(["Escape", "Shift-Enter", "Mod-Enter"].map((key) => ({ key, run: close }))),
  ];
}
