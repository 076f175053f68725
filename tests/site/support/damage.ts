import fc from "fast-check";

export const SEEDED = { seed: 1 };

/** A JSON file with a stretch of its text, or one of its values, replaced by something else. */
export function damaged(sample: string): fc.Arbitrary<string> {
  let values = 0;
  JSON.parse(sample, () => values++);
  const cut = fc
    .tuple(fc.nat(sample.length), fc.nat(20), fc.string({ unit: "binary", maxLength: 4 }))
    .map(([at, length, text]) => sample.slice(0, at) + text + sample.slice(at + length));
  const swapped = fc
    .tuple(fc.nat(values - 1), fc.option(fc.jsonValue({ maxDepth: 2 }), { nil: undefined }))
    .map(([target, other]) => {
      let position = 0;
      const tree = JSON.parse(sample, (_, value) => (position++ === target ? other : value));
      return JSON.stringify(tree) ?? "";
    });
  return fc.oneof(cut, swapped);
}
