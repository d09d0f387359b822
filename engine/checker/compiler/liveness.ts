import { successors, type Block, type Exit, type Statement } from "./graph";

const none: number[] = [];
const ZERO = 48;

/** The number of each variable in the code. No other word of generated code has a digit after a v. */
export function variablesIn(code: string): number[] {
  let found = none;
  for (let at = 0; (at = code.indexOf("v", at) + 1) > 0;) {
    const start = at;
    let variable = 0;
    for (let digit; (digit = code.charCodeAt(at) - ZERO) >= 0 && digit <= 9; at++)
      variable = 10 * variable + digit;
    if (at === start) continue;
    if (found === none) found = [variable];
    else found.push(variable);
  }
  return found;
}

function exitUses(exit: Exit): number[] {
  switch (exit.kind) {
    case "branch":
      return variablesIn(exit.condition);
    case "return":
      return variablesIn(exit.value);
    case "pause":
      return variablesIn(exit.condition ?? "");
    case "call":
      return variablesIn(exit.code);
    case "jump":
      return none;
  }
}

/**
 * Fills in each block's `live`, the variables whose values matter on entry to it. Only these enter the
 * state. Most die in the block that defines them, so each is followed backwards from its uses.
 */
export function findLiveVariables(blocks: Block[], variableCount: number): void {
  const predecessors = blocks.map((): Block[] => []);
  const usedOnEntry = new Array<Block[] | undefined>(variableCount);
  const lastWriter = new Int32Array(variableCount).fill(-1);
  for (const block of blocks) {
    const use = (variable: number): void => {
      if (lastWriter[variable] !== block.index) (usedOnEntry[variable] ??= []).push(block);
    };
    successors(block).forEach((next) => predecessors[next.index].push(block));
    block.statements.forEach(({ uses, defines }) => {
      uses.forEach(use);
      if (defines !== null) lastWriter[defines] = block.index;
    });
    exitUses(block.exit!).forEach(use);
  }
  usedOnEntry.forEach((pending, variable) => {
    for (let block; (block = pending!.pop());) {
      if (block.live.at(-1) === variable) continue;
      block.live.push(variable);
      predecessors[block.index].forEach((earlier) => {
        if (!defines(earlier, variable)) pending!.push(earlier);
      });
    }
  });
}

function defines({ statements, exit }: Block, variable: number): boolean {
  if (exit!.kind === "call" && exit!.defines === variable) return true;
  return statements.some((statement) => statement.defines === variable);
}

/**
 * Drops the loads and copies whose values nothing uses, such as those that only a log line wanted,
 * so that a search sees no conflict in them. Returns whether each variable is still used.
 */
export function dropUnusedValues(blocks: Block[], variableCount: number): Uint8Array {
  const used = new Uint8Array(variableCount);
  const pending: number[] = [];
  const sources = new Array<number[] | undefined>(variableCount);
  function use(variable: number): void {
    if (used[variable] === 0) pending.push(variable);
    used[variable] = 1;
  }
  function weigh({ uses, defines, pure }: Statement): void {
    if (pure) sources[defines!] = sources[defines!]?.concat(uses) ?? uses;
    else uses.forEach(use);
  }
  for (const { statements, exit } of blocks) {
    exitUses(exit!).forEach(use);
    statements.forEach(weigh);
  }
  while (pending.length > 0) sources[pending.pop()!]?.forEach(use);
  const isNeeded = ({ defines, pure }: Statement): boolean => !pure || used[defines!] !== 0;
  for (const block of blocks)
    if (!block.statements.every(isNeeded)) block.statements = block.statements.filter(isNeeded);
  return used;
}
