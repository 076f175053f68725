import type { Work } from "../../storage/work";
import { h } from "../dom";
import { all } from "./elements";

export type Field = HTMLInputElement | HTMLSelectElement;

export const fieldsOf = (form: HTMLFormElement): Field[] => all<Field>("[name=answer]", form);

export const isChoice = (field: Field): field is HTMLInputElement =>
  field.type === "radio" || field.type === "checkbox";

/** The picked choices, or else what each field holds. */
export function answersOf(form: HTMLFormElement): string[] {
  return new FormData(form).getAll("answer").map(String);
}

/** Saves a quiz's or prediction's answers as they change. `onLoad` follows each restoring. */
export function saveForm(form: HTMLFormElement, work: Work, onLoad: () => void): void {
  const key = `answer:${form.id}`;
  form.addEventListener("input", () => work.set(key, { answers: answersOf(form) }));
  work.watch(key, () => {
    const { answers } = work.fields(key);
    if (Array.isArray(answers))
      fieldsOf(form).forEach((field, index) => {
        if (isChoice(field)) field.checked = answers.includes(field.value);
        else field.value = typeof answers[index] === "string" ? answers[index] : "";
      });
    onLoad();
  });
}

/** Enter in a field clicks it too. A `submit` event would never come in a sandboxed frame. */
export function submitButton(label: string, act: () => void, look = ""): HTMLElement {
  const onclick = (event: Event) => {
    event.preventDefault();
    act();
  };
  return h("button", { class: `button small ${look}`, onclick }, label);
}
