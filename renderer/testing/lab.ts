import { expect, type Page } from "@playwright/test";
import { readFile } from "node:fs/promises";

/** The window as a user meets it, for the browser's tests and the desktop's. */
export class Lab {
  constructor(readonly page: Page) {}

  get scenario() {
    return this.page.getByRole("region", { name: "Scenario" });
  }

  get source() {
    return this.page.getByRole("region", { name: "Source", exact: true });
  }

  get results() {
    return this.page.getByRole("region", { name: "Results" });
  }

  get problems() {
    return this.page.getByRole("list", { name: "Problems" });
  }

  get outdated() {
    return this.page.getByTestId("outdated");
  }

  get chips() {
    return this.page.getByRole("group", { name: "Builds to compare" }).locator(".name");
  }

  get story() {
    return this.results.getByRole("group", { name: "Story" });
  }

  get timeline() {
    return this.results.getByRole("listbox", { name: "Timeline" });
  }

  get stepNumber() {
    return this.results.getByLabel("Step number");
  }

  /** The diff beside a review. */
  get patch() {
    return this.page.getByRole("region", { name: "The patch" });
  }

  get dialog() {
    return this.page.getByRole("dialog");
  }

  get tabs() {
    return this.page.getByRole("tablist", { name: "Open documents" }).getByRole("tab");
  }

  get activeTab() {
    return this.tabs.and(this.page.locator("[aria-selected=true]"));
  }

  button(name: string) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** In a browser, for the first time. A race does not run by itself, so it is the cheapest start. */
  async start(library: string | null = "reserve-race") {
    await this.page.goto(library ? `/#library=${library}` : "/");
    await expect(this.scenario).toBeVisible();
  }

  async openFromLibrary(name: string) {
    const search = this.page.getByRole("searchbox", { name: "Search the library" });
    await search.fill(name);
    await this.page.locator(`[role=treeitem][data-name="${name}"]`).first().click();
    await search.clear();
    await expect(this.activeTab).toHaveText(name);
  }

  /**
   * Only in a browser, as is all that downloads. The page reads the file after the chooser has
   * closed, and until then a click or a key would go to the tab that was in front.
   */
  async open(name: string, text: string) {
    const [before] = await this.activeTab.elementHandles();
    const chooser = this.page.waitForEvent("filechooser");
    await this.page.keyboard.press("ControlOrMeta+O");
    await (await chooser).setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
    await expect
      .poll(() => this.activeTab.evaluate((tab, before) => tab !== before, before))
      .toBe(true);
  }

  async download(action: () => Promise<unknown>) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
  }

  async export(format: string, view?: string) {
    await this.page.keyboard.press("ControlOrMeta+E");
    await this.dialog.getByRole("tab", { name: format }).click();
    if (view) await this.dialog.getByLabel("View", { exact: true }).selectOption(view);
    const file = await this.download(() => this.button("Save…").click());
    await expect(this.dialog).toBeHidden();
    return file;
  }

  /** Types into the open picker, and takes its first item. */
  async pick(query: string) {
    await this.dialog.getByRole("textbox").fill(query);
    await expect(this.dialog.getByRole("option").first()).toHaveAttribute("data-highlighted");
    await this.page.keyboard.press("Enter");
  }

  async command(query: string) {
    await this.page.keyboard.press("ControlOrMeta+Shift+P");
    await this.pick(query);
  }

  async focusEditor(region = this.scenario) {
    await region
      .locator(".monaco-editor .native-edit-context, .monaco-editor textarea.inputarea")
      .first()
      .focus();
  }

  /** As a paste, so that the editor neither indents it nor closes its brackets. */
  async paste(text: string) {
    await this.page.evaluate((pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", pasted);
      document.activeElement.dispatchEvent(
        new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
      );
    }, text);
  }

  async setScenario(text: string) {
    await this.focusEditor();
    await this.page.keyboard.press("ControlOrMeta+A");
    await this.paste(text);
  }

  /** Leaves the next occurrence of the text selected, and the focus in the editor. */
  async select(text: string, region = this.scenario) {
    await this.focusEditor(region);
    await this.page.keyboard.press("ControlOrMeta+F");
    await region.getByRole("textbox", { name: "Find", exact: true }).fill(text);
    await expect(region.locator(".currentFindMatch").first()).toBeVisible();
    await this.page.keyboard.press("Escape");
  }

  async showTimeline() {
    await this.results.getByRole("tab", { name: "Timeline" }).click();
  }

  /** It may also have ended by itself. */
  async stop() {
    await this.page.keyboard.press("Shift+F5");
    await expect(this.results).toHaveAttribute("aria-busy", "false");
  }

  get selectedStep() {
    return this.timeline.getByRole("option", { selected: true });
  }

  get verdicts() {
    return this.results.getByRole("region", { name: /^Verdict for / });
  }

  /** Waits until exactly these builds show, with these verdicts. */
  async expectVerdicts(verdicts: Record<string, string>) {
    const shown = () =>
      this.page
        .locator("[aria-label=Results][aria-busy=false] [aria-label^='Verdict for ']")
        .evaluateAll((cards) =>
          Object.fromEntries(
            cards.map((card) => [
              card.ariaLabel.replace("Verdict for ", ""),
              /violated|holds|incomplete/.exec(
                card.querySelector(".verdict-badge").textContent,
              )?.[0],
            ]),
          ),
        );
    const builds = async () => Object.keys(await shown()).sort();
    await expect.poll(builds, { timeout: 400_000 }).toEqual(Object.keys(verdicts).sort());
    await expect.poll(shown).toEqual(verdicts);
  }
}
