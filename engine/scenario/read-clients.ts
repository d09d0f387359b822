import { refuse, reject, shorten, unknownName } from "../core/diagnostics";
import type { SymbolTable } from "./symbol-table";
import { modelNumber, parseLsn } from "../core/lsn";
import type { Common } from "./read-steps";
import type { AckStep, ConnectStep, DisconnectStep, PauseStep } from "./scenario";
import { optionArguments } from "./sql/decoding-options";
import type { Field } from "./yaml/field";

type ClientAction = AckStep | DisconnectStep | PauseStep;

const ACK_POSITIONS = ["received", "last-change", "previous", "stored"] as const;

export function readConnect(field: Field, common: Common, symbols: SymbolTable): ConnectStep {
  const database = field.children.get("database");
  const stream = field.children.get("kind")?.text as ConnectStep["stream"] | undefined;
  const options = [...(field.children.get("options")?.children.values() ?? [])].map((each) => ({
    ...each.key!.named,
    value: each.items.map((item) => item.text).join(","),
    valueRange: each.range,
  }));
  if (stream === "physical" && options.length > 0)
    refuse(
      field.at("options").keyRange,
      "a physical client has no output plugin to give options to",
    );
  return {
    kind: "connect",
    ...common,
    client: symbols.connect(field.at("connect").named, common.node),
    database: database ? symbols.database(database.named) : "postgres",
    slot: symbols.validSlot(field.at("slot").named),
    from: field.children.get("from")?.text === "slot" ? "slot" : "stored",
    stream: stream ?? null,
    options: options.map(({ name, value }) => ({ name, value })),
    optionArguments: options.flatMap(optionArguments),
  };
}

export function readClientAction(
  kind: ClientAction["kind"],
  field: Field,
  common: Common,
  symbols: SymbolTable,
): ClientAction {
  const [given, position, store, silently] = ["node", "position", "store", "silently"].map((key) =>
    field.children.get(key),
  );
  const client = field.at(kind);
  const node = symbols.nodeOfClient(client.named);
  if (given && given.text !== node)
    refuse(given.range, `client "${client.text}" last connected to "${node}"`);
  const about = { ...common, node, client: client.text };
  if (kind === "ack")
    return { kind, ...about, position: readPosition(position), store: store?.flag ?? true };
  return kind === "disconnect"
    ? { kind, ...about, silently: silently?.flag ?? false }
    : { kind, ...about };
}

function readPosition(field: Field | undefined): AckStep["position"] {
  if (!field) return "received";
  const lsn = parseLsn(field.text);
  if (lsn !== undefined) return modelNumber(lsn);
  return (
    ACK_POSITIONS.find((word) => word === field.text) ??
    reject(unknownName("position", shorten(field.text), ACK_POSITIONS, field.range))
  );
}
