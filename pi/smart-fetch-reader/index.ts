/** Gives Pi the reader's tools. All reading is done by `reader mcp`. */

import { join } from "node:path";
import { type ExtensionAPI, getAgentDir, type ToolDefinition } from "@earendil-works/pi-coding-agent";
import { Backend } from "./backend.ts";
import { readerCommand } from "./command.ts";
import { Environment } from "./environment.ts";
import { type Details, renderers, summarize } from "./render.ts";
import declared from "./tools.json" with { type: "json" };

type Declared = (typeof declared.tools)[number];

const PREFIX = "reader_";

export default function (pi: ExtensionAPI) {
  const environment = new Environment(join(getAgentDir(), "smart-fetch-reader"));
  const backend = new Backend(environment);
  let registered = false;
  let names: string[] = [];
  const prepare = (cwd: string) => {
    if (pi.getActiveTools().some((name) => names.includes(name))) void backend.prepare(cwd);
  };

  // Pi refuses to start when two packages load a tool of the same name. This event follows every package's
  // `session_start`, so it also sees the tools of those that wait for the same reason.
  pi.on("resources_discover", (_, context) => {
    if (registered) return;
    registered = true;
    const taken = new Set(pi.getAllTools().map((tool) => tool.name));
    const named = (text: string) =>
      text.replace(/\bweb_(fetch|search|research|map)\b/g, (name) => (taken.has(name) ? PREFIX + name : name));
    for (const tool of declared.tools) pi.registerTool(define(tool, named, backend));
    names = declared.tools.map((tool) => named(tool.name));
    prepare(context.cwd);
  });
  pi.on("agent_start", (_, context) => prepare(context.cwd));
  // `/reload` redraws the transcript before that event.
  pi.registerToolRenderer((name, next) => {
    const ours = registered ? undefined : declared.tools.find((tool) => [tool.name, PREFIX + tool.name].includes(name));
    return next() ?? (ours && renderers(name, ours.subject));
  });
  pi.on("session_shutdown", async () => {
    await Promise.all([backend.stop(), environment.cancel()]);
  });
  pi.registerCommand("reader", readerCommand(environment, backend));
}

function define(tool: Declared, named: (text: string) => string, backend: Backend): ToolDefinition<any, Details> {
  return {
    name: named(tool.name),
    label: tool.title,
    description: named(tool.description),
    promptSnippet: tool.title,
    parameters: tool.inputSchema,
    outputSchema: tool.outputSchema,
    annotations: tool.annotations,
    prepareArguments: (given) => withSubject(tool, given),
    ...renderers(named(tool.name), tool.subject),

    async execute(_id, given, signal, onUpdate, context) {
      let steps: string[] = [];
      const onProgress = (news: string, total?: number) => {
        // A batch reports each of its URLs once. Any other news replaces what came before.
        steps = total && total > 1 ? [...steps, news] : [];
        const text = steps.length ? [`${steps.length} of ${total}`, ...steps].join("\n") : news;
        onUpdate?.({ content: [{ type: "text", text }], details: {} });
      };
      const request = { name: tool.name, arguments: given, _meta: { [declared.wantsData]: true } };
      const { content, structuredContent, isError } = await backend.call(request, context.cwd, onProgress, signal);
      const usage = structuredContent.cost_usd ? spent(structuredContent.cost_usd) : undefined;
      return { content, structuredContent, isError, details: summarize(structuredContent), usage };
    },
  };
}

/** Pi insists on the required argument before the server can translate another spelling of it. */
function withSubject({ subject, spellings }: Declared, given: any): unknown {
  const spelt = given?.[subject] ? undefined : spellings.find((spelling) => given?.[spelling]);
  if (!spelt) return given;
  const { [spelt]: value, ...others } = given;
  return { ...others, [subject]: value };
}

/** No tokens: they were another model's, and never entered this context. */
function spent(total: number) {
  const none = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  return { ...none, totalTokens: 0, cost: { ...none, total } };
}
