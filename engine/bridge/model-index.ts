import type { SourceFile } from "../core/assets";
import type { ModelFunction } from "../checker/compiler/model";

export type IndexedFunction = Pick<ModelFunction, "name" | "file" | "line" | "endLine" | "source">;

export function wordsOf(text: string): Set<string> {
  return new Set(text.match(/[A-Za-z_]\w{3,}/g));
}

/** Finds what stands in the model for a name or a file of PostgreSQL's source. */
export class ModelIndex {
  private readonly words: Set<string>;

  constructor(
    private readonly files: SourceFile[],
    private readonly functions: IndexedFunction[],
    prelude: string,
  ) {
    this.words = wordsOf([prelude, ...files.map(({ text }) => text)].join("\n"));
  }

  findFunction(name: string): IndexedFunction | undefined {
    return this.functions.find((candidate) => candidate.name === name);
  }

  fileOfType(name: string): string | undefined {
    const declaration = new RegExp(`^(export )?(interface|enum) ${name}\\b`, "m");
    return this.files.find(({ text }) => declaration.test(text))?.name;
  }

  functionsOf(cPath: string): IndexedFunction[] {
    return this.functions.filter(({ source }) => source && `/${cPath}`.endsWith(`/${source}`));
  }

  mentions(word: string): boolean {
    return word.length < 4 || this.words.has(word);
  }

  linesOf({ file, line, endLine }: IndexedFunction): string[] {
    const { text } = this.files.find(({ name }) => name === file)!;
    return text.split("\n").slice(line - 1, endLine);
  }

  /** The function, and those of its C file that it reaches without going through one of `except`. */
  withCallees(start: IndexedFunction, except: Set<string>): IndexedFunction[] {
    const reached = new Set([start]);
    for (const caller of reached)
      for (const word of wordsOf(this.linesOf(caller).join("\n"))) {
        const callee = except.has(word) ? undefined : this.findFunction(word);
        if (callee && callee.source === start.source) reached.add(callee);
      }
    return [...reached];
  }

  /** The function of that C file which alone shares the most, and rarest, names with the text. */
  mostAlike(cPath: string, text: string): IndexedFunction | undefined {
    const candidates = this.functionsOf(cPath).map((candidate) => {
      const words = wordsOf(this.linesOf(candidate).join("\n"));
      return { candidate, words, score: 0 };
    });
    for (const word of wordsOf(text)) {
      const sharing = candidates.filter(({ words }) => words.has(word));
      if (/[A-Z_]/.test(word)) for (const entry of sharing) entry.score += 1 / sharing.length;
    }
    const [best, second] = candidates.sort((a, b) => b.score - a.score);
    return best?.score >= 1 && best.score > 1.5 * (second?.score ?? 0) ? best.candidate : undefined;
  }
}
