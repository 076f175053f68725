/** How the page and its workers tell a whole download from a damaged one, and ask for it again. */

/** An address that neither the browser's cache nor a proxy's has seen. */
export function pastCaches(address: string): string {
  const url = new URL(address);
  url.searchParams.set("again", Math.random().toString(36).slice(2));
  return url.href;
}

/** Entry `256 * n + byte` is the remainder of that byte with `n` zeros after it. */
const REMAINDERS = new Int32Array(8 * 256);
const remainder = (zeros: number, byte: number) => REMAINDERS[256 * zeros + (byte & 255)] as number;
for (let entry = 0; entry < REMAINDERS.length; entry++) {
  let value = entry < 256 ? entry : (REMAINDERS[entry - 256] as number);
  for (let bit = 0; bit < 8; bit++) value = (value >>> 1) ^ (value & 1 ? 0xedb88320 : 0);
  REMAINDERS[entry] = value;
}

/**
 * zlib's checksum, eight bytes at a step. The browser's own digests need https, and cannot answer
 * while an import waits.
 */
export function crc32(bytes: Uint8Array): number {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let sum = -1;
  let at = 0;
  for (; at + 8 <= bytes.length; at += 8) {
    const low = sum ^ words.getInt32(at, true);
    const high = words.getInt32(at + 4, true);
    sum = remainder(7, low) ^ remainder(6, low >> 8) ^ remainder(5, low >> 16);
    sum ^= remainder(4, low >> 24) ^ remainder(3, high) ^ remainder(2, high >> 8);
    sum ^= remainder(1, high >> 16) ^ remainder(0, high >> 24);
  }
  for (; at < bytes.length; at++) sum = (sum >>> 8) ^ remainder(0, sum ^ words.getUint8(at));
  return ~sum >>> 0;
}

export function verified<Bytes extends Uint8Array>(bytes: Bytes, checksum: number): Bytes {
  if (crc32(bytes) !== checksum) throw new Error("The download is damaged");
  return bytes;
}
