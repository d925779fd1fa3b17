import { existsSync } from "node:fs";
import type { Skill, SkillsApi } from "../api";

/** Where the skill lies now, for a view that stays open while its folder is moved. */
export async function whereIs(
  api: SkillsApi,
  { name, location }: Pick<Skill, "name" | "location">,
): Promise<string> {
  if (existsSync(location)) return location;
  const namesakes = (await api.list()).skills.filter(
    (skill) => skill.name === name && existsSync(skill.location),
  );
  const moved = namesakes[0]?.location;
  if (!moved) throw new Error(`The skill ${name} was deleted or renamed.`);
  return moved;
}
