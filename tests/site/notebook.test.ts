import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { FileError } from "../../site/src/storage/file-error";
import { nameBeside, withNewNames } from "../../site/src/storage/file-names";
import { MAX_CELL_CHARACTERS, readNotebook } from "../../site/src/storage/notebook/read";
import { writeNotebook } from "../../site/src/storage/notebook/write";
import { damaged, SEEDED } from "./support/damage";

const notebook = (cells: unknown[], rest = {}) => JSON.stringify({ nbformat: 4, cells, ...rest });
const code = (source: unknown) => ({ cell_type: "code", source });
const COMMENTS = { files: "", micropip: "" };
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
  assert.deepEqual(readNotebook(sample).cells, [
    { kind: "text", source: "# 種\n![dot](data:image/png;base64,AAAABBBB)" },
    { kind: "code", source: "%matplotlib inline\n!pip install x\n%time y = 7 % 2" },
    { kind: "text", source: "    <b>" },
  ]);
});

test("NaN in a stored output does not keep a notebook shut", () => {
  const cell = '{"cell_type": "code", "source": "NaN,\\n", "outputs": [\nNaN,\n-Infinity\n]}';
  assert.deepEqual(readNotebook(`{"nbformat": 4, "cells": [${cell}]}`).cells, [
    { kind: "code", source: "NaN,\n" },
  ]);
});

test("stored outputs are read as text, pictures and tables, and within limits", () => {
  const display = (data: object) => ({ output_type: "execute_result", data });
  const resultOf = (...outputs: unknown[]) =>
    readNotebook(notebook([{ ...code("x"), outputs }])).cells[0].result;
  const table = '<table class="dataframe">';
  assert.deepEqual(
    resultOf(
      { output_type: "stream", name: "stderr", text: ["a\n", "b"] },
      display({ "image/png": "AA\nAA", "text/plain": "<Figure>" }),
      display({ "image/svg+xml": "<svg/>", "text/plain": "graph" }),
      display({ "text/html": table, "text/plain": "0 1" }),
      display({ "text/html": "<style>…", "text/plain": "SVC()" }),
      display({ "application/javascript": "alert(1)" }),
      null,
      { output_type: "error", ename: "E", evalue: 1, traceback: ["\x1b[0;31mat", "E"] },
    ),
    {
      outputs: [
        { kind: "stderr", text: "a\nb" },
        { kind: "image", mime: "image/png", data: "AAAA", alt: "" },
        { kind: "text", text: "graph" },
        { kind: "html", html: table },
        { kind: "text", text: "SVC()" },
      ],
      error: { type: "E", message: "", traceback: "at\nE", line: null },
    },
  );
  const flood = resultOf(...Array(6000).fill({ output_type: "stream", text: "x".repeat(1000) }));
  assert.equal(flood.outputs.length, 5001);
  assert.ok(flood.outputs.reduce((sum, { text }) => sum + text.length, 0) < 2_100_000);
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

test("written cells and files are read back unchanged", () => {
  const source = fc.string({ unit: "binary" }).map((text) => `x${text.replace(/\r/g, "")}\n\ny`);
  const cell = fc.record(
    { kind: fc.constantFrom("code", "text"), source },
    { noNullPrototype: true },
  );
  const name = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("{}", "$&", '"'));
  const file = fc.record(
    { name: name.map((text) => `f${text.replace(/[/\0]/g, "")}`), bytes: fc.uint8Array() },
    { noNullPrototype: true },
  );
  const files = fc.uniqueArray(file, { selector: ({ name }) => name });
  const roundTrip = fc.property(fc.array(cell, { minLength: 1 }), files, (cells, files) => {
    assert.deepEqual(readNotebook(writeNotebook(cells, files, COMMENTS)), { cells, files });
  });
  fc.assert(roundTrip, SEEDED);
});

test("a notebook from version 0.1.0 opens with its files, of any size", () => {
  const text = readFileSync("tests/fixtures/notebook-1.json", "utf8");
  assert.deepEqual(readNotebook(text), {
    cells: [
      { kind: "text", source: "# 種" },
      { kind: "code", source: 'import micropip\nprint(open("データ.csv").read())' },
    ],
    files: [{ name: "データ.csv", bytes: new TextEncoder().encode("a,b\n1,2\n") }],
  });
  const large = Buffer.alloc(3_000_000, "1,2\n");
  const { files } = readNotebook(text.replace("YSxiCjEsMgo=", large.toString("base64")));
  assert.ok(large.equals(files[0].bytes));
});

test("a cell of files that was edited into something else stays code", () => {
  const text = readFileSync("tests/fixtures/notebook-1.json", "utf8");
  for (const [old, changed] of [
    ["YSxi", "?"],
    ["データ.csv", "../up.csv"],
    ["FILES = {", "mine = 1; FILES = {"],
  ]) {
    const { cells, files } = readNotebook(text.replace(old, changed));
    assert.deepEqual([cells.length, files], [3, []]);
  }
});

test("pictures that are shown many times do not multiply a notebook's size", () => {
  const cell = {
    cell_type: "markdown",
    source: "![](attachment:a)".repeat(400),
    attachments: { a: { "image/png": "A".repeat(5000) } },
  };
  const text = notebook(Array(100).fill(cell));
  const size = readNotebook(text).cells.reduce((sum, { source }) => sum + source.length, 0);
  assert.ok(size < 4 * text.length, `${size} characters from ${text.length}`);
});

test("arriving files give way to those present, and their code follows them", () => {
  const file = (name: string, byte: number) => ({ name, bytes: Uint8Array.of(byte) });
  const { files, renamed } = nameBeside(
    [file("a.csv", 1), file("a-2.csv", 2), file("b", 5)],
    [file("a.csv", 2), file("a-2.csv", 3), file("b", 6), file("b-2", 7)],
  );
  assert.deepEqual(
    files.map(({ name }) => name),
    ["a-2.csv", "a-2-2.csv", "b-3", "b-2"],
  );
  assert.equal(
    withNewNames(`f("a.csv", './a-2.csv', "data.csv", "https://x/a.csv", "/c/a.csv", b)`, renamed),
    `f("a-2.csv", './a-2-2.csv', "data.csv", "https://x/a.csv", "/c/a-2.csv", b)`,
  );
});

test("a damaged notebook gives cells of text or is refused with a reason", () => {
  const cellsOrRefused = fc.property(damaged(sample), (text) => {
    try {
      for (const { source } of readNotebook(text).cells) assert.doesNotMatch(source, /\[object /);
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
    }
  });
  fc.assert(cellsOrRefused, { ...SEEDED, numRuns: 3000 });
});
