import type { WrittenStep } from "../../scenario";
import type { FixtureName } from "./fixtures";

export interface Operation {
  /** Also its lane's name. */
  name: string;
  title: string;
  /** `alone`: on a lone primary. `pair`: on a primary or its standby. */
  cluster: "alone" | "pair";
  /**
   * `basic`: an everyday one, which a hunt also races in threes and under a crash.
   * `special`: raced in pairs. `solo`: it has too many steps or slots to be raced.
   */
  rank: "basic" | "special" | "solo";
  needs: FixtureName[];
  /** It leaves a logical slot of the fresh name. */
  createsLogical?: boolean;
  /** It enforces max_slot_wal_keep_size, or removes catalog rows. */
  removes?: "wal" | "rows";
  /** It drives a client or session of its fixture, which two lanes cannot both do. */
  drives?: boolean;
  /** The session of its fixture that it goes on with. */
  session?: string;
  /** `fresh` is a name that nothing else in the race uses. */
  steps(fresh: string): WrittenStep[];
}

export type Traits = Pick<Operation, "createsLogical" | "removes" | "drives" | "session">;
export type Row = [
  name: string,
  title: string,
  needs: FixtureName[],
  steps: WrittenStep[] | Operation["steps"],
  traits?: Traits,
];

export function group(
  cluster: Operation["cluster"],
  rank: Operation["rank"],
  rows: Row[],
): Operation[] {
  return rows.map(([name, title, needs, steps, traits]) => ({
    name,
    title,
    cluster,
    rank,
    needs,
    steps: Array.isArray(steps) ? (): WrittenStep[] => steps : steps,
    ...traits,
  }));
}

export function stream(client: string, slot: string): WrittenStep[] {
  return [{ connect: client, slot }, { ack: client }, { disconnect: client }];
}
