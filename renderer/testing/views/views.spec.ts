import { expect, test, type Page } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expectAccessible } from "../fixtures";
import { lastEmitted, serveHarness, setTheme, show } from "./harness";

const BUILDS = ["master", "master+min-lsn-under-lock"];
let server, samples, script, race;
let errors = [];

test.beforeAll(async () => {
  server = await serveHarness();
  const printer = [require.resolve("tsx/cli"), join(__dirname, "print-samples.ts")];
  samples = JSON.parse(execFileSync(process.execPath, printer, { maxBuffer: 2 ** 28 }).toString());
  ({ script, race } = samples);
});
test.afterAll(() => server.close());
test.beforeEach(({ page }) => {
  errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
});
test.afterEach(() => expect(errors).toEqual([]));

const timeline = (page: Page) => page.getByRole("listbox", { name: "Timeline" });
const selected = (page: Page) => timeline(page).getByRole("option", { selected: true });
const panel = (page: Page, name: string) => page.getByRole("group", { name, exact: true });
const tab = (page: Page, name: string) => page.getByRole("tab", { name, exact: true });
async function showTimeline(page: Page, props: object) {
  await show(page, server.url, props);
  await tab(page, "Timeline").click();
}
const scrubber = (page: Page) => page.getByRole("slider", { name: "Scrub through the steps" });

test("it opens on the story, whose steps are selected by a click and by keys", async ({ page }) => {
  await show(page, server.url, script);
  const story = panel(page, "Story");
  await story.getByText("reads s.in_use = false").first().click();
  const first = await lastEmitted(page, "Select");
  expect(first.frame.function).toBe("ReplicationSlotsComputeRequiredLSN");
  await story.press("ArrowDown");
  expect((await lastEmitted(page, "Select")).step).toBeGreaterThan(first.step);
  await story.press("ArrowUp");
  await story.press("t");
  await expect(selected(page)).toHaveAttribute("data-step", String(first.step + 1));
  await timeline(page).press("t");
  await expect(story).toBeFocused();
});

test("a click on a wait shows the line that waits, and one on the store before it that store", async ({
  page,
}) => {
  await show(page, server.url, { results: samples.threads[0] });
  const story = panel(page, "Story");
  const shown = () => lastEmitted(page, "Select");
  await story.getByText("waits for ReplicationSlotControlLock").click();
  const wait = await shown();
  expect(wait.frame.function).toBe("ReplicationSlotsComputeRequiredLSN");
  await story.press("ArrowUp");
  expect(await shown()).toMatchObject({
    step: wait.step,
    frame: { function: "ReplicationSlotReserveWal" },
  });
  await tab(page, "Timeline").click();
  await timeline(page).press("d");
  expect(await shown()).toMatchObject({ step: wait.step, frame: wait.frame });
});

test("a later violation has a story of its own", async ({ page }) => {
  await show(page, server.url, samples.revival);
  await expect(panel(page, "Story")).toContainText("no-leaked-owner");
  await page.getByLabel("Violation shown").selectOption("invalidation-final");
  await expect(panel(page, "Story")).toContainText(/goes down.*from disk.*invalidation-final/s);
  await tab(page, "Timeline").click();
  await expect(selected(page)).toContainText("invalidation-final");
});

test("each story of the five threads fits its pane in a window of 1440x900, with no text cut", async ({
  page,
}) => {
  await page.setViewportSize({ width: 730, height: 770 });
  expect(samples.threads.length).toBeGreaterThan(4);
  for (const results of samples.threads) {
    await show(page, server.url, { results });
    await expect(panel(page, "Story").getByRole("img")).toBeInViewport({ ratio: 1 });
    expect(
      await panel(page, "Story")
        .locator("svg text")
        .evaluateAll((texts) =>
          texts
            .filter((text) => {
              const { left, right } = text.getBoundingClientRect();
              const { target } = text.dataset;
              const box =
                target && text.closest("svg").querySelector(`rect[data-target="${target}"]`);
              const room = (box || document.body).getBoundingClientRect();
              return left < room.left || right > room.right || text.textContent.includes("…");
            })
            .map((text) => text.textContent),
        ),
    ).toEqual([]);
  }
});

