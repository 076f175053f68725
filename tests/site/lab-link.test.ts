import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import type { Setup } from "../../site/src/protocol/lab";
import { isLink, readFragment, writeFragment } from "../../site/src/ui/lab/link";
import { damaged, SEEDED } from "./support/damage";

const sample = readFileSync("tests/fixtures/lab-link-1.txt", "utf8").trim();
const setup: Setup = JSON.parse(readFragment(sample) ?? "");
const anyText = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("\ud800", "a)b", "%", "#"));

test("the version 1 sample opens, and is what the same set-up still gives", () => {
  assert.deepEqual([setup.version, setup.dataset, setup.drop], [1, "wine", ["ash"]]);
  assert.equal(writeFragment({ ...setup, margin: null, undo: [], reading: {} }), sample);
});

test("any column name comes back unchanged from an address", () => {
  const roundTrip = fc.property(anyText, anyText, (target, other) => {
    const named = { ...setup, target, drop: [other], reading: { header_row: 0, missing: [] } };
    const { hash } = new URL(`file:///lab.html${writeFragment(named)}`);
    assert.match(hash, /^#setup=[\w%.~-]+$/);
    assert.deepEqual(JSON.parse(readFragment(hash) ?? ""), named);
  });
  fc.assert(roundTrip, SEEDED);
});

test("a link that is cut short anywhere is damaged, never another set-up", () => {
  for (let length = 0; length < sample.length; length++)
    assert.equal(readFragment(sample.slice(0, length)), undefined);
});

test("a damaged link gives nothing or a JSON object, and never throws", () => {
  const encoded = damaged(JSON.stringify(setup)).map((text) => encodeURIComponent(text));
  const reads = fc.property(fc.oneof(encoded, anyText), (rest) => {
    assert.ok(isLink(`#setup=${rest}`));
    assert.match(readFragment(`#setup=${rest}`) ?? "{", /^\s*\{/);
  });
  fc.assert(reads, { ...SEEDED, numRuns: 2000 });
});
