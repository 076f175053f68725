/** The line `name = value` that a slider or picker stands for. */

function pattern(name: string): RegExp {
  const value = `(?:"[^"\\n]*"|'[^'\\n]*'|[^#\\n])*`;
  return new RegExp(`^(${name} *=(?!=) *)(${value})`, "mu");
}

export function assignedValue(code: string, name: string): string | undefined {
  return pattern(name).exec(code)?.[2]?.trimEnd();
}

/** Keeps a comment on that line. Puts the line back if the student has deleted it. */
export function withValue(code: string, name: string, value: string): string {
  if (!pattern(name).test(code)) return `${name} = ${value}\n${code}`;
  return code.replace(
    pattern(name),
    (_, start: string, old: string) => start + value + old.slice(old.trimEnd().length),
  );
}