test("a narrow timeline names its lanes, and cuts no value, violation or divergence", async ({
  page,
}) => {
  await page.setViewportSize({ width: 650, height: 650 });
  await showTimeline(page, script);
  await expect(page.getByRole("img", { name: /^Lanes/ })).toContainText(/advancer.*checkpointer/s);
  await expect(timeline(page)).toContainText(/reads replicationSlotMinLSN = 0\/\w{8}/);
  const whole = page.locator(
    ".event.cause, .event.read, .event.wait, .event.violation, .statement:has(strong), [data-testid=divergence]",
  );
  const cut = await whole.evaluateAll((all) =>
    all
      .filter((e) => e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight + 1)
      .map((e) => e.textContent),
  );
  expect(cut).toEqual([]);
});

test("while a node is down, the panels show the slot that is on its disk", async ({ page }) => {
  await showTimeline(page, samples.crash);
  const { nodeStates, steps } = samples.crash.results[0].trace;
  const down = steps.findIndex(({ nodes }) => nodeStates[nodes].primary.state === "down");
  await page.getByLabel("Step number").fill(String(down + 1));
  await page.getByLabel("Step number").press("Enter");
  await expect(panel(page, "WAL on 17.5")).toContainText("on disk, valid without its WAL");
  await expect(panel(page, "Slots on 17.5")).toContainText(
    /p is only on the disk.*its WAL is gone/,
  );
});

test("schedules that are each build's own are not compared, and steps are numbered as in the timeline", async ({
  page,
}) => {
  await show(page, server.url, race);
  await tab(page, "Comparison").click();
  const link = page
    .getByRole("region", { name: /^Details/ })
    .getByRole("button", { name: /^step/ })
    .first();
  const step = (await link.textContent()).match(/\d+/)[0];
  await link.click();
  await expect(selected(page)).toHaveAttribute("data-step", step);
  await expect(selected(page)).toHaveClass(/violated/);
  await page.getByLabel("Schedule shown").selectOption("Each build's own");
  await expect(page.getByTestId("divergence")).toContainText("not the effect of a patch");
});

test("a patch that alters the checks says so beside its verdict", async ({ page }) => {
  const [result] = structuredClone(script.results.slice(1));
  result.buildInfo.provenance.at(-1).altersChecks = ["JudgeInvalidation"];
  await show(page, server.url, { results: [result] });
  await expect(page.getByRole("region", { name: /^Verdict for/ })).toContainText(
    "alters the checks in JudgeInvalidation",
  );
});

test("a hunt that was stopped before any race ended claims nothing", async ({ page }) => {
  const progress = {
    findings: [],
    races: 0,
    unfinished: 0,
    decided: 0,
    states: 0,
    seconds: 1,
    title: "",
    size: 2,
    index: 1,
    ofSize: 9,
  };
  await show(page, server.url, { progress, stopped: true }, "HuntView");
  await expect(page.getByRole("heading")).toHaveText("No race searched to its end");
});

test("it opens on the violation, and one selection drives every panel", async ({ page }) => {
  await showTimeline(page, script);
  await expect(selected(page)).toContainText("invalidation-justified");
  await expect(selected(page)).toBeInViewport();
  await expect(panel(page, "WAL on master")).toContainText("invalidated: wal_removed");

  const link = page.getByTestId("cause-summary").getByRole("button").first();
  const step = Number((await link.textContent()).match(/\d+/)[0]);
  await link.click();
  await expect(selected(page)).toHaveAttribute("data-step", String(step));
  await expect(panel(page, "Step on master")).toContainText(`Step ${step} · advancer`);
  await expect(panel(page, "WAL on master")).toContainText("no slot");
  await expect(panel(page, "Locks on master")).toContainText("advancer owns slot");
  await expect(panel(page, "Log on master").locator(".future").last()).toBeAttached();
  const { frame, range, build } = await lastEmitted(page, "Select");
  expect([build, frame.function]).toEqual(["master", "ReplicationSlotsComputeRequiredLSN"]);
  expect(samples.text.split("\n")[range.line - 1]).toContain("pg_replication_slot_advance");

  await panel(page, "Log on master")
    .getByRole("button", { name: /invalidating obsolete/ })
    .click();
  await expect(panel(page, "Slots on master")).toContainText("wal_removed");
});

test("the keyboard walks the cause and the builds, and the lock graph has a twin", async ({
  page,
}) => {
  await showTimeline(page, script);
  await timeline(page).press("c");
  await expect(selected(page)).toContainText("reads s.in_use = false");
  await timeline(page).press("d");
  await expect(selected(page)).toHaveAttribute("data-build", BUILDS[1]);
  const locks = panel(page, `Locks on ${BUILDS[1]}`);
  const wait = /creator waits for ReplicationSlotControlLock \(\w+\), held by advancer/;
  await expect(locks.getByRole("list", { name: "Locks in words" })).toContainText(wait);
  await expect(locks.getByRole("img")).toHaveAccessibleName(wait);
  await timeline(page).press("b");
  await expect(selected(page)).toHaveAttribute("data-build", "master");
});

