import type { SqlFunction } from "../../core/catalog";

/** The values that an argument of this role can have. */
export const INJECTION_ACTIONS = ["wait", "error", "notice"];

export function signature({ name, parameters, returns, setOf, variadic }: SqlFunction): string {
  const written = parameters.map(({ name, type, omitted, unnamed }) => {
    const plain = unnamed && name === type ? type : `${name} ${type}`;
    if (omitted === undefined) return plain;
    return omitted === null ? `[${plain}]` : `${plain} = ${omitted}`;
  });
  if (variadic) written.push("[option, value, ...]");
  const result = Array.isArray(returns)
    ? `(${returns.map((column) => column.name).join(", ")})`
    : returns;
  return `${name}(${written.join(", ")}) -> ${setOf ? "setof " : ""}${result}`;
}
