import { createBrowserHost } from "./browser-host";
import { createDesktopHost } from "./desktop-host";
import type { Host } from "./host";

export const host: Host = window.slotlabDesktop
  ? createDesktopHost(window.slotlabDesktop)
  : createBrowserHost();
