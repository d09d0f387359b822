// Reads what the tree's catalog says of a function that SQL can call, and of the slots' view.
import { TABLES } from "../layers";
import { entriesWith, lineAt } from "./dat-file";

export interface SqlArgument {
  /** Empty if it has none. */
  name: string;
  /** As pg_type names it: `bool`, `int8`. */
  type: string;
  /** As SQL spells it. */
  fallback?: string;
}

/** Lines of the catalog's files. */
export interface Stretch {
  file: string;
  line: number;
  endLine: number;
}

export interface ProcEntry {
  name: string;
  help: string;
  inputs: SqlArgument[];
  outputs: SqlArgument[];
  result: string;
  setOf: boolean;
  strict: boolean;
  stretches: Stretch[];
}

const LONGEST_STATEMENT = 8000;

function statement(
  tree: ReadonlyMap<string, string>,
  file: string,
  head: string,
): (Stretch & { text: string }) | undefined {
  const all = tree.get(file) ?? "";
  const at = all.search(new RegExp(`^CREATE (OR REPLACE )?${head}`, "m"));
  if (at < 0) return undefined;
  const [text] = all.slice(at, at + LONGEST_STATEMENT).split(";", 1);
  const line = lineAt(all, at);
  return { text, file, line, endLine: line + lineAt(text, text.length) - 1 };
}

function arrayItems(text: string = ""): string[] {
  return text.length <= 2
    ? []
    : text
        .slice(1, -1)
        .split(",")
        .map((item) => item.trim());
}

/** The functions of SQL that a function of C implements. */
export function procEntries(
  tree: ReadonlyMap<string, string>,
  implementation: string,
): ProcEntry[] {
  const [file] = TABLES.functions;
  return entriesWith(tree.get(file) ?? "", "prosrc", implementation).flatMap(
    ({ fields, line, endLine }) => {
      const name = fields.get("proname") ?? "";
      if (!/^\w+$/.test(name)) return [];
      const [names, modes, allTypes, defaults] = ["names", "modes", "", "defaults"].map((key) =>
        arrayItems(fields.get(key ? `proarg${key}` : "proallargtypes")),
      );
      const types =
        allTypes.length > 0 ? allTypes : (fields.get("proargtypes")?.match(/\S+/g) ?? []);
      const all = types.map((type, i): SqlArgument => ({
        name: /^\w*/.exec(names[i] ?? "")![0],
        type,
      }));
      const inputs = all.filter((_, i) => modes[i] !== "o");
      const redefined = statement(tree, TABLES.defaults[0], `FUNCTION\\s+${name}\\(`);
      const named = [...(redefined?.text.matchAll(/[(,]\s*(?:IN\s+)?(?!OUT\b)(\w+)\s+\w/g) ?? [])];
      inputs.forEach((input, i) => {
        input.name ||= named[i]?.[1] ?? "";
        const given =
          redefined &&
          new RegExp(`\\b${input.name} \\w+ (?:DEFAULT|=) ('[^']*'|[\\w-]+)`, "i").exec(
            redefined.text,
          );
        const listed = defaults[i - inputs.length + defaults.length];
        input.fallback = given?.[1] ?? listed;
      });
      const outputs = all.filter((_, i) => modes[i] === "o" || modes[i] === "b");
      const [result, setOf] = [fields.get("prorettype") ?? "void", fields.get("proretset") === "t"];
      return {
        name,
        help: fields.get("descr") ?? "",
        inputs,
        outputs: setOf && outputs.length === 0 ? [{ name, type: result }] : outputs,
        result,
        setOf,
        strict: redefined ? /\bSTRICT\b/i.test(redefined.text) : fields.get("proisstrict") !== "f",
        stretches: [{ file, line, endLine }, ...(redefined ? [redefined] : [])],
      };
    },
  );
}

export interface ViewEntry extends Stretch {
  /** The function that gives its rows. */
  source: string;
  /** `from` is a column of that function, or `datname`. Null where it is anything else. */
  columns: { name: string; from: string | null }[];
}

export function viewEntry(tree: ReadonlyMap<string, string>, name: string): ViewEntry | undefined {
  const found = statement(tree, TABLES.views[0], `VIEW ${name} AS`);
  const [, list, source] =
    /\bSELECT\b([^]*?)\bFROM (\w+)\(\)(?![^]*\bWHERE\b)/.exec(
      found?.text.replace(/--.*/g, "") ?? "",
    ) ?? [];
  if (!found || !source) return undefined;
  const columns = list.split(/,(?![^(]*\))/).flatMap((item) => {
    const [, from = null] = /^\s*(?:\w+\.)?(\w+)(?:\s+AS\s+\w+)?\s*$/i.exec(item) ?? [];
    const name = /(\w+)$/.exec(item.trim().slice(-64))?.[1];
    return name ? [{ name, from }] : [];
  });
  return { ...found, source, columns };
}
