/** The compatibility report. It reads an open skill as the editor holds it. */
import * as vscode from "vscode";
import type { Prediction, Skill, SkillsApi } from "../api";
import { ACTIONS, type Step } from "../overview/standing";
import { type Html, html, prose } from "./html";
import { whereIs } from "./moved";
import { type Column, linkTo, type Report, stepLink, table } from "./panel";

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
  /** What would get the skill to them. */
  step?: Step;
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
  {
    title: "Why",
    cell: ({ why, step }) => html`${why}${step ? stepLink(step, ACTIONS[step.operation]) : ""}`,
    value: ({ why }) => html`${why}`.markup,
  },
];

export function compatibilityReport(
  api: SkillsApi,
  shown: Pick<Skill, "name" | "location">,
): Report {
  return async (order) => {
    const location = await whereIs(api, shown);
    const [skill] = (await api.compat({ location, unsaved: true })).skills;
    if (!skill) throw new Error(`There is no skill at ${location}.`);
    const section = (title: string, areTargets: boolean) => {
      const rows = agreements(
        Object.entries(skill.assistants).filter(([, { target }]) => target === areTargets),
        location,
      );
      return rows.length ? html`<h2>${title}</h2>${table(COMPATIBILITY, rows, order)}` : "";
    };
    return html`<h1>Will ${skill.name} load?</h1>
      <p>${linkTo(location, vscode.workspace.asRelativePath(location))}</p>
      ${section("Its targets", true)}${section("Other assistants", false)}
      <p class="dim">* From its documents, not measured. Point at a name to see the release.</p>`;
  };
}

function agreements(predictions: [string, Prediction][], location: string): Agreement[] {
  const groups = new Map<string, Agreement>();
  for (const [id, prediction] of predictions) {
    const { outcome, placeAction } = prediction;
    const why = explanation(prediction);
    const key = html`${outcome}${why}`.markup;
    const targets = [...(groups.get(key)?.step?.targets ?? []), id];
    groups.set(key, {
      outcome,
      why,
      assistants: [...(groups.get(key)?.assistants ?? []), prediction],
      step: placeAction ? { operation: placeAction, names: [location], targets } : undefined,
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
