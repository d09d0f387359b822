import type { AlterPublicationStmt, CreatePublicationStmt, DropStmt, Node } from "libpg-query";
import { reject, shorten, unknownName } from "../../core/diagnostics";
import { type Compilation, words } from "./compilation";
import { isOn, objectName, readOptions, tableName } from "./tables/names";

/** In the order of their bits. */
const ACTIONS = ["insert", "update", "delete", "truncate"];

export function nameOf(name: string, compilation: Compilation): string {
  return objectName(compilation, { name, range: compilation.source.rangeOf(name) });
}

function setOptions(nodes: Node[] | undefined, compilation: Compilation): void {
  for (const option of readOptions(nodes, compilation)) {
    const { name, range, value } = option;
    // No table of the model has partitions.
    if (name === "publish_via_partition_root") isOn(option);
    else if (name !== "publish") compilation.uncovered(`the parameter ${shorten(name)}`, range);
    else {
      const listed: string[] = value?.toLowerCase().match(/[^\s,]+/g) ?? [];
      const unknown = listed.find((action) => !ACTIONS.includes(action));
      if (unknown) reject(unknownName("action", shorten(unknown), ACTIONS, range));
      const bits = ACTIONS.map((action, bit) => Number(listed.includes(action)) << bit);
      compilation.call(
        "AlterPublicationOptions",
        bits.reduce((all, bit) => all | bit),
      );
    }
  }
}

function setTables(objects: Node[] | undefined, add: boolean, compilation: Compilation): void {
  const tables = (objects ?? []).map((object) => {
    const table = "PublicationObjSpec" in object ? object.PublicationObjSpec.pubtable : undefined;
    if (!table) compilation.uncovered("TABLES IN SCHEMA", undefined, "write FOR ALL TABLES");
    if (table.whereClause) compilation.uncovered("row filters");
    if (table.columns) compilation.uncovered("a publication's column list");
    return tableName(compilation, table.relation!);
  });
  for (const table of new Set(tables)) compilation.call("AlterPublicationTables", table, add);
}

export function compileCreatePublication(
  node: CreatePublicationStmt,
  compilation: Compilation,
): void {
  compilation.only(node, "pubname", "options", "pubobjects", "for_all_tables");
  compilation.call(
    "CreatePublication",
    nameOf(node.pubname!, compilation),
    node.for_all_tables ?? false,
  );
  setOptions(node.options, compilation);
  setTables(node.pubobjects, true, compilation);
  compilation.call("StorePublication");
}

export function compileAlterPublication(
  node: AlterPublicationStmt,
  compilation: Compilation,
): void {
  compilation.only(node, "pubname", "options", "pubobjects", "action");
  const { pubname, pubobjects, action } = node;
  const named = pubobjects !== undefined;
  compilation.call(
    "AlterPublication",
    nameOf(pubname!, compilation),
    named,
    named && action === "AP_SetObjects",
  );
  setOptions(node.options, compilation);
  setTables(pubobjects, action !== "AP_DropObjects", compilation);
  compilation.call("StorePublication");
}

export function compileDropPublication(node: DropStmt, compilation: Compilation): void {
  compilation.only(node, "objects", "removeType", "behavior", "missing_ok");
  for (const name of words(node.objects))
    compilation.call("RemovePublicationById", nameOf(name, compilation), node.missing_ok ?? false);
}
