// Offers the translated functions to SQL. Each gets a model function with a @sql or @view tag, which
// passes the arguments as fmgr does.
import { TREE_SQL_PREFIX, type Catalog, type Parameter } from "../../core/catalog";
import { TRANSLATED } from "../layers";
import type { Program } from "../lower/program";
import { quoted, storedAs } from "../lower/types";
import type { Item } from "../syntax/source-file";
import { Untranslatable } from "../syntax/tokens";
import {
  procEntries,
  viewEntry,
  type ProcEntry,
  type SqlArgument,
  type Stretch,
} from "./sql-catalog";
import { helpText } from "./tags";

const VIEW = "pg_replication_slots";
const MOST_ARGUMENTS = 10;

interface SqlType {
  /** In a tag, and in the model. */
  tag: string;
  held: string;
  /** The model's value for a Datum. */
  value: (datum: string) => string;
}

function plain(tag: string, held: string): SqlType {
  return { tag, held, value: (datum) => `cast<${held}>(${datum})` };
}

function text(tag: string): SqlType {
  return { tag, held: "Name", value: (datum) => `cast<Name>(nameAt(${datum}))` };
}

const TYPES = new Map<string, SqlType>([
  ["name", text("name")],
  ["text", text("text")],
  ["bool", plain("boolean", "boolean")],
  ["int2", plain("integer", "number")],
  ["int4", plain("integer", "number")],
  ["int8", plain("bigint", "CInt64")],
  ["oid", plain("oid", "number")],
  ["xid", plain("xid", "TransactionId")],
  ["pg_lsn", plain("pg_lsn", "XLogRecPtr")],
  [
    "timestamptz",
    {
      tag: "timestamptz",
      held: "Name",
      value: (datum) => `cast<Name>(cValue("timestamp",${datum}))`,
    },
  ],
]);

