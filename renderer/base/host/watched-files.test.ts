import { afterEach, expect, test, vi } from "vitest";
import type { FileChange } from "./host";
import { withWatching, type UnwatchedFiles } from "./watched-files";

afterEach(() => void vi.useRealTimers());

async function watching() {
  vi.useFakeTimers();
  const disk = { text: "first" as string | null, writes: 0 };
  const write = (text: string | null) =>
    void Object.assign(disk, { text, writes: disk.writes + 1 });
  const files = withWatching({
    read: async (path) => ({ path, name: path, text: disk.text! }),
    save: async (_path, text) => write(text),
    stamp: async () => (disk.text === null ? null : `${disk.writes}`),
  } as UnwatchedFiles);
  const changes: FileChange["text"][] = [];
  files.onChanged(({ text }) => changes.push(text));
  await files.read("a");
  files.watch(["a"]);
  return { files, disk, write, changes, poll: () => vi.advanceTimersByTimeAsync(3000) };
}

test("reports another program's edit, removal and return, once each", async () => {
  const { write, changes, poll } = await watching();
  for (const text of ["second", null, "third"]) {
    write(text);
    await poll();
  }
  expect(changes).toEqual(["second", null, "third"]);
});

test("reports neither its own save nor a rewrite of the same text", async () => {
  const { files, write, changes, poll } = await watching();
  await files.save("a", "mine");
  await poll();
  write("mine");
  await poll();
  expect(changes).toEqual([]);
});

test("does not overwrite a change that nobody has been told of", async () => {
  const { files, disk, write, changes } = await watching();
  write("theirs");
  await expect(files.save("a", "mine")).rejects.toThrow("changed on disk");
  expect([disk.text, changes]).toEqual(["theirs", ["theirs"]]);
  await files.save("a", "mine");
  expect(disk.text).toBe("mine");
});
