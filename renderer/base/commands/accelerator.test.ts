import { expect, test } from "vitest";
import { acceleratorText, matchesAccelerator } from "./accelerator";

const press = (keys) => ({
  code: "",
  ctrlKey: false,
  metaKey: false,
  altKey: false,
  shiftKey: false,
  ...keys,
});

test.each([
  ["CmdOrCtrl+S", { key: "s", ctrlKey: true }, false, true],
  ["CmdOrCtrl+S", { key: "S", ctrlKey: true, shiftKey: true }, false, false],
  ["CmdOrCtrl+S", { key: "s", ctrlKey: true }, true, false],
  ["CmdOrCtrl+S", { key: "s", metaKey: true }, true, true],
  ["CmdOrCtrl+S", { key: "ы", code: "KeyS", ctrlKey: true }, false, true],
  ["CmdOrCtrl+S", { key: "o", code: "KeyS", ctrlKey: true }, false, false],
  ["Alt+W", { key: "∑", code: "KeyW", altKey: true }, true, true],
])("%s and %o, on a Mac: %s", (accelerator, keys, mac, matches) => {
  expect(matchesAccelerator(accelerator, press(keys), mac)).toBe(matches);
});

test("shortcuts are written as each platform writes them", () => {
  expect(acceleratorText("CmdOrCtrl+Shift+P", false)).toBe("Ctrl+Shift+P");
  expect(acceleratorText("CmdOrCtrl+Shift+P", true)).toBe("⌘⇧P");
});