function constantOf({ type, fallback }: SqlArgument): string | undefined {
  const given = fallback?.replace(/^['"]|['"]$/g, "");
  if (given === undefined || /^null$/i.test(fallback!)) return given && "null";
  if (type === "bool") return String(/^(t|true|on)$/i.test(given));
  if (TYPES.get(type)?.held === "Name") return /^[\w ,.-]*$/.test(given) ? `'${given}'` : undefined;
  return /^-?\d{1,9}$/.test(given) ? given : undefined;
}

interface Cell {
  name: string;
  tag: string;
  code: string;
}

function cellsOf({ outputs }: ProcEntry): Cell[] {
  return outputs.map(({ name, type }, i) => {
    const known = TYPES.get(type);
    const value =
      known?.value(`cast<Word>(values+${i}).value`) ?? quoted(`(a value of type ${type})`);
    return {
      name,
      tag: known?.tag ?? "text",
      code: `cast<Word>(nulls+${i}).value!==0?null:${value}`,
    };
  });
}

function rowTag(cells: Cell[]): string {
  return `(${cells.map(({ name, tag }) => `${name} ${tag}`).join(", ")})`;
}

/** A bit for each argument that the function's text fetches once, ahead of any loop, and passes to nobody. */
function fetchedOnce({ tokens }: Item, count: number): number {
  const text = tokens.map((token) => token.text).join(" ");
  if (/(?<!get_call_result_type \( )\bfcinfo\b/.test(text)) return 0;
  const [ahead] = text.split(/\b(?:for|foreach\w*|while|do|goto)\b/);
  let once = 0;
  for (let n = 0; n < count; n++) {
    const fetches = (part: string): number =>
      part.split(new RegExp(`PG_GETARG_\\w+ \\( ${n} \\)`)).length - 1;
    if (fetches(text) === 1 && fetches(ahead) === 1) once |= 1 << n;
  }
  return once;
}

export class SqlFunctions {
  /** By its name in SQL. */
  private readonly declared = new Map<string, { name: string; entry: ProcEntry }>();
  private readonly rows: Cell[][] = [];

  constructor(
    private readonly tree: ReadonlyMap<string, string>,
    private readonly program: Program,
    private readonly ofModel: Catalog,
  ) {}

  declareAll(): void {
    const { program } = this;
    const view = viewEntry(this.tree, VIEW);
    for (const item of program.symbols.treeFunctions()) {
      const isCallable = item.tokens.slice(0, 6).some((token) => token.text === "PG_FUNCTION_ARGS");
      if (!isCallable || TRANSLATED.get(item.file) !== "all") continue;
      for (const entry of procEntries(this.tree, item.names[0])) {
        const cells = cellsOf(entry).filter(({ name }) => /^[A-Za-z_]/.test(name));
        const signature = this.signature(entry, cells);
        if (signature) this.declare(item, entry, cells, `@sql ${signature}`, entry.stretches);
        if (view?.source !== entry.name) continue;
        const shown = view.columns.flatMap(({ name, from }): Cell[] => {
          const cell = cells.find((each) => each.name === (from === "datname" ? "datoid" : from));
          if (!cell || !/^[A-Za-z_]/.test(name)) return [];
          if (from !== "datname") return [{ ...cell, name }];
          return [
            {
              name,
              tag: "name",
              code: cell.code.replace(/null:(.*)/, "null:get_database_name($1)"),
            },
          ];
        });
        this.declare(item, { ...entry, name: VIEW }, shown, `@view ${VIEW} ${rowTag(shown)}`, [
          view,
        ]);
      }
    }
    const cases = this.rows.map(
      (cells, i) =>
        `if(descriptor===${i})emitRow({${cells.map(({ name, code }) => `${name}:${code}`).join(",")}});`,
    );
    program.declarations.push(
      `/** @helper */\nfunction EmitRowOfFunction(descriptor: number, values: number, nulls: number): void {${cases.join("")}}`,
    );
  }

  /** The statement for a call that the model makes as a session would, if it has all the arguments. */
  callFromModel(name: string): string | undefined {
    const found = this.declared.get(name);
    const own = this.program.model.signature(name)!.parameters.map((each) => each.name);
    const args = found?.entry.inputs.map((input) => {
      if (own.includes(input.name)) return input.name;
      const fallback = constantOf(input);
      return fallback?.startsWith("'") ? quoted(fallback.slice(1, -1)) : fallback;
    });
    if (!found?.entry.strict || args!.some((each) => each === undefined || each === "null"))
      return undefined;
    return `${found.name}(${args!.join(",")});`;
  }

  /** Undefined if a scenario could not give one of its arguments. */
  private signature(
    { name, inputs, result, setOf, strict }: ProcEntry,
    cells: Cell[],
  ): string | undefined {
    const known = this.ofModel.functions.get(name)?.at(-1)?.parameters ?? [];
    const parameters = inputs.map((input, i) => {
      const type = input.type === "timestamptz" ? undefined : TYPES.get(input.type);
      const same: Parameter | undefined =
        known.find((each) => each.name === input.name) ?? known[i];
      const guessed =
        /slot/.test(input.name) || (input.name === "" && i === 0) ? "slot" : undefined;
      const role =
        type?.held === "Name" && same?.type === "text"
          ? same.role
          : input.type === "name"
            ? guessed
            : undefined;
      const fallback = constantOf(input);
      return (
        type && `${input.name} ${role ?? type.tag}${fallback === undefined ? "" : ` = ${fallback}`}`
      );
    });
    const returns =
      cells.length > 0 ? rowTag(cells) : result === "void" ? result : TYPES.get(result)?.tag;
    if (!returns || parameters.includes(undefined) || inputs.length > MOST_ARGUMENTS)
      return undefined;
    return `${name}(${parameters.join(", ")}) -> ${setOf ? "setof " : ""}${returns}${strict ? "" : " nonstrict passing(nulls)"}`;
  }

  private declare(
    item: Item,
    entry: ProcEntry,
    cells: Cell[],
    tag: string,
    stretches: Stretch[],
  ): void {
    const { program, ofModel } = this;
    const { name, inputs } = entry;
    const f = program.writerFor(item);
    const info = storedAs(program.types.named(f, "FunctionCallInfoBaseData", true));
    const takesNulls = tag.endsWith("passing(nulls)");
    const parameters = inputs.map(({ type }, i) => `p${i}: ${TYPES.get(type)!.held}`);
    const passed = inputs.map(({ type }, i) => {
      if (type === "name")
        return `const name${i}=local<Word>();name${i}.value=word(p${i});call.args[${i}]=word(name${i});`;
      return `call.args[${i}]=${type === "text" ? "~" : ""}word(p${i});`;
    });
    const result = cells.length > 0 ? undefined : TYPES.get(entry.result);
    let body: string;
    try {
      const call = `${program.functions.translate(item).name}(word(call))`;
      const lacksNull = result && /^(boolean|number|CInt64)$/.test(result.held);
      const onNull = lacksNull
        ? `untranslated(${quoted(`${item.file}:${item.line}: the lab cannot translate a NULL from ${name}()`)});`
        : "datum=0;";
      body = result
        ? `let datum=${call};if(call.isnull)${onNull}return ${result.value("datum")};`
        : `${call};`;
    } catch (error) {
      if (!(error instanceof Untranslatable)) throw error;
      body = f.aside(() => f.giveUp(error.reason)).code;
    }
    for (const { file, line, endLine } of stretches)
      for (let at = line; at <= endLine; at++)
        program.lines.noteUse(`${file}:${at}`, `${item.file}:${item.line}`);

    const known = ofModel.functions.get(name)?.[0] ?? ofModel.views.get(name);
    const { walRecords = null, takesXid = false } =
      (known && ofModel.routines.get(known.model)) ?? {};
    const tags = [
      tag,
      "@helper",
      walRecords === null ? "" : `@wal ${walRecords}`,
      takesXid ? "@xid" : "",
    ];
    const own = program.freshName(TREE_SQL_PREFIX + name, true);
    this.declared.set(name, { name: own, entry });
    program.declarations.push(
      `/** ${known?.help ?? helpText(entry.help)} ${tags.join(" ")} */\n` +
        `function ${own}(${[...parameters, ...(takesNulls ? ["nulls: number"] : [])].join(", ")}): ${result?.held ?? "void"} {` +
        `const call=local<${info}>();call.nargs=${inputs.length};call.once=${fetchedOnce(item, inputs.length)};call.nulls=${takesNulls ? "nulls" : 0};` +
        `call.result.setDesc=${this.rows.push(cells) - 1};${passed.join("")}` +
        `try{${body}}finally{${program.functions.named("lab_end_statement").name}();}}`,
    );
  }
}
