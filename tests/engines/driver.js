const reportUrl = document.currentScript.dataset.report;

const warnings = [];
console.warn = (...parts) => warnings.push(parts.join(" "));

async function until(condition) {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, 50));
}

async function drive() {
  await until(() => document.querySelector("main[data-ready]"));
  const cell = document.querySelector("seedbook-cell");
  const run = (code) => Object.assign(cell, { code }).run();

  document.querySelector("[data-run]").click();
  await until(() => cell.outcome && !cell.running);
  if (cell.outcome.status !== "done") return cell.outcome;
  const scores = cell.outputs[0].view.charts[0].table.rows.map((row) => row.at(-1));
  await until(() => cell.shadowRoot.querySelector("svg.marks")?.textContent.includes("0.911"));

  const looping = run("print('looping')\nwhile True: pass");
  await until(() => cell.outputs.some(({ text }) => text === "looping\n"));
  cell.stop();
  const stopped = Boolean((await looping).error);
  const afterStop = await run(`import sys, pandas
print("sklearn" in sys.modules, "X" in globals(), pandas.Series([1, 2]).sum())`);
  const sameBits = await run(`import numpy as np
from seedbook.kernel.speedups import stock_loops
a = np.random.default_rng(0).normal(size=(67, 45))
ours = a @ a.T * 3 + 1
with stock_loops(): print(ours.tobytes() == (a @ a.T * 3 + 1).tobytes())`);
  return { scores, stopped, afterStop, sameBits, warnings };
}

drive()
  .catch((error) => ({ error: String(error) }))
  .then((report) => {
    const browser = `${navigator.userAgent}, JSPI: ${"Suspending" in WebAssembly}`;
    new Image().src = `${reportUrl}?${encodeURIComponent(JSON.stringify({ ...report, browser }))}`;
  });
