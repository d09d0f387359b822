// An invariant hears of a store by the field's name. Where C takes the address of such a field,
// every store through a pointer first asks whether that is where it leads.
import type { Model } from "../../checker/compiler/model";

/** As an event's tag names them: `ReplicationSlot.data.restart_lsn`. */
export function watchedAmong(model: Model, fields: ReadonlySet<string>): string[] {
  const targets = [...model.functions.values()].flatMap(({ events }) =>
    events.filter(({ access }) => access === "store").map(({ target }) => target),
  );
  return [...new Set(targets)].filter((target) => fields.has(target.split(".").at(-1)!));
}

/** The arrays that hold the structs which C shares with the model. */
const ARRAY_OF: Record<string, string> = {
  ReplicationSlot: "replication_slots",
  PGPROC: "allProcs",
};

export function storeThroughPointer(model: Model, watched: string[]): string {
  const cases = watched.map((target) => {
    const [root, ...path] = target.split(".");
    const isVariable = model.values.has(root);
    const field = [isVariable ? root : "each", ...path].join(".");
    const store = `if(address===addressOf(${field})){storeWord(${field},value);return;}`;
    if (isVariable) return store;
    return Object.hasOwn(ARRAY_OF, root) ? `for(const each of ${ARRAY_OF[root]})${store}` : "";
  });
  return `/** @helper */\nfunction StoreThroughPointer(address: number, value: number): void {${cases.join("")}cast<Word>(address).value=value;}`;
}