test("no two labels of the lock graph collide as they are drawn", async ({ page }) => {
  await showTimeline(page, script);
  await timeline(page).press("c");
  await timeline(page).press("d");
  const locks = panel(page, `Locks on ${BUILDS[1]}`);
  for (const all of [false, true]) {
    await locks.getByRole("checkbox").setChecked(all);
    await expect(locks.locator("svg text", { hasText: "holds" }).first()).toBeVisible();
    const boxes = await locks
      .locator("svg text")
      .evaluateAll((texts) => texts.map((text) => text.getBoundingClientRect().toJSON()));
    const meet = (a, b) =>
      a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 2 && b.top < a.bottom - 2;
    expect(boxes.filter((a) => boxes.some((b) => a !== b && meet(a, b)))).toEqual([]);
  }
});

test("scrubbing moves the selection, and nothing in the lock graph", async ({ page }) => {
  await showTimeline(page, script);
  await panel(page, "Locks on master").getByRole("checkbox").check();
  const box = panel(page, "Locks on master").locator("text", { hasText: "ControlLock" }).first();
  const places = new Set();
  for (const row of [5, 120, 260]) {
    const before = await page.getByRole("textbox", { name: "Step number" }).inputValue();
    await scrubber(page).fill(String(row));
    await expect(page.getByRole("textbox", { name: "Step number" })).not.toHaveValue(before);
    await expect(selected(page)).toBeInViewport();
    const step = await page.getByRole("textbox", { name: "Step number" }).inputValue();
    await expect(panel(page, "Step on master")).toContainText(`Step ${step} ·`);
    places.add(`${await box.getAttribute("x")} ${await box.getAttribute("y")}`);
  }
  expect(places.size).toBe(1);
});

test("builds scroll as one, with the same step on the same row", async ({ page }) => {
  await showTimeline(page, script);
  await page.getByRole("combobox", { name: "Detail" }).selectOption("Key steps");
  await timeline(page).hover();
  await page.mouse.wheel(0, -10_000);
  const starts = timeline(page).getByRole("option", { name: /pg_create_logical_replication_slot/ });
  await expect(starts).toHaveCount(2);
  const [left, right] = await Promise.all([0, 1].map((n) => starts.nth(n).boundingBox()));
  expect(right.y).toBe(left.y);
  expect(right.x).toBeGreaterThan(left.x);
});

test("a long trace keeps only a screenful of rows in the page", async ({ page }) => {
  const { long } = samples;
  await showTimeline(page, long);
  await page.getByRole("combobox", { name: "Detail" }).selectOption("Every step");
  await timeline(page).press("Home");
  await expect(selected(page)).toHaveAttribute("data-step", "1");
  expect(long.results[0].trace.steps.length).toBeGreaterThan(600);
  expect(await timeline(page).getByRole("option").count()).toBeLessThan(60);
});

test("a race is answered for its schedule and for all, with costs, lock order and coverage", async ({
  page,
}) => {
  await showTimeline(page, race);
  await expect(page.getByTestId("divergence")).toContainText("ReplicationSlotAllocationLock");
  await tab(page, "Comparison").click();
  await expect(
    page.getByRole("row", { name: /^master holds in this schedule.*holds in all schedules/ }),
  ).toBeVisible();
  await expect(page.getByRole("row", { name: /^WAL segments retained/ })).toBeVisible();

  await tab(page, "Lock order").click();
  await expect(page.getByText("no cycle")).toBeVisible();
  await expect(page.getByRole("list", { name: "Lock order in words" })).toContainText(
    /No holder of \S*io_in_progress_lock asks/,
  );
  await page.getByRole("table").getByRole("button", { name: "SaveSlotToPath" }).first().click();
  await page
    .getByRole("region", { name: "Witness" })
    .getByRole("button", { name: /SaveSlotToPath/ })
    .click();
  expect(await lastEmitted(page, "OpenSource")).toMatchObject({ build: "master" });

  await tab(page, "Coverage").click();
  await page.getByRole("searchbox", { name: "Filter functions" }).fill("ReserveWal");
  await expect(
    page.getByRole("row", { name: /ReplicationSlotReserveWal.*\d+ of \d+/ }),
  ).toBeVisible();
});

