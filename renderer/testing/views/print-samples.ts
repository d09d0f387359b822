// Prints real results for the specs. Playwright's loader cannot follow the engine's lazy imports.
import { assets, engine, RACE, SCRIPT } from "../../../engine/service/testing";
import { longScenario, resultsOf } from "./results";

const HOSTILE = '</title><img src=x onerror="document.title=1">';

/** A long or wide story of each of the five threads. */
const THREADS = [
  "stale-minimum",
  "advance-during-checkpoint",
  "two-invalidators-checkpointer-first",
  "v35-lookup-under-spinlock",
  "rows-vanish-after-promotion",
];

async function samples() {
  const library = await engine.request("library", {});
  const ofLibrary = (wanted: string, builds = 2) => {
    const { file, compare } = library.find(({ name }) => name === wanted);
    return resultsOf("run", file.text, compare.slice(0, builds));
  };
  const threads = [];
  for (const name of THREADS) threads.push((await ofLibrary(name)).results);
  const text = SCRIPT.replace("A stale minimum", JSON.stringify(HOSTILE));
  const script = await resultsOf("run", text, ["master", "master+min-lsn-under-lock"]);
  const cluster = assets.scenarios.find(({ name }) => name.includes("invalidators-startup-first"));
  const scenario = { name: "test.yaml", text };
  return {
    text,
    title: HOSTILE,
    script,
    race: await resultsOf("explore", RACE, ["master~reserve-wal-lock", "master"]),
    cluster: await resultsOf("run", cluster.text, ["master+persist-invalidation"]),
    threads,
    revival: await ofLibrary("invalid-slot-revives", 1),
    crash: await ofLibrary("advance-during-checkpoint", 1),
    long: await resultsOf("run", longScenario(30), ["master"]),
    html: (await engine.request("export", { scenario, ...script, format: "html" })).text,
  };
}

void samples().then((all) => console.log(JSON.stringify(all)));
