/** The overview's table: a row for each skill, and a column for each assistant. */
import type { Skill } from "../api";
import { count, printable } from "../text";
import { type Html, html } from "../views/html";
import { ACTIONS, type Assistant, STATES, type Standing, type Status } from "./standing";

const MOST_ROWS = 500;

/** What the user has chosen to see. */
export interface Choice {
  filter: string;
  /** The skills of one concern. */
  names?: string[];
  column: string;
  isReversed: boolean;
  /** The location of the skill that the overview was opened for. */
  current?: string;
}

interface Row {
  skill: Skill;
  /** Absent for a skill that is only published or kept here, and installed nowhere. */
  standing?: Standing;
}

interface Column {
  id: string;
  title: string;
  hint: string;
  cell(row: Row): Html;
  /** What it sorts by, the least first. */
  value(row: Row): string | number;
  /** What the filter finds in it. */
  words?(row: Row): string;
  isAmount?: boolean;
}

export function grid(status: Status, skills: Skill[], choice: Choice): Html {
  const standings = new Map(status.skills.map((each) => [each.location, each]));
  const rows = skills.map((skill) => ({ skill, standing: standings.get(skill.location) }));
  const columns = [
    NAME,
    ...status.assistants.map(assistantColumn),
    CATALOG,
    BODY,
    ...(status.assistants.some(({ logs }) => logs) ? [USES] : []),
  ];
  const { value } = columns.find(({ id }) => id === choice.column) ?? NAME;
  const sign = choice.isReversed ? -1 : 1;
  const matching = rows
    .filter((row) => matches(row, columns, choice))
    .sort((a, b) => sign * compare(value(a), value(b)) || a.skill.name.localeCompare(b.skill.name));
  // The skill that was asked for is shown, however many come before it.
  const shown = matching.filter(
    ({ skill }, index) => index < MOST_ROWS || skill.location === choice.current,
  );
  const lines = shown.map((row) => {
    const cells = columns.map(
      ({ cell, isAmount }) => html`<td class="${isAmount ? "number" : ""}">${cell(row)}</td>`,
    );
    return html`<tr class="${row.skill.location === choice.current ? "current" : ""}">${cells}</tr>`;
  });
  const all = count(rows.length, "skill");
  const tally = shown.length < rows.length ? `${shown.length} of ${all}` : all;
  const isNarrowed = Boolean(choice.names || choice.filter);
  return html`<p class="dim" role="status">${tally}. Amounts are estimated tokens.
      ${isNarrowed ? button("all", { kind: "showAll" }, "Show all", "link") : ""}</p>
    <div class="scrolls"><table>
      <thead><tr>${columns.map((column) => heading(column, choice))}</tr></thead>
      <tbody>${lines}</tbody>
    </table></div>`;
}

/** A click posts the message. By its `id`, it keeps the focus when the page is drawn again. */
export function button(id: string, message: object, label: string, style = "", hint = ""): Html {
  return html`<button id="${id}" class="${style}" title="${hint}" data-message="${JSON.stringify(message)}">${label}</button>`;
}

function heading({ id, title, hint, isAmount }: Column, choice: Choice): Html {
  const direction = choice.isReversed ? "descending" : "ascending";
  const isSorted = id === choice.column;
  const message = {
    kind: "sort",
    column: id,
    isReversed: isSorted ? !choice.isReversed : isAmount,
  };
  return html`<th scope="col" class="${isAmount ? "number" : ""}" aria-sort="${isSorted ? direction : "none"}">${button(`sort ${id}`, message, title, "link", hint)}</th>`;
}

function matches(row: Row, columns: Column[], { filter, names }: Choice): boolean {
  const text = folded(columns.map(({ words }) => words?.(row) ?? "").join(" "));
  const words = folded(filter).split(/\s+/);
  return (names?.includes(row.skill.name) ?? true) && words.every((word) => text.includes(word));
}

function folded(text: string): string {
  return text.normalize().toLowerCase();
}

function compare(a: string | number, b: string | number): number {
  return typeof a === "number" ? a - Number(b) : a.localeCompare(String(b));
}

function amount(tokens: number): string {
  return tokens > 0 ? tokens.toLocaleString("en") : "";
}

function whence({ skill, standing }: Row): string {
  const differs = standing?.copies.some((copy) => copy.differs.length > 0);
  // Only its root, such as `.claude/skills`, tells a copy from the others.
  const root = standing?.copies.length && skill.location.split(/[\\/]/).slice(-4, -2).join("/");
  const notes = [skill.scope, root, standing?.origin ?? skill.plugin, differs && "copies differ"];
  return printable(notes.filter(Boolean).join(" · "));
}

