import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { root } from "./paths";

/** A folder of the engine may import those before it. */
const ENGINE = [
  ...["core", "model", "syntax", "builds", "checker", "c-source", "scenario", "analysis", "view"],
  ...["replay", "export", "service", "cli", "conformance", "bench"],
];
const RENDERER = ["base", "features", "shell"];

type Import = { from: string; to: string };

/** Imports of types count too. Tests may import what they like. */
function importsBelow(top: string): Import[] {
  return readdirSync(join(root, top), { recursive: true, encoding: "utf8" })
    .map((name) => `${top}/${name.replaceAll("\\", "/")}`)
    .filter((from) => /\.(ts|vue)$/.test(from) && !/\.(test|spec)\.ts$|\/testing\b/.test(from))
    .flatMap((from) =>
      [...readFileSync(join(root, from), "utf8").matchAll(/(?:from|import) ?\(?"(\.[^"]*)"/g)]
        .map(([, path]) => posix.join(posix.dirname(from), path))
        .map((to) => ({ from, to: existsSync(join(root, to, "index.ts")) ? `${to}/index` : to })),
    );
}

/** The two neighbouring folders that an import crosses between. A folder includes its subfolders. */
function crossing({ from, to }: Import): [string, string] | null {
  const [a, b] = [from, to].map((path) => path.split("/").slice(0, -1));
  const fork = a.findIndex((part, n) => part !== b[n]);
  if (fork < 1 || fork >= b.length) return null;
  return [a.slice(0, fork + 1).join("/"), b.slice(0, fork + 1).join("/")];
}

function onCycles(imports: Import[]): Import[] {
  const edges = imports.map(crossing);
  const reaches = (start: string, goal: string): boolean => {
    const reached = new Set([start]);
    for (const folder of reached)
      for (const edge of edges) if (edge?.[0] === folder) reached.add(edge[1]);
    return reached.has(goal);
  };
  return imports.filter((_, n) => edges[n] && reaches(edges[n][1], edges[n][0]));
}

function pointingUp(imports: Import[], layers: string[]): Import[] {
  const rank = (folder: string): number => layers.indexOf(folder.split("/")[1]);
  return imports.filter((entry) => {
    const edge = crossing(entry);
    return edge && (rank(edge[0]) < 0 || rank(edge[0]) < rank(edge[1]));
  });
}

const [engine, renderer] = ["engine", "renderer"].map(importsBelow);

test("a cycle through three folders is found", () => {
  const ring = ["a", "b", "c"].map((name, n) => ({
    from: `engine/x/${name}/deep/file`,
    to: `engine/x/${"bca"[n]}/file`,
  }));
  expect(onCycles(ring)).toEqual(ring);
  expect(onCycles(ring.slice(1))).toEqual([]);
  expect(Math.min(engine.length, renderer.length)).toBeGreaterThan(100);
});

test("no folders import each other", () => {
  expect(onCycles([...engine, ...renderer])).toEqual([]);
});

test("imports point down the layers", () => {
  expect([...pointingUp(engine, ENGINE), ...pointingUp(renderer, RENDERER)]).toEqual([]);
});

test("no feature of the window imports another", () => {
  const betweenFeatures = (entry: Import) =>
    crossing(entry)?.[0].match(/^renderer\/features\/[^/]+$/);
  expect(renderer.filter(betweenFeatures)).toEqual([]);
});
