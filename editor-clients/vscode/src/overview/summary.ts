/** The top of the overview: each listing against its budget, and what needs attention. */
import type { Catalog, Skill } from "../api";
import { count, printable } from "../text";
import { type Html, html, prose } from "../views/html";
import { trustNote } from "../views/trust";
import { button } from "./grid";
import { ACTIONS, type Assistant, type Concern, type Status } from "./standing";

const FIRST_CONCERNS = 5;

export function summary(status: Status, catalog: Catalog, skills: Skill[]): Html {
  const own: Assistant = {
    id: "catalog",
    title: "Catalog",
    listed: catalog.skills.length,
    cut: catalog.shortened.length + catalog.omitted.length,
    tokens: skills.reduce((sum, { tokens }) => sum + tokens.listed, 0),
    budget: catalog.budget || null,
    size: catalog.size,
    unit: "character",
  };
  const untrusted = trustNote(skills);
  const trust = button("trust", { kind: "trust" }, "Manage Trust", "small");
  const items = [
    ...(untrusted ? [html`<li>${untrusted} ${trust}</li>`] : []),
    ...status.attention.map(concern),
    ...status.warnings.map((warning) => html`<li>${prose(printable(warning))}</li>`),
  ];
  const rest = items.slice(FIRST_CONCERNS);
  const more = html`<details id="more"><summary id="more concerns">${String(rest.length)} more</summary><ul>${rest}</ul></details>`;
  return html`<div class="budgets">${[...status.assistants, own].map(card)}</div>
    <h2>${items.length > 0 ? "Needs attention" : "Nothing needs attention"}</h2>
    <ul>${items.slice(0, FIRST_CONCERNS)}</ul>${rest.length > 0 ? more : ""}`;
}

function card(assistant: Assistant): Html {
  const { title, listed, cut, tokens, logs } = assistant;
  if (listed === null) {
    return html`<section><b>${title}</b><div class="dim">Its listing was not measured.</div></section>`;
  }
  const { share, bar } = budgetOf(assistant);
  const cuts = cut ? html`, <span class="cut">${String(cut)} cut</span>` : "";
  return html`<section>
    <div class="spread"><b>${title}</b> <span class="dim">${share}</span></div>
    ${bar}
    <div>${listed.toLocaleString("en")} listed${cuts}</div>
    <div class="dim">${count(tokens ?? 0, "token")} a prompt</div>
    <div class="dim">${coverage(logs)}</div>
  </section>`;
}

function budgetOf({ title, cut, budget, size, unit }: Assistant): { share: string; bar: Html } {
  if (!budget) return { share: "no limit", bar: html`<div class="no-bar"></div>` };
  const used = size ?? 0;
  const percent = String(Math.ceil((100 * used) / budget));
  const exact = `${used.toLocaleString("en")} of ${count(budget, unit ?? "")}`;
  const bar = html`<progress class="${cut ? "cut" : ""}" max="100" value="${percent}"
    title="${exact}" aria-label="The budget of ${title}"></progress>`;
  return { share: `${percent}%`, bar };
}

function coverage(logs: Assistant["logs"]): string {
  if (!logs) return logs === null ? "No log, so use is unknown" : "";
  const unread = [
    logs.skippedLogs > 0 && count(logs.skippedLogs, "log"),
    logs.skippedRecords > 0 && count(logs.skippedRecords, "record"),
  ].filter(Boolean);
  const since = `Uses since ${logs.since.slice(0, 10)}`;
  return unread.length > 0 ? `${since}; ${unread.join(" and ")} unread` : since;
}

function concern({ message, names, step }: Concern, index: number): Html {
  const show = button(`show ${index}`, { kind: "show", names }, "Show", "small");
  const mend = step
    ? button(
        `mend ${index}`,
        { kind: "step", step },
        `${ACTIONS[step.operation]} ${count(step.names.length, "skill")}`,
        "small",
        step.names.map(printable).join(", "),
      )
    : "";
  return html`<li>${prose(printable(message))} ${names.length > 0 ? show : ""} ${mend}</li>`;
}
