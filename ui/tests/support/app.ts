import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { remote } from "webdriverio";
import { type Display, startDisplay } from "./display";

export const REPOSITORY = resolve(import.meta.dirname, "../../..");
export const example = (name: string) => join(REPOSITORY, "fixtures/example", name);

const BINARY = process.env.EINMAL_APP ?? join(REPOSITORY, "target/debug/einmal-app");
const PATIENCE = { timeout: 45_000, interval: 50 };

export const eventually = <T>(read: () => Promise<T> | T) => expect.poll(read, PATIENCE);
const retried = <T>(attempt: () => Promise<T>) => vi.waitFor(attempt, PATIENCE);

/** The real window, used as a person would: by what it says. It closes with its test. */
export class App {
  private constructor(
    readonly browser: WebdriverIO.Browser,
    private readonly display: Display,
    private readonly home: string,
  ) {}

  static async start({ args = [] as string[] } = {}): Promise<App> {
    const home = mkdtempSync(join(tmpdir(), "einmal-window-"));
    onTestFinished(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
    const display = await startDisplay({
      HOME: home,
      LANG: "C.UTF-8",
      NO_AT_BRIDGE: "1",
      GSETTINGS_BACKEND: "memory",
      DBUS_SESSION_BUS_ADDRESS: "disabled:",
      TAURI_WEBVIEW_AUTOMATION: "true",
      WEBKIT_DISABLE_DMABUF_RENDERER: "1",
    });
    onTestFinished(display.stop);
    const driver = { hostname: "127.0.0.1", port: display.driverPort };
    await retried(() => fetch(`http://${driver.hostname}:${driver.port}/status`));
    const capabilities = {
      "webkitgtk:browserOptions": { binary: BINARY, args },
      "wdio:enforceWebDriverClassic": true,
    };
    const browser = await remote({ ...driver, logLevel: "silent", capabilities });
    const app = new App(browser, display, home);
    onTestFinished(async ({ task }) => {
      if (task.result?.state === "fail") console.error(`The window said: ${await app.text()}`);
      await browser.deleteSession();
    });
    return app;
  }

  /** Paths in a folder that goes away with the test. */
  path = (name: string) => join(this.home, name);

  folder(name: string): string {
    mkdirSync(this.path(name));
    return this.path(name);
  }

  file(name: string, content: string | Buffer): string {
    writeFileSync(this.path(name), content);
    return this.path(name);
  }

  /** Clicks the first control whose text starts so, in the dialog if one is open. */
  click(text: string, within = ""): Promise<void> {
    const control = `*[self::a or self::button or self::label][not(@disabled)]`;
    return this.use(`${within}//${control}[starts-with(normalize-space(), "${text}")]`, (it) =>
      it.click(),
    );
  }

  clickInRow(row: string, text: string): Promise<void> {
    return this.click(text, `//tr[contains(., "${row}")]`);
  }

  go(place: string): Promise<void> {
    return this.click(place, "//nav");
  }

  type(label: string, text: string): Promise<void> {
    return this.use(field(label), async (input) => {
      await input.click();
      await this.browser.execute(() => (document.activeElement as HTMLInputElement).select());
      await input.addValue(text);
    });
  }

  select(label: string, option: string): Promise<void> {
    return this.use(field(label), (it) => it.selectByVisibleText(option));
  }

  /** Clicks a button of the dialog, and waits for the dialog to close. */
  async confirm(text: string): Promise<void> {
    await this.use(`//button[not(@disabled)][normalize-space() = "${text}"]`, (it) => it.click());
    await eventually(() => this.text("[role=dialog]")).toBe("");
  }

  /** Answers the system's file dialog, which WebDriver cannot see. */
  async choose(title: string, path: string): Promise<void> {
    const xdotool = (...args: string[]) => this.display.run("xdotool", ...args);
    const find = () => xdotool("search", "--onlyvisible", "--name", `^${title}`);
    const dialog = (await retried(find)).trim();
    await xdotool(
      "windowfocus",
      "--sync",
      dialog,
      "key",
      "alt+Home",
      "sleep",
      "0.3",
      "key",
      "ctrl+l",
    );
    const isOpen = () => find().then(Boolean, () => false);
    // The dialog completes paths as they are typed, and ignores Return until it has looked them up.
    await retried(async () => {
      if (!(await isOpen())) return;
      await xdotool("key", "ctrl+a", "type", "--delay", "2", path);
      const accept = () => xdotool("sleep", "0.2", "key", "Return", "sleep", "0.1").then(isOpen);
      await expect.poll(accept, { timeout: 4000 }).toBe(false);
    });
  }

  /** No real drag is made: the page gets the event that Tauri sends when one ends. */
  async drop(...paths: string[]): Promise<void> {
    await this.browser.execute(
      `const event = "tauri://drag-drop";
       const listeners = Object.getOwnPropertyNames(__internal_unstable_listeners_object_id__[event]);
       const payload = { paths: arguments[0], position: { x: 600, y: 400 } };
       __internal_unstable_listeners_function_id__({ event, payload }, listeners);`,
      paths,
    );
  }

  /** Taken from the screen, since WebDriver's own can wait for ever on a page that is still. */
  /** Waits until the first chart has coloured pixels, which its grey axes are not. */
  async drawsChart() {
    const isColoured = () => {
      const canvas = document.querySelector("canvas");
      const pixels = canvas?.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data;
      return pixels?.some((red, at) => at % 4 === 0 && (pixels[at + 2] ?? 0) - red > 100) ?? false;
    };
    await eventually(() => this.browser.execute(isColoured)).toBe(true);
  }

  async screenshot(path: string): Promise<void> {
    await this.display.run("xdotool", "mousemove", "100", "600", "sleep", "0.6");
    await this.display.run("import", "-window", "root", "-strip", path);
  }

  text(selector = "body"): Promise<string> {
    const read = (selector: string) => document.querySelector<HTMLElement>(selector)?.innerText;
    return this.browser.execute(read, selector).then((text) => plain(text ?? ""));
  }

  async sees(...texts: string[]): Promise<void> {
    for (const text of texts) await eventually(() => this.text()).toContain(text);
  }

  /** The rows of a section's table, with a bar between the cells. */
  async rows(section?: string): Promise<string[]> {
    const read = (selector: string) =>
      [...document.querySelectorAll<HTMLTableRowElement>(selector)].map((row) =>
        [...row.cells].map((cell) => cell.innerText).join(" | "),
      );
    const scope = section ? `section[aria-label="${section}"]` : "main";
    return (await this.browser.execute(read, `${scope} tbody tr`)).map(plain).filter(Boolean);
  }

  /** Tries again while the page is still changing under it. */
  private use(path: string, action: (it: ChainablePromiseElement) => Promise<unknown>) {
    return retried(async () => {
      const scope = `(//*[@role="dialog"] | /html/body[not(.//*[@role="dialog"])])`;
      const element = this.browser.$(`(${scope}${path})[1]`);
      if (!(await element.isExisting())) throw new Error(`The window has no ${path}`);
      await action(element);
    });
  }

  async createBooks(): Promise<void> {
    await this.click("Create new books");
    await this.choose("Create new books", this.path("books.einmal"));
    await this.chooseSetup(example("setup.toml"));
    await this.click("Apply the setup");
    await this.sees("The setup is applied");
  }

  async chooseSetup(path: string): Promise<void> {
    await this.click("Choose a setup file");
    await this.choose("Choose a setup file", path);
  }

  async chooseUsage(path: string): Promise<void> {
    await this.go("Import");
    await this.click("Choose files");
    await this.choose("Choose usage files", path);
  }

  async openPeriod(name: string): Promise<void> {
    await this.go("Periods");
    await this.clickInRow(name, name);
  }
}

type ChainablePromiseElement = ReturnType<WebdriverIO.Browser["$"]>;

const plain = (text: string) => text.replace(/\s+/g, " ").trim();
const field = (label: string) =>
  `//*[@aria-label="${label}" or @id=//label[starts-with(., "${label}")]/@for]`;
