/**
 * Finds the `reader` program, or sets up a Python environment for it.
 *
 * Environments live outside the package, which `pi update` sweeps clean. Each is built in a folder of its own and
 * counts only once its marker is written, so an interrupted or concurrent first run needs no lock and no repair.
 */

import { createHash } from "node:crypto";
import { mkdir, mkdtemp, readdir, readFile, realpath, rm, stat, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Command, lastLines, run } from "./programs.ts";

type Tell = (news: string) => void;

export const EXTRAS = ["browser", "semantic", "vertex", "redis"];

const PACKAGE = join(fileURLToPath(import.meta.url), "..", "..", "..");
const WINDOWS = process.platform === "win32";
const MARKER = "ready";
const DAY_MS = 86_400_000;
const PYTHONS: Command[] = [
  ...(WINDOWS ? [["py", "-3"] as Command] : []),
  ...["3", "", "3.13", "3.12", "3.11", "3.14", "3.15"].map((version): Command => [`python${version}`]),
];
/** Proves the installation, and compiles just the modules that every call needs, in far less time than all take. */
const FIRST_USE = `import reader._cli.mcp, reader._mcp.pi_extension, \
reader._pipeline.acquisition, reader._net.transport, extractors._html`;
const NO_PYTHON = `The reader needs Python 3.11 or later with its venv module, or else uv. Install one, then try again:
  Debian, Ubuntu: sudo apt install python3 python3-venv
  Fedora: sudo dnf install python3
  macOS: brew install uv
  Windows: winget install astral-sh.uv
  Where the system's Python is older: uv, which fetches its own (https://docs.astral.sh/uv/)
Or set READER_COMMAND to a \`reader\` program that is already installed.`;

export class Environment {
  readonly #home: string;
  readonly #listeners = new Set<Tell>();
  #building?: { done: Promise<string>; abort: AbortController };

  constructor(home: string) {
    this.#home = home;
  }

  /** How to run `reader`, if that takes no installation. */
  async installed(): Promise<Command | undefined> {
    const chosen = process.env.READER_COMMAND?.trim();
    if (chosen) return [chosen];
    const [found] = await this.#usable(await this.#extras());
    return found ? use(found) : undefined;
  }

