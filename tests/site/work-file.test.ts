import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { FileError } from "../../site/src/storage/file-error";
import { isWorkFile, readWorkFile, writeWorkFile } from "../../site/src/storage/work-file";
import { damaged, SEEDED } from "./support/damage";

const COURSE = "workbook-test";
const sample = readFileSync("tests/fixtures/work-v1.json", "utf8");
const refuses = (text: string, reason: string) =>
  assert.throws(() => readWorkFile(text, COURSE), { reason });

test("the version 1 sample opens", () => {
  const values = new Map(readWorkFile(sample, COURSE).map(({ key, value }) => [key, value]));
  assert.equal(values.size, 7);
  assert.deepEqual(values.get("file:raw.bin"), new Uint8Array([0, 128, 255]));
  assert.deepEqual(values.get("answer:why-seed"), { answers: ["0"], right: true });
});

test("any text and bytes come back unchanged", () => {
  const value = fc.tuple(fc.string({ unit: "binary" }), fc.uint8Array({ maxLength: 70_000 }));
  const roundTrip = fc.property(value, fc.string(), (value, key) => {
    const versions = [{ course: COURSE, page: "p", key, id: "1", time: 5, value }];
    assert.deepEqual(readWorkFile(writeWorkFile(COURSE, versions), COURSE), versions);
  });
  fc.assert(roundTrip, SEEDED);
});

test("each kind of wrong file is named", () => {
  refuses("", "not_work");
  refuses(sample.slice(0, 300), "not_work");
  refuses('{"nbformat": 4}', "not_work");
  refuses(sample.replace('"version":1', '"version":3'), "newer");
  refuses(sample.replace(COURSE, "another"), "other_course");
  refuses(sample.replace("AID/", "?"), "damaged");
  refuses(sample.replace("1767225600000", "1e300"), "damaged");
  refuses(sample.replace('"value":1', `"value":${"[".repeat(9999)}${"]".repeat(9999)}`), "damaged");
});

test("a damaged file is read whole or refused with a reason", () => {
  const wholeOrRefused = fc.property(damaged(sample), (text) => {
    try {
      const versions = readWorkFile(text, COURSE);
      assert.equal(versions.length, JSON.parse(text).entries.length);
      for (const { time } of versions) new Date(time).toISOString();
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
    }
  });
  fc.assert(wholeOrRefused, { ...SEEDED, numRuns: 3000 });
});

test("a work file is told from data, even after an editor has sorted its keys", async () => {
  const { format, version, ...rest } = JSON.parse(sample);
  const sorted = `\ufeff${JSON.stringify({ ...rest, format, version }, null, 2)}`;
  const texts = [sample, sorted, '{"format": "table"}', `notes\n${sample}`, ""];
  const found = await Promise.all(texts.map((text) => isWorkFile(new Blob([text]))));
  assert.deepEqual(found, [true, true, false, false, false]);
});
