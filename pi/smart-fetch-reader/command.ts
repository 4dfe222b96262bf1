/** `/reader`: menus over the `reader` command line. The server notices changed settings by itself. */

import type { ExtensionAPI, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { Backend } from "./backend.ts";
import { type Environment, EXTRAS } from "./environment.ts";
import { lastLines, printable, run } from "./programs.ts";

interface Setting {
  value: unknown;
  help: string;
}

interface Provider {
  name: string;
  roles: Role[];
  enabled_for: Role[];
  missing: string | null;
  unused_key: boolean;
}

type Role = keyof typeof LISTS;

const LISTS = { search: "search_providers", read: "remote_readers", answer: "answer_providers" };
const ACTIONS = {
  status: "Show the providers, the cache and the extras",
  settings: "Browse and change the settings",
  provider: "[NAME]: set up a provider, such as brave, searxng or vertex",
  set: "KEY [VALUE]: change a setting",
  unset: "KEY: restore a setting's default",
  clear: "[URL...]: empty the cache",
  install: `[EXTRA...]: reinstall, adding any of ${EXTRAS.join(", ")}`,
};
const USAGE = Object.entries(ACTIONS)
  .map(([action, help]) => `/reader ${action.padEnd(9)}${help}`)
  .join("\n");

export function readerCommand(
  environment: Environment,
  backend: Backend,
): Parameters<ExtensionAPI["registerCommand"]>[1] {
  return {
    description: "Web reader: status, settings, providers and cache",
    getArgumentCompletions: (prefix) =>
      Object.entries(ACTIONS)
        .filter(([action]) => action.startsWith(prefix))
        .map(([value, description]) => ({ value, label: value, description })),
    async handler(line, context) {
      try {
        await new Menus(environment, backend, context).perform(line.trim());
      } catch (error) {
        context.ui.notify(printable((error as Error).message), "error");
      } finally {
        context.ui.setStatus("reader", undefined);
      }
    },
  };
}

class Menus {
  readonly #environment: Environment;
  readonly #backend: Backend;
  readonly #context: ExtensionCommandContext;
  readonly #tell = (news: string) => this.#context.ui.setStatus("reader", news);

  constructor(environment: Environment, backend: Backend, context: ExtensionCommandContext) {
    this.#environment = environment;
    this.#backend = backend;
    this.#context = context;
  }

  async perform(line: string): Promise<void> {
    const [action, ...words] = line.split(/\s+/);
    const [first] = words;
    if (!action || action === "status") return this.#show(`${await this.#reader(["doctor"])}\n\n${USAGE}`);
    if (action === "settings") return this.#browse();
    if (action === "provider") return this.#setUpProvider(first);
    if (action === "set" && first) return this.#set(first, line.match(/^\S+\s+\S+\s+(?:=\s+)?(["']?)(.*)\1$/s)?.[2]);
    if (action === "unset" && first) return this.#save(first, "");
    if (action === "clear") return this.#show(await this.#reader(["cache", "clear", "--", ...words]));
    if (action === "install" && words.every((word) => EXTRAS.includes(word))) return this.#install(words);
    this.#context.ui.notify(USAGE, "warning");
  }

  async #browse(): Promise<void> {
    for (;;) {
      const settings = await this.#settings();
      const key = await this.#choose(
        "Settings",
        labelled(settings, (key) => !key.includes(".")),
      );
      if (!key) return;
      await this.#ask(key, settings[key]);
    }
  }

  async #setUpProvider(name?: string): Promise<void> {
    for (;;) {
      const [settings, providers] = await Promise.all([this.#settings(), this.#providers()]);
      name ??= await this.#choose("Providers", new Map(providers.map((each) => [describe(each), each.name])));
      if (!name) return;
      const provider = providers.find((each) => each.name === name);
      if (!provider) throw new Error(`Choose from ${providers.map((each) => each.name).join(", ")}.`);
      const state = (role: Role) => (provider.enabled_for.includes(role) ? "on" : "off");
      const uses = provider.roles.map((role) => [`Use to ${role}: ${state(role)}`, role] as const);
      const choices = new Map([...uses, ...labelled(settings, (key) => key.startsWith(`${name}.`))]);
      const choice = await this.#choose([describe(provider), provider.missing ?? ""].join("\n").trim(), choices);
      if (!choice) return;
      if (choice in LISTS) await this.#place(name, choice as Role, providers, settings);
      else await this.#ask(choice, settings[choice]);
    }
  }

  /** Moves a provider within the list of those that are tried for `role`. */
  async #place(name: string, role: Role, providers: Provider[], settings: Record<string, Setting>): Promise<void> {
    const listed = settings[LISTS[role]]?.value as string[];
    // A provider in the list spends its key, so one that is on its free tier now is not listed unasked.
    const usual = providers
      .filter((each) => each.enabled_for.includes(role) && !each.unused_key)
      .map((each) => each.name);
    const others = (listed.length ? listed : usual).filter((other) => other !== name);
    const orders = new Map([
      ["First", [name, ...others]],
      ["Last", [...others, name]],
      ["Off", others],
    ]);
    const order = await this.#choose(`When to try ${name}`, orders);
    if (order) await this.#save(LISTS[role], order.join(","));
  }

  async #set(key: string, value?: string): Promise<void> {
    return value === undefined ? this.#ask(key, (await this.#settings())[key]) : this.#save(key, value);
  }

  async #ask(key: string, setting?: Setting): Promise<void> {
    const value = await this.#context.ui.input(`${key}: ${setting?.help ?? ""} Leave it empty for the default.`);
    if (value !== undefined)
      await this.#save(key, value).catch((error) => this.#context.ui.notify(error.message, "error"));
  }

  /** The value goes by standard input, since it may be a key and other users can see a command line. */
  async #save(key: string, value: string): Promise<void> {
    this.#show(await this.#reader(["config", value.trim() ? "set" : "unset", "--", key], value));
  }

  async #install(extras: string[]): Promise<void> {
    if (process.env.READER_COMMAND) throw new Error("READER_COMMAND is set, so the installation is yours to change.");
    await this.#environment.reinstall(extras, this.#tell);
    await this.#backend.stop();
    this.#show(await this.#reader(["doctor"]));
  }

  async #settings(): Promise<Record<string, Setting>> {
    return (await this.#json(["config", "--all"])).settings;
  }

  async #providers(): Promise<Provider[]> {
    const { providers, checks } = await this.#json(["doctor"]);
    if (!providers.length) throw new Error(checks.find(({ state }: any) => state === "fault").detail);
    return providers;
  }

  async #json(options: string[]): Promise<any> {
    return JSON.parse((await this.#run([...options, "--format", "json"])).stdout);
  }

  async #reader(options: string[], input?: string): Promise<string> {
    const { stdout, stderr } = await this.#run(options, input);
    return (stdout + stderr).trim();
  }

  /** Having output counts as success, since `doctor` also fails when it finds a fault. */
  async #run(options: string[], input?: string) {
    const command = await this.#environment.command(this.#tell);
    const finished = await run([...command, ...options], { cwd: this.#context.cwd, input });
    if (!finished.ok && !finished.stdout) throw new Error(lastLines(finished.stderr));
    return finished;
  }

  async #choose<T>(title: string, choices: Map<string, T>): Promise<T | undefined> {
    return choices.get((await this.#context.ui.select(title, [...choices.keys()])) ?? "");
  }

  #show(text: string): void {
    this.#context.ui.notify(printable(text), "info");
  }
}

function labelled(settings: Record<string, Setting>, wanted: (key: string) => boolean): Map<string, string> {
  const entries = Object.entries(settings).filter(([key]) => wanted(key));
  return new Map(entries.map(([key, { value }]) => [printable(`${key} = ${String(value ?? "") || "(not set)"}`), key]));
}

function describe({ name, roles, enabled_for, missing }: Provider): string {
  const state = enabled_for.length ? `on for ${enabled_for.join(", ")}${missing ? ", but not ready" : ""}` : "off";
  return `${name} (can ${roles.join(", ")}): ${state}`;
}
