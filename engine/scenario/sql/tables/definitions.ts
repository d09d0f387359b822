// CREATE, ALTER and DROP TABLE, and CREATE INDEX.
import type {
  AlterTableCmd,
  AlterTableStmt,
  ColumnDef,
  Constraint,
  CreateStmt,
  DropStmt,
  IndexStmt,
  Node,
  RenameStmt,
} from "libpg-query";
import type { Column } from "../../../core/catalog";
import { shorten } from "../../../core/diagnostics";
import { type Compilation, listItems, words } from "../compilation";
import { readColumnType } from "./column-types";
import { needsQuotes, objectName, readOptions, tableName, useColumn } from "./names";
import { compileValue } from "./row-values";

const IDENTITIES: Record<string, string> = { d: "DEFAULT", n: "NOTHING", f: "FULL", i: "INDEX" };
const HARMLESS_STORAGE = /^(?:toast\.)?(?:fillfactor|autovacuum_\w+|vacuum_truncate)$/;

/** The subcommands of one statement on one table. It also keeps the reader's list of its columns. */
class Definition {
  constructor(
    private readonly compilation: Compilation,
    private readonly table: string,
    public columns: Column[],
    private readonly isNew: boolean,
  ) {}

  element(node: Node, ifNotExists = false): void {
    if ("ColumnDef" in node) this.addColumn(node.ColumnDef, ifNotExists);
    else if ("Constraint" in node) this.constrain(node.Constraint, null);
    else this.compilation.uncoveredNode(node);
  }

  addIndex(name: string | undefined, keys: string[], suffix: "pkey" | "key" | "idx"): void {
    const chosen = [this.table, ...(suffix === "pkey" ? [] : keys), suffix].join("_");
    this.compilation.call("ATExecAddIndex", name ?? chosen, suffix === "pkey");
    for (const key of keys) this.compilation.call("AddIndexColumn", this.use(key));
  }

  alter(command: AlterTableCmd, alone: boolean): void {
    const compilation: Compilation = this.compilation;
    compilation.only(command, "subtype", "name", "def", "behavior", "missing_ok");
    const { subtype, name = "", def, missing_ok = false } = command;
    switch (subtype) {
      case "AT_AddColumn":
      case "AT_AddConstraint":
        return this.element(def!, missing_ok);
      case "AT_DropColumn":
        this.columns = this.columns.filter((column) => column.name !== name);
        return void compilation.call(
          "ATExecDropColumn",
          missing_ok ? name : this.use(name),
          missing_ok,
        );
      case "AT_ColumnDefault":
        return this.setDefault(this.use(name), def ?? { A_Const: { isnull: true } });
      case "AT_SetNotNull":
      case "AT_DropNotNull":
        return void compilation.call(
          "ATExecSetNotNull",
          this.use(name),
          subtype === "AT_SetNotNull",
        );
      case "AT_DropConstraint":
        return void compilation.call("ATExecDropConstraint", name, missing_ok);
      case "AT_SetRelOptions":
      case "AT_ResetRelOptions":
        return this.storage(listItems(def));
    }
    if (!def || !("ReplicaIdentityStmt" in def)) {
      const what = subtype!
        .slice("AT_".length)
        .replace(/\B(?=[A-Z])/g, " ")
        .toUpperCase();
      compilation.uncovered(`${what} in ALTER TABLE`);
    }
    const { identity_type = "d", name: index = null } = def.ReplicaIdentityStmt;
    compilation.call(
      "ATExecReplicaIdentity",
      `REPLICA_IDENTITY_${IDENTITIES[identity_type]}`,
      index,
      alone,
    );
  }

  storage(options: Node[] | undefined): void {
    for (const { name, range } of readOptions(options, this.compilation)) {
      if (!HARMLESS_STORAGE.test(name))
        this.compilation.uncovered(`the storage parameter ${shorten(name)}`, range);
    }
  }

  define(name: string, type: Column["type"]): void {
    const range = this.compilation.source.rangeOf(name);
    this.compilation.columns.push({ table: this.table, name, range, defined: true });
    if (!this.columns.some((column) => column.name === name)) this.columns.push({ name, type });
  }

  use(name: string): string {
    return useColumn(this.compilation, this.table, name);
  }

  private addColumn(node: ColumnDef, ifNotExists: boolean): void {
    const { compilation } = this;
    compilation.only(node, "colname", "typeName", "is_local", "constraints");
    const name = node.colname!;
    const type = readColumnType(node.typeName!, compilation);
    const constraints = (node.constraints ?? []).map(
      (each) => (each as { Constraint: Constraint }).Constraint,
    );
    const serial = type.serial || constraints.some(({ contype }) => contype === "CONSTR_IDENTITY");
    if (serial && !this.isNew)
      compilation.uncovered("a new serial column, which rewrites the table");
    this.define(name, type.queried);
    const { typname, category, oid, typmod } = type;
    const described = [typname, `TYPCATEGORY_${category}`, oid, typmod];
    compilation.call("ATExecAddColumn", name, needsQuotes(name), ...described, serial, ifNotExists);
    if (serial) compilation.call("ATExecSetNotNull", name, true);
    for (const constraint of constraints) this.constrain(constraint, name);
    compilation.call("FinishAddColumn");
  }

