// electron-builder's configuration.
import type { Configuration } from "electron-builder";
import { execFileSync } from "node:child_process";
import { findElectron } from "../engine/cli/open-electron";
import { root } from "./paths";

const FIRST_WITH_FILE_PROTOCOL_FUSE = 29;

/** Like the electron package, takes the runtime from ELECTRON_OVERRIDE_DIST_PATH if that is set. */
function ownRuntime(): { electronDist: string; electronVersion: string } | null {
  const electronDist = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (!electronDist) return null;
  const electron = findElectron(root);
  if ("missing" in electron) throw new Error(electron.missing);
  const version = execFileSync(electron.path, ["-p", "process.versions.electron"], {
    encoding: "utf8",
    env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" },
  });
  return { electronDist, electronVersion: version.trim() };
}

const runtime = ownRuntime();
const hasFileProtocolFuse =
  !runtime || parseInt(runtime.electronVersion) >= FIRST_WITH_FILE_PROTOCOL_FUSE;

export default {
  ...runtime,
  appId: "org.slotlab.app",
  productName: "slotlab",
  copyright: "Copyright (c) 2026, the slotlab authors",
  artifactName: "${name}-${version}-${os}-${arch}.${ext}",
  directories: { buildResources: "build", output: "release" },
  publish: null,
  // Every dependency is inside the bundles.
  npmRebuild: false,
  files: [
    "dist/electron/**",
    "dist/renderer/**",
    "dist/engine-process.cjs",
    "dist/search-worker.cjs",
    "dist/job-worker.cjs",
    "dist/libpg-query.wasm",
    "dist/electron.licenses.txt",
    "engine/model/**/*.ts",
    "engine/c-source/adapters/*",
    "scenarios/**",
    "LICENSE",
    "!**/*.test.ts",
  ],
  electronLanguages: ["en-US", "en"],
  electronFuses: {
    runAsNode: false,
    enableNodeOptionsEnvironmentVariable: false,
    enableNodeCliInspectArguments: false,
    enableEmbeddedAsarIntegrityValidation: true,
    onlyLoadAppFromAsar: true,
    ...(hasFileProtocolFuse && { grantFileProtocolExtraPrivileges: false }),
    resetAdHocDarwinSignature: true,
  },
  fileAssociations: [
    {
      ext: "slotpatch",
      name: "slotlab patch",
      description: "A patch to slotlab's model of PostgreSQL",
      mimeType: "application/x-slotlab-patch",
      role: "Editor",
    },
  ],
  linux: {
    target: ["dir", "tar.gz", "AppImage", "deb"],
    icon: "build/icons",
    category: "Development",
    maintainer: "the slotlab authors",
    synopsis: "A lab for PostgreSQL replication slot races",
    // Scenarios are YAML: offer to open them, without claiming the type.
    mimeTypes: ["application/yaml"],
  },
  mac: {
    target: ["dmg", "zip"],
    icon: "build/icons/1024x1024.png",
    category: "public.app-category.developer-tools",
    hardenedRuntime: true,
    fileAssociations: [
      { ext: ["yaml", "yml"], name: "slotlab scenario", role: "Editor", rank: "Alternate" },
    ],
  },
  win: { target: ["nsis", "zip"], icon: "build/icons/256x256.png" },
  // electron-builder registers file associations only in an installation for all users.
  nsis: { oneClick: false, perMachine: true, allowToChangeInstallationDirectory: true },
} satisfies Configuration;
