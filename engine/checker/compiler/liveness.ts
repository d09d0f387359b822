import { successors, type Block, type Exit } from "./graph";

export function variablesIn(code: string): string[] {
  return code.match(/\bv\d+/g) ?? [];
}

function exitCode(exit: Exit): string {
  switch (exit.kind) {
    case "branch":
      return exit.condition;
    case "return":
      return exit.value;
    case "pause":
      return exit.condition ?? "";
    case "call":
      return exit.code;
    case "jump":
      return "";
  }
}

/** The variables whose values matter on entry to each block. Only these enter the state. */
export function liveVariables(blocks: Block[]): Map<Block, Set<string>> {
  const live = new Map<Block, Set<string>>();
  const defined = new Map<Block, Set<string>>();
  for (const block of blocks) {
    const [used, written] = [new Set<string>(), new Set<string>()];
    const exit = block.exit!;
    const last = { code: exitCode(exit), defines: exit.kind === "call" ? exit.defines : null };
    for (const { code, defines } of [...block.statements, last]) {
      for (const variable of variablesIn(code)) if (!written.has(variable)) used.add(variable);
      if (defines) written.add(defines);
    }
    live.set(block, used);
    defined.set(block, written);
  }
  const backwards = blocks.toReversed();
  for (let changed = true; changed;) {
    changed = false;
    for (const block of backwards) {
      const [mine, written] = [live.get(block)!, defined.get(block)!];
      const before = mine.size;
      for (const next of successors(block)) {
        for (const variable of live.get(next)!) if (!written.has(variable)) mine.add(variable);
      }
      changed ||= mine.size > before;
    }
  }
  return live;
}

/**
 * Drops the loads and copies whose values nothing uses, such as those that only a log line wanted,
 * so that a search sees no conflict in them. Returns the variables that are still used.
 */
export function dropUnusedValues(blocks: Block[]): Set<string> {
  const used = new Set<string>();
  const sources = new Map<string, string[]>();
  for (const { statements, exit } of blocks) {
    for (const variable of variablesIn(exitCode(exit!))) used.add(variable);
    for (const { code, defines, pure } of statements) {
      if (pure) sources.set(defines!, [...(sources.get(defines!) ?? []), ...variablesIn(code)]);
      else for (const variable of variablesIn(code)) used.add(variable);
    }
  }
  for (const variable of used) for (const source of sources.get(variable) ?? []) used.add(source);
  for (const block of blocks)
    block.statements = block.statements.filter(({ defines, pure }) => !pure || used.has(defines!));
  return used;
}
