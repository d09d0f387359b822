import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { pathToFileURL } from "node:url";
import { dist } from "../build/paths";
import { scenarioTitled } from "../renderer/base/host/testing";
import { expect, test } from "./testing";

test("the page has no Node, and compiles no code", async ({ desktop }) => {
  const page = await desktop.launch();
  expect(page.url()).toBe("app://slotlab/index.html");
  const preferences = await desktop.app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    webSecurity: true,
    webviewTag: false,
  });
  const seen = await page.evaluate(async () => {
    // Code that the debugger evaluates is exempt from the policy until its next task.
    await new Promise((resolve) => setTimeout(resolve));
    const refusal = (work: () => unknown) =>
      Promise.resolve()
        .then(work)
        .then(String, (error) => error.name);
    const script = document.createElement("script");
    script.textContent = "window.inlineRan = true";
    document.head.append(script);
    return {
      globals: ["require", "process", "Buffer", "inlineRan"].filter((name) => name in window),
      bridge: Object.keys(window.slotlabDesktop!).sort(),
      code: await refusal(() => new Function("return 1")),
      wasm: await refusal(() => WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]))),
      notifications: await Notification.requestPermission(),
    };
  });
  expect(seen).toEqual({
    globals: [],
    bridge: ["calls", "on", "openDropped", "platform"],
    code: "EvalError",
    wasm: "CompileError",
    notifications: "denied",
  });
});

test("the page stays where it is, and reaches no server and no file", async ({ desktop }) => {
  const requests: unknown[] = [];
  const server = createServer((request, response) => response.end(`${requests.push(request.url)}`));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const file = pathToFileURL(desktop.put("private.js", "private")).href;
  const page = await desktop.launch();
  try {
    const fetched = await page.evaluate(
      (urls) =>
        Promise.all(
          urls.map((url) =>
            fetch(url).then(
              ({ status }) => status,
              () => "refused",
            ),
          ),
        ),
      [address, file, "/assets/..%2f..%2felectron/icon.png", "/index.html"],
    );
    expect(fetched).toEqual(["refused", "refused", 404, 200]);
    expect(await page.evaluate((url) => window.open(url), address)).toBeNull();
    const navigation = desktop.app.evaluate(({ BrowserWindow }, url) => {
      const { webContents } = BrowserWindow.getAllWindows()[0];
      void webContents.executeJavaScript(`location.href = ${JSON.stringify(url)}`);
      return new Promise((resolve) =>
        webContents.once("will-navigate", (event) => resolve(event.defaultPrevented)),
      );
    }, address);
    expect(await navigation).toBe(true);
    expect(desktop.app.windows().map((window) => window.url())).toEqual([
      "app://slotlab/index.html",
    ]);
    expect(requests).toEqual([]);
  } finally {
    server.close();
  }
});

test("the main process refuses paths that the user did not choose, and bad calls", async ({
  desktop,
}) => {
  const path = desktop.put("private.yaml", "private");
  const page = await desktop.launch();
  const [read, saved, malformed, store, link, forged] = await page.evaluate((path) => {
    const { calls, openDropped } = window.slotlabDesktop!;
    return Promise.all([
      calls.read(path),
      calls.save(path, "overwritten"),
      calls.read({ path } as never),
      calls.writeStore("state" as never, "files", JSON.stringify([path])),
      calls.openLink(`file://${path}`),
      Promise.resolve()
        .then(() =>
          openDropped([
            { path } as never,
            Object.defineProperty(new File([], "a"), "path", { value: path }),
          ]),
        )
        .catch(() => "refused"),
    ]);
  }, path);
  for (const reply of [read, saved])
    expect(reply).toEqual({ error: expect.stringContaining("until you choose it") });
  for (const reply of [malformed, store])
    expect(reply).toEqual({ error: expect.stringContaining("malformed") });
  expect(link).toEqual({ error: expect.stringContaining("Only https") });
  expect(JSON.stringify(forged)).not.toContain("private");
  expect(readFileSync(path, "utf8")).toBe("private");
});

test("another window is not answered, even with the same page and preload", async ({ desktop }) => {
  await desktop.launch();
  const reply = await desktop.app.evaluate(async ({ app, BrowserWindow }, built) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    const preload = `${app.isPackaged ? `${app.getAppPath()}/dist` : built}/electron/preload.cjs`;
    const other = new BrowserWindow({
      show: false,
      webPreferences: { preload, additionalArguments: ["--slotlab-calls=recent"] },
    });
    await other.loadURL(webContents.getURL());
    return other.webContents.executeJavaScript("slotlabDesktop.calls.recent()");
  }, dist);
  expect(reply).toEqual({ error: "Refused recent: unknown sender" });
});

test("replay runs programs only from a directory that the user chose", async ({ desktop }) => {
  const page = await desktop.launch();
  const replay = () =>
    page.evaluate(
      (params) => {
        const { port1, port2 } = new MessageChannel();
        window.postMessage({ startEngine: { name: "test", id: "test" } }, "*", [port2]);
        port1.postMessage({ id: 1, method: "replay", params });
        return new Promise((resolve) => {
          port1.onmessage = ({ data }) => data.type === "progress" || resolve(JSON.stringify(data));
        });
      },
      { scenario: { name: "a.yaml", text: scenarioTitled("Replay") }, pgBin: desktop.home },
    );
  expect(await replay()).toContain("until you choose it");
  await desktop.choose(desktop.home);
  await page.evaluate(() => window.slotlabDesktop!.calls.chooseDirectory("bin"));
  const answer = await replay();
  expect(answer).not.toContain("until you choose it");
  expect(answer).toMatch(/postgres|initdb/);
});
