/** How calls and results look in the transcript. */

import type { Theme, ToolDefinition } from "@earendil-works/pi-coding-agent";
import {
  type Component,
  getCapabilities,
  hyperlink,
  Text,
  truncateToWidth,
  visibleWidth,
} from "@earendil-works/pi-tui";
import { printable } from "./programs.ts";

/** Saved with the session beside the text, so it stays small. */
export interface Details {
  /** The first is the whole result; any others are its pages or sources. */
  rows?: Row[];
  error?: string;
}

interface Row {
  title: string;
  url?: string;
  facts: string[];
  failed?: boolean;
}

type Data = Record<string, any>;

const FOLDED_SOURCES = 5;
const MAPPED_ROWS = 20;
const PROGRESS_LINES = 21;

export function summarize(data: Data): Details {
  if (data.error) return { error: data.error.message };
  if ("total_chars" in data) return { rows: [pageRow(data)] };
  if ("read" in data) {
    const title = `Read ${data.read} of ${data.results.length}`;
    return { rows: [{ title, facts: [], failed: !data.read }, ...data.results.map(pageRow)] };
  }
  if ("pages" in data) {
    const title = `${data.pages.length} of ${count(data.total)} pages`;
    const pages = data.pages.slice(0, MAPPED_ROWS).map(({ title, url }: Data) => ({ title, url, facts: [] }));
    return { rows: [{ title, url: data.site, facts: [host(data.site)] }, ...pages] };
  }
  const sources: Data[] = data.results ?? data.sources;
  const title = `${sources.length} ${data.results ? "result" : "source"}${sources.length === 1 ? "" : "s"}`;
  const cost = data.cost_usd && `$${data.cost_usd.toFixed(4)}`;
  const facts = [data.provider, data.model, data.tier, cost, data.cached && "cached"].filter(Boolean);
  return { rows: [{ title, facts }, ...sources.map(({ title, url }) => ({ title, url, facts: [host(url)] }))] };
}

export function renderers(name: string, subject: string) {
  return {
    renderCall(given, theme) {
      const { [subject]: value, ...options } = (given ?? {}) as Data;
      const about = Array.isArray(value) && value.length > 1 ? `${value.length} pages` : String(value ?? "");
      const rest = Object.entries(options).map(([option, chosen]) => `${option}=${JSON.stringify(chosen)}`);
      const parts = [theme.fg("accent", oneLine(about)), theme.fg("dim", oneLine(rest.join(" ")))];
      return lines((width) => [truncateToWidth([theme.fg("toolTitle", theme.bold(name)), ...parts].join(" "), width)]);
    },

    renderResult({ content, details }, { expanded, isPartial }, theme, { durationMs, isError, keyHint }) {
      const text = printable(content.map((part) => (part.type === "text" ? part.text : "")).join("\n"));
      const block = (color: "muted" | "error" | "toolOutput", text: string) => new Text(theme.fg(color, text), 0, 0);
      if (isPartial) return lines((width) => block("muted", text).render(width).slice(-PROGRESS_LINES));
      if (typeof details?.error === "string") return block("error", `✗ ${printable(details.error)}`);
      const [whole, ...sources] = details?.rows ?? [];
      if (!whole) return block(isError ? "error" : "toolOutput", text);
      const time = durationMs === undefined ? [] : [elapsed(durationMs)];
      // Failures are never folded away.
      const shown = sources.filter((row, index) => expanded || index < FOLDED_SOURCES || row.failed);
      const more = sources.length - shown.length;
      const hint = more ? [theme.fg("dim", `    ${more} more, `) + keyHint("app.tools.expand", "to expand")] : [];
      return lines((width) => [
        draw({ ...whole, facts: [...whole.facts, ...time] }, "", theme, width),
        ...shown.map((row) => draw(row, "  ", theme, width)),
        ...hint.map((line) => truncateToWidth(line, width)),
        ...(expanded ? ["", ...block("toolOutput", text).render(width)] : []),
      ]);
    },
  } satisfies Pick<ToolDefinition<any, Details>, "renderCall" | "renderResult">;
}

function pageRow(page: Data): Row {
  const url = page.final_url ?? page.url ?? "";
  if (page.error) return { title: oneLine(url), url, facts: [page.error.kind], failed: true };
  const shown = [...page.content].length;
  const size = `${shown < page.total_chars ? `${count(shown)} of ` : ""}${count(page.total_chars)} chars`;
  const age = page.cached ? [`cached ${elapsed(page.age * 1000, "0 s")} ago`] : [];
  return { title: oneLine(page.title || url), url, facts: [host(url), size, ...age] };
}

/** One line, in which the title gives way to the facts. */
function draw({ title, url, facts, failed }: Row, indent: string, theme: Theme, width: number): string {
  const mark = failed ? theme.fg("error", "✗ ") : indent ? "  " : theme.fg("success", "✓ ");
  const tail = facts.map((fact) => ` · ${oneLine(fact)}`).join("");
  const room = Math.max(width - indent.length - 2 - visibleWidth(tail), 20);
  const name = theme.fg(failed ? "error" : "toolOutput", printable(truncateToWidth(oneLine(title), room, "…")));
  const target = URL.parse(url ?? "");
  const linked = target && /^https?:$/.test(target.protocol) && getCapabilities().hyperlinks;
  return truncateToWidth(indent + mark + (linked ? hyperlink(name, target.href) : name) + theme.fg("dim", tail), width);
}

/** Pi draws every frame from the whole transcript, so the lines are kept for as long as the width holds. */
function lines(compose: (width: number) => string[]): Component {
  let kept: { width: number; lines: string[] } | undefined;
  return {
    render: (width) => (kept?.width === width ? kept : (kept = { width, lines: compose(width) })).lines,
    invalidate: () => (kept = undefined),
  };
}

function oneLine(text: string): string {
  return printable(text.slice(0, 400)).replace(/\s+/g, " ").trim();
}

function host(url: string): string {
  return URL.parse(url)?.host ?? "";
}

function count(number: number): string {
  return number.toLocaleString("en", { notation: "compact" });
}

function elapsed(ms: number, instant = `${Math.round(ms)} ms`): string {
  const units = { days: 86_400_000, h: 3_600_000, min: 60_000 };
  const [unit, length] = Object.entries(units).find(([, length]) => ms >= 2 * length) ?? [];
  if (length) return `${Math.floor(ms / length)} ${unit}`;
  return ms < 1000 ? instant : `${Number((ms / 1000).toFixed(1))} s`;
}
