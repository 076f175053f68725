import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { FileError } from "../../site/src/storage/file-error";
import { MAX_CELL_CHARACTERS, readNotebook } from "../../site/src/storage/notebook/read";
import { writeNotebook } from "../../site/src/storage/notebook/write";
import { damaged, SEEDED } from "./support/damage";

const notebook = (cells: unknown[], rest = {}) => JSON.stringify({ nbformat: 4, cells, ...rest });
const code = (source: unknown) => ({ cell_type: "code", source });
const sample = notebook(
  [
    {
      cell_type: "markdown",
      source: ["# 種\n", "![dot](attachment:a%20b.png)"],
      attachments: { "a b.png": { "image/png": ["AAAA\n", "BBBB"] } },
    },
    code("%matplotlib inline\r\n!pip install x\r\n%time y = 7 % 2"),
    code([]),
    { cell_type: "raw", source: "<b>" },
  ],
  { metadata: { kernelspec: { language: "python" } } },
);

test("a notebook as Jupyter saves it opens", () => {
  assert.deepEqual(readNotebook(sample), [
    { kind: "text", source: "# 種\n![dot](data:image/png;base64,AAAABBBB)" },
    // Hiding the third line would silently drop its assignment.
    { kind: "code", source: "# %matplotlib inline\n# !pip install x\n%time y = 7 % 2" },
    { kind: "text", source: "    <b>" },
  ]);
});

test("NaN in a stored output does not keep a notebook shut", () => {
  const cell = '{"cell_type": "code", "source": "NaN,\\n", "outputs": [\nNaN,\n-Infinity\n]}';
  assert.deepEqual(readNotebook(`{"nbformat": 4, "cells": [${cell}]}`), [
    { kind: "code", source: "NaN,\n" },
  ]);
});

test("each kind of wrong file is named", () => {
  const cases = {
    not_notebook: sample.slice(0, -1),
    notebook_version: notebook([], { nbformat: 5 }),
    not_python: notebook([code("1")], { metadata: { language_info: { name: "R" } } }),
    no_cells: notebook([code(" ")]),
    damaged: notebook([code([1])]),
    long_cell: notebook([code("x".repeat(MAX_CELL_CHARACTERS + 1))]),
  };
  for (const [reason, text] of Object.entries(cases))
    assert.throws(() => readNotebook(text), { reason });
});

test("written cells are read back unchanged", () => {
  const source = fc.string({ unit: "binary" }).map((text) => `x${text.replace(/\r/g, "")}\n\ny`);
  const cell = fc.record(
    { kind: fc.constantFrom("code", "text"), source },
    { noNullPrototype: true },
  );
  const roundTrip = fc.property(fc.array(cell, { minLength: 1 }), (cells) => {
    assert.deepEqual(readNotebook(writeNotebook(cells, [], { files: "", micropip: "" })), cells);
  });
  fc.assert(roundTrip, SEEDED);
});

test("a damaged notebook gives cells of text or is refused with a reason", () => {
  const cellsOrRefused = fc.property(damaged(sample), (text) => {
    try {
      for (const { source } of readNotebook(text)) assert.doesNotMatch(source, /\[object /);
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
    }
  });
  fc.assert(cellsOrRefused, { ...SEEDED, numRuns: 3000 });
});
