import { dialog, type BrowserWindow, type FileFilter } from "electron";
import { basename } from "node:path";
import { extensionOf, FILE_KINDS, OPENABLE_EXTENSIONS } from "../renderer/base/host/file-kinds";
import type { FileDialogs } from "./user-files";

const ANY_FILE: FileFilter = { name: "All files", extensions: ["*"] };

function saveFilters(name: string): FileFilter[] {
  const extension = extensionOf(name);
  if (!extension) return [ANY_FILE];
  return [{ name: `${extension.toUpperCase()} files`, extensions: [extension] }, ANY_FILE];
}

export function fileDialogs(window: BrowserWindow): FileDialogs {
  return {
    async chooseFiles(near?: string): Promise<string[]> {
      const { filePaths } = await dialog.showOpenDialog(window, {
        defaultPath: near,
        properties: ["openFile", "multiSelections"],
        filters: [
          { name: "slotlab files", extensions: OPENABLE_EXTENSIONS },
          ...FILE_KINDS,
          ANY_FILE,
        ],
      });
      return filePaths;
    },
    async chooseFolder(title: string): Promise<string | undefined> {
      const { filePaths } = await dialog.showOpenDialog(window, {
        title,
        message: title,
        properties: ["openDirectory"],
      });
      return filePaths[0];
    },
    async chooseSavePath(suggested: string): Promise<string | undefined> {
      const { filePath } = await dialog.showSaveDialog(window, {
        defaultPath: suggested,
        filters: saveFilters(suggested),
        properties: ["createDirectory", "showOverwriteConfirmation"],
      });
      return filePath;
    },
    async allowPatch(scenario: string, patch: string): Promise<boolean> {
      const { response } = await dialog.showMessageBox(window, {
        type: "question",
        message: `${basename(scenario)} names a patch outside its folder.`,
        detail: patch,
        buttons: ["Read the Patch", "Cancel"],
        cancelId: 1,
      });
      return response === 0;
    },
  };
}
