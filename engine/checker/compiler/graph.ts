// A function as basic blocks. Code is JavaScript over the variables v0, v1, ..., the state `S`
// and the machine `m`; nothing in it comes from the model's text.

export type SiteKind =
  "access" | "choice" | "lock" | "wait" | "outside" | "idle" | "fault" | "call" | "point";

/** A place where a function can be suspended. A frame is its live variables, then the site's id. */
export interface Site {
  id: number;
  kind: SiteKind;
  function: string;
  file: string;
  line: number;
  frameSize: number;
  /** The generated function, and the case of its switch, that resume from here. */
  functionId: number;
  resumeCase: number;
}

/** Variables stand here by their numbers. */
export interface Statement {
  defines: number | null;
  code: string;
  /** The variables in its code. */
  uses: number[];
  /** It may be left out if what it defines is not used. */
  pure: boolean;
}

export type Exit =
  | { kind: "jump"; to: Block }
  | { kind: "branch"; condition: string; whenTrue: Block; whenFalse: Block }
  | { kind: "return"; value: string }
  /** Suspends if the machine wants to, and resumes at `next`. `lock` is a lock and a mode. */
  | {
      kind: "pause";
      site: Site;
      condition: string | null;
      lock: string | null;
      /** The address that a load is about to read. */
      subject: string | null;
      next: Block;
    }
  /** `code` may raise, and with a site may suspend; `TOP` in it stands for the end of this frame. */
  | {
      kind: "call";
      site: Site | null;
      defines: number | null;
      code: string;
      calleeDepth: number;
      next: Block;
      handler: Block;
    };

export interface Block {
  statements: Statement[];
  exit: Exit | null;
  live: number[];
  /** Its place in `orderBlocks`, or -1 before that. */
  index: number;
}

export function successors({ exit }: Block): Block[] {
  switch (exit?.kind) {
    case "jump":
      return [exit.to];
    case "branch":
      return [exit.whenTrue, exit.whenFalse];
    case "pause":
      return [exit.next];
    case "call":
      return [exit.next, exit.handler];
    default:
      return [];
  }
}

/** Reachable blocks in reverse postorder: only loops jump back, and most fall through to their first successor. */
export function orderBlocks(entry: Block): Block[] {
  const ordered: Block[] = [];
  entry.index = 0;
  for (const path = [entry]; path.length > 0;) {
    const next = successors(path[path.length - 1]).findLast(isUnseen);
    if (next) {
      next.index = 0;
      path.push(next);
    } else ordered.push(path.pop()!);
  }
  ordered.reverse().forEach((block, index) => (block.index = index));
  return ordered;
}

function isUnseen({ index }: Block): boolean {
  return index < 0;
}