  /** The same, after an installation if need be, whose progress goes to `tell`. */
  async command(tell: Tell): Promise<Command> {
    const command = (await this.installed()) ?? (await use(await this.#buildOnce(await this.#extras(), tell)));
    await this.#sweep();
    return command;
  }

  /** Build afresh, with `added` beside the extras chosen before. If that fails, what there was still works. */
  async reinstall(added: string[], tell: Tell): Promise<void> {
    await this.#building?.done.catch(() => {});
    const extras = [...new Set([...(await this.#extras()), ...added])].sort();
    const outdated = await this.#usable(extras);
    await this.#buildOnce(extras, tell);
    await writeFile(join(this.#home, "extras"), extras.join("\n"));
    // Another Pi may be running on them, so they are only disowned here, and swept later.
    await Promise.all(outdated.map((folder) => rm(join(folder, MARKER), { force: true })));
  }

  async cancel(): Promise<void> {
    this.#building?.abort.abort();
    await this.#building?.done.catch(() => {});
  }

  async #extras(): Promise<string[]> {
    const saved = await readFile(join(this.#home, "extras"), "utf8").catch(() => "");
    return EXTRAS.filter((extra) => saved.split(/\s+/).includes(extra)).sort();
  }

  async #usable(extras: string[]): Promise<string[]> {
    const prefix = await prefixFor(extras);
    const names = (await readdir(this.#home).catch(() => [])).filter((name) => name.startsWith(prefix));
    const folders = names.sort().map((name) => join(this.#home, name));
    const verdicts = await Promise.all(folders.map(isReady));
    return folders.filter((_, index) => verdicts[index]);
  }

  async #buildOnce(extras: string[], tell: Tell): Promise<string> {
    this.#listeners.add(tell);
    if (!this.#building) {
      const abort = new AbortController();
      const done = this.#build(extras, abort.signal).finally(() => (this.#building = undefined));
      this.#building = { done, abort };
    }
    return this.#building.done.finally(() => this.#listeners.delete(tell));
  }

  async #build(extras: string[], signal: AbortSignal): Promise<string> {
    const tell = (step: string) => this.#listeners.forEach((each) => each(`Setting up the reader, once: ${step}`));
    await mkdir(this.#home, { recursive: true });
    // Editable, so that an update needs a new environment only when its version or its requirements change.
    const project = ["--editable", PACKAGE + (extras.length ? `[${extras.join(",")}]` : "")];
    const failures = [];
    for await (const recipe of this.#recipes(project, signal)) {
      const folder = await mkdtemp(join(this.#home, await prefixFor(extras)));
      try {
        tell("creating a Python environment");
        for (const command of [...recipe(folder), [pythonIn(folder), "-I", "-c", FIRST_USE] as Command]) {
          // Not in the user's project, whose uv.toml or .python-version could choose what gets installed.
          const { ok, stdout, stderr } = await run(command, { cwd: this.#home, signal, onLine: tell });
          if (!ok) throw new Error(`\`${command.join(" ")}\` failed:\n${lastLines(stderr || stdout)}`);
        }
        await writeFile(join(folder, MARKER), await realpath(pythonIn(folder)));
        return folder;
      } catch (error) {
        failures.push((error as Error).message);
        await discard(folder);
      }
    }
    if (!failures.length) throw new Error(NO_PYTHON);
    const advice = "It needs Python 3.11 or later and a reachable package index. The next call tries again.";
    throw new Error(["The reader could not be set up.", ...failures, advice].join("\n"));
  }

  /** With uv, which is much quicker; then with pip, whose settings may name an index that uv does not know of. */
  async *#recipes(project: string[], signal: AbortSignal): AsyncGenerator<(folder: string) => Command[]> {
    const works = async (command: Command) => (await run(command, { cwd: this.#home, signal })).ok;
    if (await works(["uv", "--version"])) {
      yield (folder) => [
        ["uv", "venv", "--no-project", "--python", ">=3.11", folder],
        ["uv", "pip", "install", "--python", pythonIn(folder), ...project],
      ];
    }
    for (const python of PYTHONS) {
      if (await works([...python, "-I", "-c", "import ensurepip, sys; sys.exit(sys.version_info < (3, 11))"])) {
        const pip = ["-I", "-m", "pip", "install", "--no-input", "--no-compile", "--disable-pip-version-check"];
        yield (folder) => [
          [...python, "-I", "-m", "venv", folder],
          [pythonIn(folder), ...pip, ...project],
        ];
        return;
      }
    }
  }

  /** Removes environments left unfinished for a day, or unused for two weeks. */
  async #sweep(): Promise<void> {
    for (const name of (await readdir(this.#home).catch(() => [])).filter((name) => name.startsWith("env-"))) {
      const folder = join(this.#home, name);
      const used = await stat(join(folder, MARKER)).catch(() => undefined);
      const touched = used ?? (await stat(folder).catch(() => undefined));
      if (touched && Date.now() - touched.mtimeMs > (used ? 14 : 1) * DAY_MS) await discard(folder);
    }
  }
}

async function use(folder: string): Promise<Command> {
  await utimes(join(folder, MARKER), new Date(), new Date()).catch(() => {});
  // -I keeps the working folder, which may be a stranger's project, off the import path.
  return [pythonIn(folder), "-I", "-m", "reader"];
}

function pythonIn(folder: string): string {
  return WINDOWS ? join(folder, "Scripts", "python.exe") : join(folder, "bin", "python");
}

async function prefixFor(extras: string[]): Promise<string> {
  const hash = createHash("sha256").update(JSON.stringify([PACKAGE, extras]));
  for (const file of ["pyproject.toml", "reader/_version.py"]) hash.update(await readFile(join(PACKAGE, file)));
  return `env-${hash.digest("hex").slice(0, 12)}-`;
}

/** The marker names the interpreter, since an environment dies with the Python that it was made from. */
function isReady(folder: string): Promise<boolean> {
  return Promise.all([readFile(join(folder, MARKER), "utf8"), realpath(pythonIn(folder))]).then(
    ([then, now]) => then === now,
    () => false,
  );
}

async function discard(folder: string): Promise<void> {
  for (const path of [join(folder, MARKER), folder]) await rm(path, { recursive: true, force: true }).catch(() => {});
}
