import { closeBrackets, closeBracketsKeymap, closeCompletion } from "@codemirror/autocomplete";
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentLess,
  indentMore,
  isolateHistory,
} from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import {
  bidiIsolates,
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import {
  Annotation,
  Compartment,
  EditorState,
  type Extension,
  type StateEffect,
  Transaction,
  type TransactionSpec,
} from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { h } from "../dom";
import { completion } from "./completion";
import { lineLayout } from "./lines";
import { marks } from "./marks";
import { signatures } from "./signature";

const EAGER_VIEWS = 24;
let liveViews = 0;

const loaded = Annotation.define<boolean>();

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], class: "code-keyword" },
  { tag: [tags.string, tags.escape], class: "code-string" },
  { tag: tags.number, class: "code-number" },
  {
    tag: [tags.function(tags.variableName), tags.function(tags.propertyName), tags.className],
    class: "code-function",
  },
  { tag: tags.comment, class: "code-comment" },
]);

const COMMON: Extension = [
  python(),
  syntaxHighlighting(colours),
  indentUnit.of("    "),
  indentOnInput(),
  history(),
  bracketMatching(),
  closeBrackets(),
  // Persian is spelt with joiners and direction marks, which the default would show as faults.
  highlightSpecialChars({ specialChars: /[\u00a0\u200b\u2028\u2029\u202a-\u202e\ufeff]/g }),
  bidiIsolates(),
  marks,
  lineLayout,
  keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
];

/** Tab indents only once someone works in the editor, so it never holds up a walk through the page. */
function tabKey(): Extension {
  let indents = false;
  return [
    EditorView.domEventObservers({
      pointerdown: () => {
        indents = true;
      },
      keydown: ({ key }) => {
        if (!["Tab", "Shift", "Alt", "Control", "Meta"].includes(key)) indents = key !== "Escape";
      },
      blur: () => {
        indents = false;
      },
    }),
    keymap.of([
      {
        key: "Tab",
        run: (view) => indents && indentMore(view),
        shift: (view) => indents && indentLess(view),
      },
    ]),
  ];
}

/** The code and its undo history, which outlast the view that shows them. */
export class Editor {
  #state: EditorState;
  #view?: EditorView;
  #standIn?: { parent: HTMLElement; text: HTMLElement; watcher: IntersectionObserver };
  readonly #settings = new Compartment();
  readonly #onChange: () => void;

  constructor(handlers: {
    onRun(movesOn: boolean): void;
    onChange(): void;
    earlierCode(): string;
  }) {
    this.#onChange = handlers.onChange;
    const run = (movesOn: boolean) => (view: EditorView) => {
      closeCompletion(view);
      handlers.onRun(movesOn);
      return true;
    };
    const runKeys = keymap.of([
      { key: "Shift-Enter", run: run(true) },
      { key: "Mod-Enter", run: run(false) },
    ]);
    this.#state = EditorState.create({
      extensions: [
        signatures(handlers.earlierCode),
        runKeys,
        completion(handlers.earlierCode),
        tabKey(),
        this.#settings.of([]),
        COMMON,
      ],
    });
  }

  get code(): string {
    return this.#state.doc.toString();
  }

  /** One step of undo. */
  replace(code: string): void {
    if (code !== this.code) this.#apply(this.#replacement(code, isolateHistory.of("full")));
  }

  /** Sets the code that editing starts from: neither an edit nor a step of undo. */
  load(code: string): void {
    this.#apply(this.#replacement(code, [loaded.of(true), Transaction.addToHistory.of(false)]));
  }

  configure(settings: { label: string; describedBy: string; readOnly: boolean }): void {
    this.show(
      this.#settings.reconfigure([
        EditorState.readOnly.of(settings.readOnly),
        EditorView.contentAttributes.of({
          "aria-label": settings.label,
          "aria-describedby": settings.describedBy,
          tabindex: "0",
        }),
      ]),
    );
  }

  show(effect: StateEffect<unknown>): void {
    this.#apply({ effects: effect });
  }

  /** In a long page, plain text stands in for an editor until the reader comes near. */
  mount(parent: HTMLElement): void {
    if (this.#view || this.#standIn) return;
    const text = h("pre", { tabindex: 0, onfocus: () => this.focus() }, this.code);
    const watcher = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && this.#wake(),
      { rootMargin: "100%" },
    );
    this.#standIn = { parent, text, watcher };
    if (liveViews < EAGER_VIEWS) this.#wake();
    else watcher.observe(parent.appendChild(text));
  }

  unmount(): void {
    this.#dropStandIn();
    if (this.#view) liveViews--;
    this.#view?.destroy();
    this.#view = undefined;
  }

  focus(): void {
    this.#wake();
    this.#view?.focus();
  }

  selectLine(number: number): void {
    const { doc } = this.#state;
    const { from, to } = doc.line(Math.max(1, Math.min(number, doc.lines)));
    this.focus();
    const effects = EditorView.scrollIntoView(from, { y: "center" });
    this.#apply({ selection: { anchor: from, head: to }, effects });
  }

  #wake(): void {
    if (!this.#standIn) return;
    const { parent } = this.#standIn;
    this.#dropStandIn();
    liveViews++;
    this.#view = new EditorView({
      state: this.#state,
      parent,
      dispatchTransactions: (transactions) => this.#commit(transactions),
    });
  }

  #dropStandIn(): void {
    this.#standIn?.watcher.disconnect();
    this.#standIn?.text.remove();
    this.#standIn = undefined;
  }

  #replacement(code: string, annotations: TransactionSpec["annotations"]): TransactionSpec {
    const insert = this.#state.toText(code);
    return {
      changes: { from: 0, to: this.#state.doc.length, insert },
      selection: { anchor: Math.min(this.#state.selection.main.head, insert.length) },
      annotations,
      filter: false,
    };
  }

  #apply(change: TransactionSpec): void {
    this.#commit([this.#state.update(change)]);
  }

  #commit(transactions: readonly Transaction[]): void {
    this.#state = transactions.at(-1)?.state ?? this.#state;
    this.#view?.update(transactions);
    this.#standIn?.text.replaceChildren(this.code);
    if (transactions.some((step) => step.docChanged && !step.annotation(loaded))) this.#onChange();
  }
}
