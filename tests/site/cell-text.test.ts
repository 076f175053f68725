import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { dedent } from "../../site/src/ui/cell/source";
import { asShown, Terminal } from "../../site/src/ui/output/terminal";

const SEEDED = { seed: 0 };

test("dedent gives back code that a page has indented", () => {
  const line = fc.stringMatching(/^( {0,8}[a-z:=]{1,6})?$/);
  const margin = fc.stringMatching(/^[ \t]{0,6}$/);
  fc.assert(
    fc.property(fc.array(line), margin, fc.constantFrom("\n", "\r\n"), (middle, indent, end) => {
      const lines = ["first", ...middle, "last"];
      const written = ["", ...lines.map((text) => indent + text), indent].join(end);
      assert.equal(dedent(written), lines.join("\n"));
    }),
    SEEDED,
  );
});

test("dedent keeps a wrong indentation for Python to report, and accepts no code", () => {
  assert.equal(dedent("\n    a\n  b\n"), "  a\nb");
  assert.equal(dedent(" \n\t"), "");
});

test("text is shown as a terminal shows it", () => {
  assert.equal(asShown("10%\r55%\r100%\ndone"), "100%\ndone");
  assert.equal(asShown("abcdef\rXY"), "XYcdef");
  assert.equal(asShown("abcdef\rXY\x1b[K"), "XY");
  assert.equal(asShown("windows\r\nline\r\n"), "windows\nline\n");
  assert.equal(asShown("\x1b[1;31mred\x1b[0m ab\bc"), "red ac");
});

test("how printed text was cut into batches does not show", () => {
  const batches = fc.array(fc.string({ unit: fc.constantFrom(..."ab \r\n\b") }));
  fc.assert(
    fc.property(batches, (texts) => {
      const terminal = new Terminal();
      const completed = texts.map((text) => terminal.write(text)).join("");
      assert.equal(completed + terminal.line, asShown(texts.join("")));
    }),
    SEEDED,
  );
});
