import assert from "node:assert/strict";
import { test } from "node:test";
import { zipSync } from "fflate";
import { FileError } from "../../site/src/storage/file-error";
import { isInnerPath } from "../../site/src/storage/file-names";
import { readScript } from "../../site/src/storage/notebook/script";
import { around, type Member, zipMembers } from "../../site/src/storage/project";

const bytes = (text: string) => new TextEncoder().encode(text);
const names = (members: Member[]) => members.map(({ name }) => name);
const zipOf = (paths: string[]) => zipSync(Object.fromEntries(paths.map((p) => [p, bytes(p)])));

function random(seed: number): (below: number) => number {
  return (below) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
}

test("whatever a zip calls its files, they stay inside the working folder", () => {
  const next = random(1);
  const pieces = ["a", "b.csv", "..", ".", "/", "/", "\\", "種", "C:", " ", "\0"];
  const path = () =>
    Array.from({ length: 1 + next(6) }, () => pieces[next(pieces.length)]).join("");
  for (let round = 0; round < 300; round++) {
    const members = zipMembers("z.zip", zipOf([path(), path(), "n.ipynb"]), "en");
    const notebook = members.find(({ name }) => name.endsWith("n.ipynb")) as Member;
    for (const name of names([...members, ...around(notebook, members)]))
      assert.ok(isInnerPath(name), JSON.stringify(name));
  }
});

test("a zip with a changed byte is refused, or gives the right content", async () => {
  const content = bytes("seed,score\n0,0.918\n".repeat(9));
  for (const level of [0, 6] as const) {
    const zip = zipSync({ "a.csv": content }, { level });
    for (let at = 0; at < zip.length; at++)
      try {
        const damaged = zip.with(at, (zip[at] as number) ^ 4);
        for (const { size, read } of zipMembers("z.zip", damaged, "en"))
          if (size < 1e6) assert.deepEqual(await read(), content, `byte ${at}`);
      } catch (error) {
        if (!(error instanceof FileError)) throw error;
      }
  }
});

test("names from Japanese Windows, and from macOS, are read", () => {
  const renamed = (name: number[], language: string) => {
    const zip = Buffer.from(zipOf(["x".repeat(name.length)]));
    zip.set(name, zip.lastIndexOf("x".repeat(name.length)));
    return names(zipMembers("z.zip", zip, language));
  };
  assert.deepEqual(renamed([0x8e, 0xed], "ja"), ["z/種"]);
  assert.deepEqual(renamed([...bytes("s\u0327")], "tr"), ["z/ş"]);
});

test("a script is divided at its markers, and one that is not text is refused", () => {
  const { cells } = readScript(
    bytes("\ufeffa = 1\r\n#%%\r\nb = 2\r\n# %% Fit\r\n# %%time\r\nc = 3"),
  );
  assert.deepEqual(
    cells.map(({ source }) => source),
    ["a = 1", "b = 2", "# %% Fit\n# %%time\nc = 3"],
  );
  assert.throws(() => readScript(Uint8Array.of(0x23, 0xfe)), { reason: "not_script" });
  assert.throws(() => readScript(bytes("\n")), { reason: "no_cells" });
});
