import { sqlString } from "../../core/words";
import type { Statement } from "../../scenario/scenario";
import { subscriptionSql } from "../../scenario/sql/subscriptions";
import { storeRow } from "../../scenario/sql/variables";
import { subscriptionStatement } from "../../scenario/subscriptions";
import { SUPERUSER } from "../lab";
import { PORT, type Rows } from "./connection";

/** What happens to a statement before a server gets it. All sessions share the variables. */
export class Psql {
  private readonly variables = new Map<string, string>();
  private readonly twoPhase = new Set<string>();

  constructor(private readonly socketFolderOf: (node: string) => string) {}

  textOf(statement: Statement): string {
    // The database is there already.
    if (statement.tag === "CREATE DATABASE") return "SELECT WHERE false";
    const { subname = "" } = subscriptionStatement(statement.tree) ?? {};
    if (subname && /\btwo_phase\b/i.test(statement.text)) this.twoPhase.add(subname);
    return (
      subscriptionSql(statement, this.conninfoOf(statement), this.twoPhase.has(subname)) ??
      statement.source.withVariables(({ name, quoted }) => {
        const value = this.variables.get(name);
        // psql leaves a variable that is not set as it stands.
        if (value === undefined) return quoted ? `:'${name}'` : `:${name}`;
        return quoted || !/^-?\d+$/.test(value) ? sqlString(value) : value;
      })
    );
  }

  keep({ source: { gset } }: Statement, result: Rows): void {
    if (gset !== null) storeRow(this.variables, gset, result);
  }

  private conninfoOf({ publisher }: Statement): string {
    if (!publisher) return "";
    const { node, database, application } = publisher;
    const host = this.socketFolderOf(node).replace(/['\\]/g, "\\$&");
    const naming = application === null ? "" : ` application_name=${application}`;
    return `host='${host}' port=${PORT} user=${SUPERUSER} dbname=${database}${naming}`;
  }
}
