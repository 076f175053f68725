import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { crc32, verified } from "../../site/src/protocol/downloads";

const content = fc.uint8Array({ minLength: 1, maxLength: 600, size: "max" });

test("the checksum is zlib's, at any length and offset", () => {
  const agrees = (whole: Uint8Array, start: number) => {
    const bytes = whole.subarray(start);
    const packed = gzipSync(bytes);
    assert.equal(crc32(bytes), packed.readUInt32LE(packed.length - 8));
  };
  fc.assert(fc.property(content, fc.nat(9), agrees), { seed: 1 });
});

test("any flipped bit is refused", () => {
  const isRefused = (bytes: Uint8Array, place: number, bit: number) => {
    const harmed = bytes.map((byte, at) =>
      at === place % bytes.length ? byte ^ (1 << bit) : byte,
    );
    assert.throws(() => verified(harmed, crc32(bytes)));
  };
  fc.assert(fc.property(content, fc.nat(), fc.nat(7), isRefused), { seed: 1 });
});
