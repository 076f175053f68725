import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { assignedValue, withValue } from "../../site/src/ui/workbook/assignment";
import { isAccepted } from "../../site/src/ui/workbook/typed-answer";
import { SEEDED } from "./support/damage";

test("a number is accepted as each language writes it, and its neighbour is not", () => {
  const locales = fc.constantFrom("en", "fa", "ar-EG", "tr", "ja-u-nu-fullwide");
  const anyLocale = fc.property(fc.integer({ min: -9999, max: 9999 }), locales, (count, locale) => {
    const typed = (count / 100).toLocaleString(locale);
    assert.ok(isAccepted(typed, [String(count / 100)]), typed);
    assert.ok(!isAccepted(typed, [String((count + 1) / 100)]), typed);
  });
  fc.assert(anyLocale, SEEDED);
});

test("spelling that depends on the keyboard does not matter", () => {
  const pairs = [
    [" Random  Seed ", "random seed"],
    ["ｒａｎｄｏｍ＿ｓｔａｔｅ", "random_state"],
    ["ｼｰﾄﾞ", "シード"],
    ["يك", "یک"],
    ["خوشه بندی", "خوشه\u200cبندی"],
    ["الاولى", "الأُولى"],
    ["KIRILIM", "kırılım"],
    ["İz", "iz"],
    ['"auto"', "auto"],
    ["1,000", "1000"],
    ["۱٬۰۰۰", "1000"],
    ["۱", "1.0"],
    ["%82", "0.82"],
    [".80", "0.8"],
  ];
  for (const [typed, right] of pairs) assert.ok(isAccepted(typed, ["other", right]), typed);
});

test("a different answer is refused", () => {
  const pairs = [
    ["", "0"],
    ["0,801", "801"],
    ["-1", "1"],
    ["シート", "シード"],
    ["randomstate", "random_state"],
  ];
  for (const [typed, right] of pairs) assert.ok(!isAccepted(typed, [right]), typed);
});

test("a control rewrites only its own value", () => {
  const code = 'kk = 1\nk == 2\nk = "#a"  # note\n  k = 4';
  assert.equal(assignedValue(code, "k"), '"#a"');
  assert.equal(withValue(code, "k", "'$1'"), "kk = 1\nk == 2\nk = '$1'  # note\n  k = 4");
  assert.equal(withValue("print(k)", "k", "3"), "k = 3\nprint(k)");
});