test("in a small window, a cluster's lanes go by node and the dock makes room for the graph", async ({
  page,
}) => {
  await page.setViewportSize({ width: 650, height: 650 });
  await showTimeline(page, samples.cluster);
  await expect(
    page.getByRole("img", { name: /^Lanes: .* on primary, .* on standby$/ }),
  ).toBeVisible();
  const height = async () => (await timeline(page).boundingBox()).height;
  const usual = await height();
  await tab(page, "Locks").click();
  await expect.poll(height).toBeLessThan(usual);
  await expect(
    page.getByRole("img", { name: /startup on standby waits at the injection point/ }).first(),
  ).toBeInViewport({ ratio: 0.6 });
  const locks = panel(page, "Locks on master+persist-invalidation");
  await expect(locks.getByRole("heading").first()).toHaveText("standby");
  await expect(locks.locator("text", { hasText: /^a wait$/ })).toHaveCount(0);
  await tab(page, "WAL").click();
  await expect.poll(height).toBeCloseTo(usual, 0);
});

test("the matrix sums up the releases, names the fix and opens a cell", async ({ page }) => {
  const cell = (base, verdict) => ({
    base,
    build: base,
    verdict,
    invariants: [],
    message: "",
    unexercised: 0,
  });
  const cells = [cell("17.0", "violated"), cell("17.1", "violated"), cell("17.2", "holds")];
  const turns = [{ from: "17.1", to: "17.2", effect: "fixed", changes: ["+the-fix"] }];
  const matrix = {
    mode: "explore",
    columns: [{ variant: "", cells, turns }],
    notices: ["A notice."],
  };
  await show(page, server.url, { matrix }, "MatrixView");
  await expect(page.getByText("Fails on 17.0–17.1")).toBeVisible();
  await expect(page.getByRole("row", { name: /^17.2/ })).toContainText(/fixed here by\s+\+the-fix/);
  await expect(page.getByRole("note")).toHaveText("A notice.");
  await page.getByRole("button", { name: "Open 17.1: violated" }).click();
  expect(await lastEmitted(page, "Open")).toBe("17.1");
  await expectAccessible(page);
});

test("a hunt that is still going shows its findings as text, and opens them", async ({ page }) => {
  const finding = {
    title: "<b>a</b> against b",
    invariant: "wal-retained",
    message: "Gone.",
    cause: "It read the minimum too soon.",
    where: "checkpointer",
    preemptions: 1,
    race: "the race",
    counterexample: "the script",
    alsoIn: ["c against b"],
  };
  const progress = {
    findings: [finding],
    races: 3,
    unfinished: 0,
    decided: 0,
    states: 10,
    seconds: 1,
    title: "next",
    size: 2,
    index: 4,
    ofSize: 9,
  };
  await show(page, server.url, { progress }, "HuntView");
  await expect(page.getByRole("heading", { name: "1 distinct violation so far" })).toBeVisible();
  await expect(page.getByRole("heading", { name: finding.title })).toBeVisible();
  await expect(page.getByText(finding.cause)).toBeVisible();
  await page.getByRole("button", { name: "Open the race" }).click();
  expect(await lastEmitted(page, "Open")).toMatchObject({ kind: "race", text: "the race" });
  await expectAccessible(page);
});

for (const theme of ["light", "dark"])
  test(`no view has serious axe findings in the ${theme} theme`, async ({ page }) => {
    await show(page, server.url, race);
    await setTheme(page, theme);
    for (const name of ["Story", "Timeline", "Comparison", "Lock order", "Coverage"]) {
      await tab(page, name).click();
      if (name === "Coverage") await page.getByRole("searchbox").fill("ReplicationSlotsCompute");
      await expectAccessible(page);
    }
  });

test("the HTML report steps offline, and a hostile title stays text in it", async ({
  page,
}, info) => {
  const file = info.outputPath("report.html");
  await writeFile(file, samples.html);
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(samples.title);
  const state = page.getByRole("group", { name: "State of master", exact: true });
  await expect(state).toContainText("invalidation-justified");
  await page.getByRole("link", { name: /^step/ }).first().click();
  await expect(state).toContainText(/Step \d+ of \d+: advancer/);
  await expect(state.getByText("invalidating obsolete")).toBeHidden();
  const heading = await state.getByRole("heading").first().textContent();
  await page.getByRole("button", { name: "Next" }).click();
  await expect(state.getByRole("heading").first()).not.toHaveText(heading);
  await expectAccessible(page);
  expect(requests).toHaveLength(1);
});
