import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { readFragment, writeFragment } from "../../site/src/ui/embed/link";

const SEEDED = { seed: 0 };
const anyCode = fc.oneof(
  fc.string({ unit: "grapheme" }),
  fc.string({ unit: fc.constantFrom("+", " ", "&v=1", "%", "#", "\n", "%2B", "=") }),
);

test("any code survives the trip through an address", () => {
  fc.assert(
    fc.property(anyCode, (code) => {
      const { hash } = new URL(writeFragment({ kind: "code", code }), "http://localhost/");
      assert.deepEqual(readFragment(hash), { kind: "code", code });
    }),
    SEEDED,
  );
});

test("an address that was cut short is refused", () => {
  fc.assert(
    fc.property(anyCode, fc.nat(), (code, cut) => {
      const whole = writeFragment({ kind: "code", code });
      assert.deepEqual(readFragment(whole.slice(0, cut % whole.length)), { kind: "damaged" });
    }),
    SEEDED,
  );
});
