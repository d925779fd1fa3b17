/** What the views say of a workspace whose skills are held back until it is trusted. */
import type { Skill } from "../api";
import { count } from "../text";

export const MANAGE_TRUST = "workbench.trust.manage";

export function isUntrusted({ status }: Skill): boolean {
  return status === "untrusted";
}

export function trustNote(skills: Skill[]): string | undefined {
  const amount = skills.filter(isUntrusted).length;
  if (amount === 0) return undefined;
  return `The catalog leaves out ${count(amount, "skill")} until you trust this workspace.`;
}
