import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { promisify } from "node:util";

/** A screen of its own, with a WebDriver that starts programs on it. */
export type Display = {
  driverPort: number;
  /** Runs a program on it, and gives what it printed. */
  run: (program: string, ...args: string[]) => Promise<string>;
  stop: () => Promise<void>;
};

export async function startDisplay(variables: Record<string, string>): Promise<Display> {
  // Xvfb picks a free display, and prints its number once it takes connections.
  const xvfb = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1280x800x24"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [number] = await once(xvfb.stdout, "data");
  const env = { PATH: process.env.PATH, DISPLAY: `:${`${number}`.trim()}`, ...variables };
  const driverPort = await freePort();
  const driver = spawn("WebKitWebDriver", [`--port=${driverPort}`], { env, stdio: "ignore" });
  await once(driver, "spawn");
  return {
    driverPort,
    run: async (program, ...args) => (await promisify(execFile)(program, args, { env })).stdout,
    stop: () => end(driver).then(() => end(xvfb)),
  };
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

async function end(child: ChildProcess): Promise<void> {
  if (child.kill()) await once(child, "exit");
}