  private constrain(node: Constraint, column: string | null): void {
    const { compilation } = this;
    const { contype, conname, location } = node;
    const keys = column === null ? words(node.keys) : [column];
    const covered = ["PRIMARY", "UNIQUE", "NOTNULL", "NULL", "DEFAULT", "IDENTITY"];
    const kind = contype!.slice("CONSTR_".length);
    if (!covered.includes(kind)) {
      const what =
        kind === "FOREIGN"
          ? "foreign keys"
          : kind === "GENERATED"
            ? "generated columns"
            : `${kind} constraints`;
      compilation.uncovered(what, compilation.source.rangeAt(location));
    }
    compilation.only(
      node,
      "contype",
      "conname",
      "keys",
      "raw_expr",
      "generated_when",
      "is_enforced",
      "initially_valid",
    );
    if (kind === "PRIMARY" || kind === "UNIQUE")
      this.addIndex(conname, keys, kind === "PRIMARY" ? "pkey" : "key");
    else if (kind === "NOTNULL") compilation.call("ATExecSetNotNull", this.use(keys[0]), true);
    else if (kind === "DEFAULT") this.setDefault(column!, node.raw_expr!);
  }

  private setDefault(column: string, value: Node): void {
    this.compilation.call(
      "ATExecColumnDefault",
      column,
      ...compileValue(value, this.compilation)({}),
    );
  }
}

export function compileCreateTable(node: CreateStmt, compilation: Compilation): void {
  compilation.only(node, "relation", "tableElts", "oncommit", "if_not_exists", "options");
  if (node.oncommit !== "ONCOMMIT_NOOP") compilation.uncovered("ON COMMIT");
  const { tables } = compilation.context;
  const table = tableName(compilation, node.relation!);
  const definition = new Definition(compilation, table, [], true);
  definition.storage(node.options);
  // A table's constraint may name a column that comes after it.
  const elements = node.tableElts ?? [];
  for (const each of elements) if (!("Constraint" in each)) definition.element(each);
  for (const each of elements) if ("Constraint" in each) definition.element(each);
  compilation.call("DefineRelation", table, node.if_not_exists ?? false);
  if (!tables.has(table) || !node.if_not_exists) tables.set(table, definition.columns);
}

function alter(
  node: AlterTableStmt | RenameStmt | IndexStmt,
  compilation: Compilation,
  change: (definition: Definition) => string | void,
): void {
  const { tables } = compilation.context;
  const table = tableName(compilation, node.relation!);
  const isIndex = "indexParams" in node;
  const how = isIndex ? ["CREATE INDEX", "ShareLock"] : ["ALTER TABLE", "AccessExclusiveLock"];
  const missingOk = "missing_ok" in node && node.missing_ok === true;
  compilation.call("AlterTableLookupRelation", table, ...how, missingOk);
  const definition = new Definition(compilation, table, [...(tables.get(table) ?? [])], false);
  tables.set(change(definition) ?? table, definition.columns);
  compilation.call("AlterTable", !isIndex);
}

export function compileAlterTable(node: AlterTableStmt, compilation: Compilation): void {
  compilation.only(node, "relation", "cmds", "objtype", "missing_ok");
  alter(node, compilation, (definition) => {
    for (const each of node.cmds!)
      definition.alter(
        (each as { AlterTableCmd: AlterTableCmd }).AlterTableCmd,
        node.cmds!.length === 1,
      );
  });
}

export function compileRename(node: RenameStmt, compilation: Compilation): void {
  compilation.only(
    node,
    "renameType",
    "relationType",
    "relation",
    "subname",
    "newname",
    "behavior",
    "missing_ok",
  );
  const { subname, newname: name = "" } = node;
  const range = compilation.source.rangeOf(name);
  alter(node, compilation, (definition) => {
    if (subname === undefined) {
      compilation.call("RenameRelation", objectName(compilation, { name, range }));
      for (const column of definition.columns)
        compilation.columns.push({ table: name, name: column.name, range, defined: true });
      return name;
    }
    compilation.call("renameatt", definition.use(subname), name, needsQuotes(name));
    definition.columns = definition.columns.map((column) =>
      column.name === subname ? { ...column, name } : column,
    );
    return definition.define(name, "text");
  });
}

export function compileCreateIndex(node: IndexStmt, compilation: Compilation): void {
  compilation.only(node, "idxname", "relation", "accessMethod", "indexParams", "unique");
  if (node.accessMethod !== "btree") compilation.uncovered("indexes other than btree");
  alter(node, compilation, (definition) => {
    const keys = node.indexParams!.map((each) => {
      if (!("IndexElem" in each) || each.IndexElem.expr)
        return compilation.uncovered("an index on an expression");
      compilation.only(each.IndexElem, "name", "ordering", "nulls_ordering");
      return definition.use(each.IndexElem.name!);
    });
    if (node.unique) definition.addIndex(node.idxname, keys, "idx");
  });
}

export function compileDropTable(node: DropStmt, compilation: Compilation): void {
  compilation.only(node, "objects", "removeType", "behavior", "missing_ok");
  for (const object of node.objects ?? []) {
    const named = compilation.unqualified(words(listItems(object)), undefined, "public");
    compilation.call("RemoveRelation", objectName(compilation, named), node.missing_ok ?? false);
  }
}
