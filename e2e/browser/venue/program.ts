import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { expect } from "@playwright/test";

const BIN = process.env.HYRAX_BIN ?? resolve(import.meta.dirname, "../../../bin");

/** A running hub or agent. */
export class Program {
  output = "";
  private readonly process: ChildProcess;
  private readonly ended: Promise<unknown>;

  constructor(name: string, args: string[]) {
    // Every flag is also a variable, and the developer's own must not reach the test.
    const env = Object.fromEntries(Object.entries(process.env).filter(([key]) => !key.startsWith("HYRAX_")));
    const note = (text: unknown) => {
      this.output += text;
    };
    this.process = spawn(resolve(BIN, name), args, { env, stdio: ["ignore", "pipe", "pipe"] });
    this.process.stdout?.on("data", note);
    this.process.stderr?.on("data", note);
    this.ended = once(this.process, "close").catch(note);
  }

  /** Waits for the program to print something, and returns the pattern's group. */
  async printed(pattern: RegExp): Promise<string> {
    await expect.poll(() => this.output, { intervals: [25] }).toMatch(pattern);
    return this.output.match(pattern)?.[1] ?? "";
  }

  async stop(): Promise<void> {
    this.process.kill();
    await this.ended;
  }
}
