import type { Call, Command } from "../../core/program";
import type { ScenarioNode, Statement } from "../scenario";
import { call } from "./calls";
import { initialSettings, writeSetting } from "./settings";

const ENDS_TRANSACTION = ["COMMIT", "ROLLBACK"];
const TAKES_SNAPSHOT = ["SELECT", "INSERT", "DO"];

function body({ alters, calls }: Statement, node: ScenarioNode): Call[] {
  if (!alters) return calls.map(withWaitEvent);
  const settings = alters.setting
    ? [alters.setting]
    : initialSettings(node).filter(({ name }) => (alters.name ?? name) === name);
  return [call("PreventInTransactionBlock", "ALTER SYSTEM"), ...settings.flatMap(writeSetting)];
}

/** The model cannot put names together. */
function withWaitEvent(each: Call): Call {
  if (each.function !== "injection_points_attach") return each;
  const [point, action, slot = null] = each.args;
  return call(each.function, point, action, slot, `InjectionPoint:${point as string}`);
}

/**
 * What exec_simple_query does around a statement. A statement's snapshot matters only to VACUUM,
 * so without `snapshots` it is left out of the state.
 */
export function statementCommand(
  statement: Statement,
  process: number,
  node: ScenarioNode,
  snapshots: boolean,
): Command {
  const { tag, text, range } = statement;
  const before = [
    call("StartTransactionCommand"),
    ...(ENDS_TRANSACTION.includes(tag) ? [] : [call("RejectIfAborted")]),
    ...(snapshots && TAKES_SNAPSHOT.includes(tag) ? [call("GetTransactionSnapshot")] : []),
  ];
  return {
    process,
    calls: [...before, ...body(statement, node), call("finish_xact_command")],
    text,
    range,
    mayEndEarly: tag === "DO",
    shape: (outputs) => statement.shape(outputs.slice(before.length)),
  };
}
