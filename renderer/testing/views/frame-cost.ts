import { chromium, type Page } from "@playwright/test";
import { findChromium } from "../../../build/chromium";
import { serveHarness, show } from "./harness";
import { longScenario, resultsOf } from "./results";

const FRAMES = 120;
const ROUNDS = 3;

/** One move per frame. Scrolling goes 90 pixels; scrubbing jumps about the whole trace. */
const ANIMATE = `async (gesture, frames) => {
  const list = document.querySelector("[role=listbox]");
  const slider = document.querySelector("input[type=range]");
  const middle = (list.scrollHeight - list.clientHeight) / 2;
  for (let frame = 0; frame < frames; frame++) {
    if (gesture === "scroll") list.scrollTop = middle + 90 * (Math.abs((frame % 24) - 12) - 6);
    else {
      slider.value = Math.floor(((frame * 0.382) % 1) * slider.max);
      slider.dispatchEvent(new Event("input"));
    }
    await new Promise(requestAnimationFrame);
  }
}`;

/** CPU milliseconds of the page's main thread per frame: script, style, layout and paint. */
async function frameCost(page: Page, gesture: string) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "TaskDuration")!.value * 1000;
  };
  const costs = [];
  for (let round = 0; round < ROUNDS; round++) {
    const before = await busy();
    await page.evaluate(`(${ANIMATE})("${gesture}", ${FRAMES})`);
    costs.push(((await busy()) - before) / FRAMES);
  }
  await session.detach();
  return costs.sort((a, b) => a - b)[ROUNDS >> 1];
}

async function traceOfAbout(steps: number) {
  const run = (statements: number) => resultsOf("run", longScenario(statements), ["master"]);
  const [one, four] = [await run(1), await run(4)].map(
    ({ results }) => results[0].trace.steps.length,
  );
  return run(Math.max(1, 1 + Math.round((3 * (steps - one)) / (four - one))));
}

/** Scrolls and scrubs real traces of about 100 and 10,000 steps, unfolded, with every panel open. */
export async function measureFrameCost() {
  const server = await serveHarness();
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-gpu"],
  });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    const measure = async (size: number) => {
      const props = await traceOfAbout(size);
      await show(page, server.url, props);
      await page.getByRole("combobox", { name: "Detail" }).selectOption("Every step");
      const steps = props.results[0].trace.steps.length;
      return {
        steps,
        scrollMs: await frameCost(page, "scroll"),
        scrubMs: await frameCost(page, "scrub"),
      };
    };
    const [short, long] = [await measure(100), await measure(10_000)];
    return {
      short,
      long,
      scrollCostRatio: long.scrollMs / short.scrollMs,
      scrubCostRatio: long.scrubMs / short.scrubMs,
    };
  } finally {
    await browser.close();
    server.close();
  }
}

if (require.main === module)
  void measureFrameCost().then((cost) => console.log(JSON.stringify(cost)));
