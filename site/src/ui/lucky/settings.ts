/** Where chance enters, and what the user may choose: roles, numbers of seeds and the score. */
import { type Chance, ROLES, type Role } from "../../protocol/lucky";
import { h } from "../dom";
import { numberField, refill, TextField, whenChanged } from "../lab/fields";
import { t as labText } from "../lab/strings";
import type { Inquiry } from "./inquiry";
import { lineButton, placeName } from "./lines";
import { t } from "./strings";

const SEEDS = { low: 1, high: 50, whole: true };
const COUNTS = ["split_seeds", "model_seeds"] as const;

function chanceRow(inquiry: Inquiry, { id, spot, call, role, written, is_idle }: Chance) {
  const onchange = () =>
    inquiry.choose({ roles: { ...inquiry.choices.roles, [id]: select.value as Role } });
  const label = t("lucky.role_of", { call, place: placeName(spot) });
  const select: HTMLSelectElement = h(
    "select",
    { class: "field", "aria-label": label, onchange },
    ...ROLES.map((value) =>
      h("option", { value, selected: value === role }, t(`lucky.role.${value}`)),
    ),
  );
  const seed = written === null ? t("lucky.no_seed") : t("lucky.seed", { seed: written });
  return h(
    "li",
    {},
    h("p", {}, h("bdi", {}, call), " ", h("span", { class: "aside" }, seed)),
    lineButton(inquiry, spot),
    is_idle ? h("span", { class: "aside idle" }, t("lucky.idle")) : select,
  );
}

export function settingsForm(inquiry: Inquiry, run: () => void) {
  const counts = COUNTS.map((name) => {
    const choose = (count: number) => inquiry.choose({ [name]: count });
    return { name, field: numberField(labText(`lab.${name}`), SEEDS, choose) };
  });
  const variable = new TextField(
    t("lucky.variable"),
    { parse: (text) => (text ? [text] : []), hint: t("lucky.variable.hint") },
    (variables) => inquiry.choose({ variables }),
  );
  variable.control.spellcheck = false;
  variable.control.autocapitalize = "off";
  variable.element.classList.add("variable");
  const list = h("ul", { class: "chances" });
  const places = h("div", {}, h("h3", { class: "kicker" }, t("lucky.chances")), list);
  const again = h("button", { class: "button" }, t("lucky.again"));
  const onsubmit = (event: Event) => {
    event.preventDefault();
    const invalid = element.querySelector<HTMLElement>("[aria-invalid=true]");
    if (invalid) invalid.focus();
    else run();
  };
  const element = h(
    "form",
    { class: "card settings", onsubmit },
    places,
    h(
      "div",
      { class: "field-grid" },
      ...counts.map(({ field }) => field.element),
      variable.element,
    ),
    again,
  );
  const onSurvey = whenChanged();

  function draw(): void {
    const { survey, choices, task, question } = inquiry;
    element.hidden = !question || (task !== undefined && task.activity !== "saving");
    onSurvey([survey], () => {
      refill(list, survey?.chances.map((chance) => chanceRow(inquiry, chance)) ?? []);
      places.hidden = !list.hasChildNodes();
    });
    for (const { name, field } of counts) {
      field.show(String(choices[name]));
      field.element.hidden = places.hidden;
    }
    variable.show(choices.variables[0] ?? "", t("lucky.variable.automatic"));
    // No variable helps where a line failed.
    variable.element.hidden =
      Boolean(inquiry.refusal?.spot || inquiry.failure) && !choices.variables[0];
    again.classList.toggle("primary", inquiry.hasNewChoices);
  }
  return { element, draw };
}
