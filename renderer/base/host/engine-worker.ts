// The server knows this worker by its file name, and gives it alone the right to compile code.
import { serveEngine, type SourceFile } from "../../../engine";

function below(folder: string, texts: Record<string, string>): SourceFile[] {
  return Object.entries(texts)
    .map(([path, text]) => ({ name: path.slice(path.indexOf(folder) + folder.length), text }))
    .sort((a, b) => (a.name.replaceAll("/", "\0") < b.name.replaceAll("/", "\0") ? -1 : 1));
}

const model = import.meta.glob<string>(["../../../engine/model/**/*.ts", "!**/*.test.ts"], {
  query: "?raw",
  import: "default",
  eager: true,
});
const adapters = import.meta.glob<string>("../../../engine/c-source/adapters/*.[ch]", {
  query: "?raw",
  import: "default",
  eager: true,
});
const scenarios = import.meta.glob<string>(
  ["../../../scenarios/**/*.yaml", "!../../../scenarios/patches/**"],
  { query: "?raw", import: "default", eager: true },
);
const patches = import.meta.glob<string>("../../../scenarios/patches/**/*", {
  query: "?raw",
  import: "default",
  eager: true,
});

serveEngine(
  {
    post: (message) => self.postMessage(message),
    listen: (receive) => self.addEventListener("message", (event) => receive(event.data)),
  },
  {
    model: below("engine/model/", model),
    adapters: below("engine/c-source/", adapters),
    scenarios: below("scenarios/", scenarios),
    patches: below("scenarios/patches/", patches),
  },
);
