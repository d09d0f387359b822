import { chromium, expect, type Page } from "@playwright/test";
import { join } from "node:path";
import { findChromium } from "../../build/chromium";
import { dist } from "../../build/paths";
import { serveUi } from "../../engine/cli/serve";
import { ENDLESS_SEARCH, typeAtEnd, withoutFilePickers } from "../base/host/testing";
import { Lab } from "./lab";

const TYPED = "the quick brown fox jumps over the lazy dog ".repeat(2);
const KEY_INTERVAL_MS = 100;

/** From each key's arrival to the end of the frame that shows it. */
const RECORD_LATENCIES = `window.latencies = [];
addEventListener("keydown", ({ timeStamp }) =>
  requestAnimationFrame(() => setTimeout(() => latencies.push(performance.now() - timeStamp))), true)`;

/** Latencies grow with the machine's load. The CPU time of the page's main thread hardly does. */
async function typingLatency(page: Page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  await page.keyboard.type(TYPED, { delay: KEY_INTERVAL_MS });
  const { metrics } = await session.send("Performance.getMetrics");
  await session.detach();
  const busyMs = 1000 * metrics.find(({ name }) => name === "TaskDuration")!.value;
  const latencies = await page.evaluate<number[]>("latencies.splice(0)");
  latencies.sort((a, b) => a - b);
  const quantile = (share: number) => latencies[Math.floor(share * (latencies.length - 1))];
  return {
    keys: latencies.length,
    cpuMsPerKey: busyMs / latencies.length,
    medianMs: quantile(0.5),
    p95Ms: quantile(0.95),
  };
}

/** Types into the built UI (`npm run build -- renderer`), at rest and then during a search. */
export async function measureTypingCost() {
  const server = await serveUi(join(dist, "renderer"), { port: 0 });
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-gpu"],
  });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    const lab = new Lab(page);
    await withoutFilePickers(page);
    await page.goto(server.url);
    await lab.verdicts.first().waitFor({ timeout: 120_000 });
    await lab.open("endless.yaml", ENDLESS_SEARCH);
    await lab.button("Find a failing schedule").waitFor();
    await typeAtEnd(page, "# typed:");
    await page.evaluate(RECORD_LATENCIES);
    const idle = await typingLatency(page);

    await page.keyboard.press("ControlOrMeta+Shift+Enter");
    const progress = page.getByTestId("progress");
    await expect(progress).toContainText(/\d.* states/, { timeout: 120_000 });
    await page.evaluate("latencies.splice(0)");
    const searching = await typingLatency(page);
    await expect(progress, "the search should outlast the typing").toBeVisible();
    return { idle, searching };
  } finally {
    await browser.close();
    server.close();
  }
}

if (require.main === module)
  void measureTypingCost().then((cost) => console.log(JSON.stringify(cost)));
