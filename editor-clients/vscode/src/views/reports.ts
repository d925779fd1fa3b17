/** The compatibility and cost reports. They read open skills as the editor holds them. */
import * as vscode from "vscode";
import type { Prediction, Skill, SkillsApi } from "../api";
import { count } from "../text";
import { type Html, html, prose } from "./html";
import { type Column, linkTo, type Report, table } from "./panel";

/** Worst first. */
const OUTCOMES = {
  dropped: "Drops it",
  absent: "Will not load here",
  altered: "Alters it",
  unknown: "Unknown",
  loads: "Loads",
};
type Outcome = keyof typeof OUTCOMES;

/** Assistants that do the same for the same reasons. */
interface Agreement {
  outcome: Outcome;
  why: Html[];
  assistants: Prediction[];
}

const rank = ({ outcome }: Agreement) => Object.keys(OUTCOMES).indexOf(outcome);

const COMPATIBILITY: Column<Agreement>[] = [
  {
    title: "Verdict",
    cell: ({ outcome }) => html`<span class="${outcome}">${OUTCOMES[outcome]}</span>`,
    value: rank,
  },
  {
    title: "Assistants",
    cell: ({ assistants }) => html`${assistants.map(nameWithEvidence)}`,
    value: ({ assistants }) => assistants[0]?.title ?? "",
  },
  { title: "Why", cell: ({ why }) => html`${why}`, value: ({ why }) => html`${why}`.markup },
];

export function compatibilityReport(api: SkillsApi, location: string): Report {
  return async (order) => {
    const [skill] = (await api.compat({ location, unsaved: true })).skills;
    if (!skill) throw new Error(`There is no skill at ${location}.`);
    const section = (title: string, areTargets: boolean) => {
      const rows = agreements(
        Object.values(skill.assistants).filter(({ target }) => target === areTargets),
      );
      return rows.length ? html`<h2>${title}</h2>${table(COMPATIBILITY, rows, order)}` : "";
    };
    return html`<h1>Will ${skill.name} load?</h1>
      <p>${linkTo(location, vscode.workspace.asRelativePath(location))}</p>
      ${section("Its targets", true)}${section("Other assistants", false)}
      <p class="dim">* From its documents, not measured. Point at a name to see the release.</p>`;
  };
}

function agreements(predictions: Prediction[]): Agreement[] {
  const groups = new Map<string, Agreement>();
  for (const prediction of predictions) {
    const { outcome } = prediction;
    const why = explanation(prediction);
    const key = html`${outcome}${why}`.markup;
    groups.set(key, {
      outcome,
      why,
      assistants: [...(groups.get(key)?.assistants ?? []), prediction],
    });
  }
  return [...groups.values()].sort((a, b) => rank(a) - rank(b));
}

function explanation({ reasons, remedies, whyNotFound, placeRemedy }: Prediction): Html[] {
  const line = (reason: string, remedy?: string | null) =>
    html`<div>${prose(reason)}.</div><div class="dim">${prose(remedy ?? "")}</div>`;
  return [
    ...reasons.map((reason, index) => line(reason, remedies[index])),
    ...(whyNotFound ? [line(whyNotFound, placeRemedy)] : []),
  ];
}

function nameWithEvidence({ title, version, evidence }: Prediction, index: number): Html {
  const mark = evidence === "measured" ? "" : "*";
  return html`${index ? ", " : ""}<span title="${version ?? ""}, ${evidence}">${title}${mark}</span>`;
}

function tokens(title: string, value: (skill: Skill) => number): Column<Skill> {
  return {
    title,
    value,
    cell: (skill) => html`${value(skill).toLocaleString("en")}`,
    isAmount: true,
  };
}

const COST: Column<Skill>[] = [
  {
    title: "Skill",
    cell: ({ location, name }) => linkTo(location, name),
    value: ({ name }) => name,
  },
  tokens("In every prompt", (skill) => skill.tokens.listed),
  tokens("Uncut entry", (skill) => skill.tokens.catalog),
  tokens("When activated", (skill) => skill.tokens.body),
  {
    title: "Note",
    cell: (skill) => html`<span class="dim">${noteOn(skill)}</span>`,
    value: noteOn,
  },
];

export function costReport(api: SkillsApi, location?: string): Report {
  return async (order) => {
    const rows = (await api.list({ unsaved: true })).skills
      .filter(
        (skill) => ["active", "library"].includes(skill.status) || skill.location === location,
      )
      .toSorted((a, b) => b.tokens.catalog - a.tokens.catalog);
    const listed = rows.filter(({ tokens }) => tokens.listed > 0);
    const total = listed.reduce((sum, { tokens }) => sum + tokens.listed, 0);
    const amount = (cut: Skill["cut"]) => rows.filter((skill) => skill.cut === cut).length;
    const summary = [
      listed.length > 0
        ? `The catalog's entries for ${count(listed.length, "skill")} add ${count(total, "token")} to every prompt.`
        : "No skill is served from here. The uncut entry is what each would add to every prompt.",
      amount("shortened") > 0 && `Its budget shortens ${count(amount("shortened"), "skill")}.`,
      amount("omitted") > 0 && `Its budget leaves out ${count(amount("omitted"), "skill")}.`,
      "Token counts are estimates.",
    ];
    const usual = { column: listed.length > 0 ? 1 : 2, isReversed: true };
    return html`<h1>Token cost</h1>
      <p>${summary.filter(Boolean).join(" ")}</p>
      ${table(COST, rows, order ?? usual, (skill) => (skill.location === location ? "current" : ""))}`;
  };
}

function noteOn({ status, plugin, cut, modelInvocable }: Skill): string {
  if (status !== "active")
    return status === "library" && plugin ? `published in ${plugin}` : status;
  if (cut) return cut === "omitted" ? "left\u00a0out" : "shortened";
  return modelInvocable ? "" : "not for the model";
}
