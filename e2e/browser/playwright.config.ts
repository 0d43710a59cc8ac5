import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

function chromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const found = process.env.CHROMIUM || names.flatMap((name) => folders.map((dir) => join(dir, name))).find(existsSync);
  if (!found) throw new Error("Chromium is not on PATH; install it, or set CHROMIUM to its path");
  return found;
}

export default defineConfig({
  outputDir: "../test-results",
  reporter: "list",
  forbidOnly: true,
  workers: 2,
  maxFailures: 3,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 390, height: 844 },
    // Not the event's zone, so that a time shown in the wrong one is noticed.
    timezoneId: "America/Lima",
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: chromium(),
      // These keep Chromium itself off the network.
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
      ],
    },
  },
});
