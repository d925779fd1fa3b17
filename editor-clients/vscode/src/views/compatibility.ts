/** The compatibility report. It reads an open skill as the editor holds it. */
import * as vscode from "vscode";
import type { Prediction, Skill, SkillsApi } from "../api";
import { ACTIONS } from "../overview/standing";
import { type Html, html, prose } from "./html";
import { whereIs } from "./moved";
import { linkTo, type Report, stepLink } from "./panel";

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
  ids: string[];
  /** What would get the skill to them. */
  action: Prediction["placeAction"];
}

export function compatibilityReport(
  api: SkillsApi,
  shown: Pick<Skill, "name" | "location">,
): Report {
  return async () => {
    const location = await whereIs(api, shown);
    const [skill] = (await api.compat({ location, unsaved: true })).skills;
    if (!skill) throw new Error(`There is no skill at ${location}.`);
    const section = (title: string, areTargets: boolean) => {
      const rows = agreements(
        Object.entries(skill.assistants).filter(([, { target }]) => target === areTargets),
      );
      return rows.length ? html`<h2>${title}</h2>${table(rows, location)}` : "";
    };
    return html`<h1>Will ${skill.name} load?</h1>
      <p>${linkTo(location, vscode.workspace.asRelativePath(location))}</p>
      ${section("Its targets", true)}${section("Other assistants", false)}
      <p class="dim">* From its documents, not measured. Point at a name to see the release.</p>`;
  };
}

function table(rows: Agreement[], location: string): Html {
  const lines = rows.map(({ outcome, why, assistants, ids, action }) => {
    const remedy = action
      ? stepLink({ operation: action, names: [location], targets: ids }, ACTIONS[action])
      : "";
    return html`<tr>
      <td><span class="${outcome}">${OUTCOMES[outcome]}</span></td>
      <td>${assistants.map(nameWithEvidence)}</td>
      <td>${why}${remedy}</td>
    </tr>`;
  });
  return html`<table><tr><th>Verdict</th><th>Assistants</th><th>Why</th></tr>${lines}</table>`;
}

function agreements(predictions: [string, Prediction][]): Agreement[] {
  const groups = new Map<string, Agreement>();
  for (const [id, prediction] of predictions) {
    const { outcome, placeAction: action } = prediction;
    const why = explanation(prediction);
    const key = JSON.stringify([outcome, why, action]);
    const group = groups.get(key) ?? { outcome, why, action, assistants: [], ids: [] };
    group.assistants.push(prediction);
    group.ids.push(id);
    groups.set(key, group);
  }
  const rank = ({ outcome }: Agreement) => Object.keys(OUTCOMES).indexOf(outcome);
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