const NAME: Column = {
  id: "name",
  title: "Skill",
  hint: "Sort by name",
  cell(row) {
    const { name, location } = row.skill;
    const open = button(location, { kind: "open", location }, printable(name), "link", location);
    return html`${open} <span class="dim whence">${whence(row)}</span>`;
  },
  value: ({ skill }) => skill.name,
  words: (row) => `${row.skill.name} ${whence(row)}`,
};

function assistantColumn(assistant: Assistant): Column {
  const { id, title } = assistant;
  const words = ({ standing }: Row) => STATES[standing?.states[id] ?? "not-found"];
  return {
    id,
    title,
    hint: `What ${title} puts in every prompt. Sorts the worst state first, then the costliest`,
    cell(row) {
      const { standing } = row;
      if (!standing) return html`<span class="dim">Not installed</span>`;
      const reason = standing.reasons[id] ?? "";
      const state = stateCell(
        words(row),
        styleOf(standing, id),
        reason,
        standing.tokensIn[id] ?? 0,
      );
      return html`<div class="cell">${state}${actionButton(standing, assistant)}</div>`;
    },
    value({ standing }) {
      const rank = Object.keys(STATES).indexOf(standing?.states[id] ?? "not-found");
      // The fraction puts the costliest first among those of one state.
      return rank + 1 / (2 + (standing?.tokensIn[id] ?? 0));
    },
    words: (row) => (row.standing ? words(row) : "Not installed"),
  };
}

function stateCell(words: string, style: string, reason: string, tokens: number): Html {
  return html`<span class="state ${style}" title="${reason}">${words}</span>
    <span class="dim">${amount(tokens)}</span>`;
}

function styleOf({ cutIn, actions, states }: Standing, id: string): string {
  if (cutIn.includes(id)) return "cut";
  // A copy that is not found is no loss while another is, and so gets neither link nor colour.
  return actions[id] === "link" ? "lacking" : (states[id] ?? "");
}

function actionButton({ name, location, actions }: Standing, { id, title }: Assistant): Html {
  const operation = actions[id];
  if (!operation) return html``;
  const step = { operation, names: [location], targets: [id] };
  const label = ACTIONS[operation];
  const style = operation === "disable" ? "small shy" : "small";
  const hint = `${label} ${printable(name)} for ${title}`;
  return button(`${id} ${location}`, { kind: "step", step }, label, style, hint);
}

function inCatalog({ skill: { status, cut, modelInvocable } }: Row): string {
  if (status === "library") return "Once listed";
  if (status !== "active") return status.replace(/^./, (letter) => letter.toUpperCase());
  return STATES[cut ?? (modelInvocable ? "full" : "hidden")];
}

function catalogTokens({ skill: { status, tokens } }: Row): number {
  return status === "library" ? tokens.catalog : tokens.listed;
}

const CATALOG: Column = {
  id: "catalog",
  title: "Catalog",
  hint: "What skills-ls itself serves to the assistants in your editor. Sorts the costliest first",
  cell(row) {
    const { status, cut, reason, tokens } = row.skill;
    const usual = status === "active" && tokens.listed > 0 ? "full" : "";
    const state = stateCell(inCatalog(row), cut ? "cut" : usual, reason ?? "", catalogTokens(row));
    return html`<div class="cell">${state}</div>`;
  },
  value: (row) => -catalogTokens(row),
  words: inCatalog,
};

const BODY: Column = {
  id: "body",
  title: "Body",
  hint: "What it takes when it is activated",
  cell: ({ skill }) => html`${amount(skill.tokens.body)}`,
  value: ({ skill }) => skill.tokens.body,
  isAmount: true,
};

function timesUsed({ standing }: Row): number {
  return Object.values(standing?.uses ?? {}).reduce(
    (sum, { model, user }) => sum + model + user,
    0,
  );
}

const USES: Column = {
  id: "uses",
  title: "Uses",
  hint: "How often the model or you used it, by the assistants' logs",
  cell(row) {
    if (!row.standing) return html``;
    const uses = Object.entries(row.standing.uses ?? {});
    const each = uses.map(
      ([id, { model, user }]) => `${id}: ${model} by the model, ${user} by you`,
    );
    const last = uses.flatMap(([, { last }]) => last?.slice(0, 10) ?? []).sort();
    return html`<span title="${each.join("\n")}"><span class="dim">${last.at(-1) ?? ""}</span> ${String(timesUsed(row))}</span>`;
  },
  value: timesUsed,
  isAmount: true,
};
