export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function shorten(text: string, length: number): string {
  const line = text.replace(/\s+/g, " ");
  return line.length <= length ? line : `${line.slice(0, length - 1)}…`;
}

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

/** The file's name without its folder and its extensions. */
export function stem(path: string): string {
  return baseName(path).replace(/(\.[a-z]+)+$/i, "");
}

/** A copy without Vue's proxies, which cannot be sent to an engine. */
export function plain<T>(value: T): T {
  return JSON.parse(JSON.stringify(value));
}
