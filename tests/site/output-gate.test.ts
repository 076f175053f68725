import assert from "node:assert/strict";
import test from "node:test";
import fc from "fast-check";
import type { Output } from "../../site/src/protocol/messages";
import { OutputGate } from "../../site/src/worker/output-gate";

function through(write: (gate: OutputGate) => void) {
  const sent: Output[] = [];
  const gate = new OutputGate((output) => sent.push(output));
  write(gate);
  gate.close();
  const text = (kind: string) =>
    sent.map((o) => (o.kind === kind && "text" in o ? o.text : "")).join("");
  return { sent, text };
}

test("ordinary output arrives whole and in order", () => {
  const writes = fc.array(
    fc.tuple(
      fc.constantFrom("stdout", "stderr"),
      fc.string({ unit: fc.constantFrom("a", "語", "\n") }),
    ),
    {
      maxLength: 2000,
      size: "max",
    },
  );
  const property = fc.property(writes, (all) => {
    const { text } = through((gate) => {
      for (const [kind, piece] of all) gate.write(kind, piece);
    });
    for (const stream of ["stdout", "stderr"]) {
      assert.equal(
        text(stream),
        all.map(([kind, piece]) => (kind === stream ? piece : "")).join(""),
      );
    }
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test("a flood is cut once, and keeps its end", () => {
  const { sent, text } = through((gate) => {
    for (let line = 0; line < 500_000; line++) gate.write("stdout", `${line}\n`);
  });
  assert.equal(sent.filter(({ kind }) => kind === "notice").length, 1);
  assert.ok(sent.length < 2000);
  assert.ok(text("stdout").length < 200_000);
  assert.ok(text("stdout").endsWith("499999\n"));
});

test("one huge write and endless displays are cut too", () => {
  assert.ok(
    through((gate) => gate.write("stdout", "\n".repeat(5e6))).text("stdout").length < 40_000,
  );
  const { sent } = through((gate) => {
    for (let i = 0; i < 5000; i++) gate.emit({ kind: "text", text: "1" });
  });
  assert.equal(sent.length, 501);
});
