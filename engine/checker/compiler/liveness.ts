import { successors, type Block, type Exit, type Statement } from "./graph";

const VARIABLE = /\bv\d+/g;
const none: string[] = [];

export function variablesIn(code: string): string[] {
  return code.includes("v") ? (code.match(VARIABLE) ?? none) : none;
}

function exitUses(exit: Exit): string[] {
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
export function findLiveVariables(blocks: Block[]): void {
  const predecessors = new Map<Block, Block[]>();
  const usedOnEntry = new Map<string, Block[]>();
  const lastWriter = new Map<string, Block>();
  for (const block of blocks) {
    const use = (variable: string): void => {
      if (lastWriter.get(variable) !== block) append(usedOnEntry, variable, block);
    };
    for (const next of successors(block)) append(predecessors, next, block);
    for (const { uses, defines } of block.statements) {
      uses.forEach(use);
      if (defines) lastWriter.set(defines, block);
    }
    exitUses(block.exit!).forEach(use);
  }
  for (const [variable, pending] of usedOnEntry) {
    for (const block of pending) {
      if (block.live.at(-1) === variable) continue;
      block.live.push(variable);
      for (const earlier of predecessors.get(block) ?? [])
        if (!defines(earlier, variable)) pending.push(earlier);
    }
  }
}

function append<Key>(lists: Map<Key, Block[]>, key: Key, block: Block): void {
  const list = lists.get(key);
  if (list) list.push(block);
  else lists.set(key, [block]);
}

function defines({ statements, exit }: Block, variable: string): boolean {
  if (exit!.kind === "call" && exit!.defines === variable) return true;
  for (const statement of statements) if (statement.defines === variable) return true;
  return false;
}

/**
 * Drops the loads and copies whose values nothing uses, such as those that only a log line wanted,
 * so that a search sees no conflict in them. Returns the variables that are still used.
 */
export function dropUnusedValues(blocks: Block[]): Set<string> {
  const used = new Set<string>();
  const sources = new Map<string, string[]>();
  const use = (variable: string): void => void used.add(variable);
  for (const { statements, exit } of blocks) {
    exitUses(exit!).forEach(use);
    for (const { uses, defines, pure } of statements) {
      if (pure) sources.set(defines!, sources.get(defines!)?.concat(uses) ?? uses);
      else uses.forEach(use);
    }
  }
  for (const variable of used) sources.get(variable)?.forEach(use);
  const isNeeded = ({ defines, pure }: Statement): boolean => !pure || used.has(defines!);
  for (const block of blocks)
    if (!block.statements.every(isNeeded)) block.statements = block.statements.filter(isNeeded);
  return used;
}
