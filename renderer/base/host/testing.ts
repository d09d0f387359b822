import { expect, type Page } from "@playwright/test";

/** Makes the page open and save as Firefox and Safari do, which Playwright can drive. */
export async function withoutFilePickers(page: Page) {
  // Playwright starts to intercept choosers some time after the first listener comes.
  page.on("filechooser", () => {});
  await page.addInitScript(() => {
    window.showOpenFilePicker = window.showSaveFilePicker = window.showDirectoryPicker = undefined;
  });
}

/** A scenario that runs at once, and is known in the editor by its title. */
export function scenarioTitled(title: string) {
  return `title: ${title}\nsteps:\n  - sql: CHECKPOINT\n`;
}

export function scenarioEditor(page: Page) {
  return page.locator(".monaco-editor:visible .view-lines").first();
}

export async function typeAtEnd(page: Page, text: string) {
  await scenarioEditor(page).click();
  await page.keyboard.press(process.platform === "darwin" ? "Meta+ArrowDown" : "Control+End");
  await page.keyboard.insertText(text);
  await expect(scenarioEditor(page)).toContainText(text);
}

/** A real drop, which unlike a scripted event carries the files' paths and handles. */
export async function dropFiles(page: Page, files: string[]) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  const send = (type: "dragEnter" | "dragOver" | "drop") =>
    session.send("Input.dispatchDragEvent", { type, x: 120, y: 300, data });
  await send("dragEnter");
  await send("dragOver");
  await expect(page.getByText("Drop scenarios")).toBeVisible();
  // The first move onto the overlay only enters it, and a drop must follow a move within it.
  for (const type of ["dragOver", "dragOver", "drop"] as const) await send(type);
}

const lane = (name: string) =>
  `      ${name}:
        - SELECT pg_create_physical_replication_slot('${name}', true)
        - write_wal: 1
        - SELECT pg_replication_slot_advance('${name}', pg_current_wal_lsn())
        - SELECT pg_log_standby_snapshot()
`;

/** Far too large to finish, and with no checkpoint, so that no slot can lose its WAL. */
export const ENDLESS_SEARCH = `title: Endless
compare: [master+min-lsn-under-lock]
steps:
  - race:
${["a", "b", "c", "d", "e"].map(lane).join("")}`;
