import names from "../../model/helpers.json";

const helpers = new Set(names);

/**
 * Whether the model splits this function off a longer one of PostgreSQL. A reader of the C would look
 * for it in vain, so prose names its caller. Call stacks still show it.
 */
export function isModelHelper(name: string): boolean {
  return helpers.has(name);
}
