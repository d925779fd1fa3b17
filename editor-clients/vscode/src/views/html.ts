/** Markup in which a skill's text stays text. */

export interface Html {
  markup: string;
}

/** Escapes every string that is put in. */
export function html(template: TemplateStringsArray, ...values: (string | Html | Html[])[]): Html {
  return { markup: String.raw({ raw: template }, ...values.map(markupOf)) };
}

function markupOf(value: string | Html | Html[]): string {
  if (typeof value === "string") {
    return value.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
  }
  return Array.isArray(value) ? value.map(markupOf).join("") : value.markup;
}

/** One of the server's sentences, whose only markup is `code`. */
export function prose(text: string): Html[] {
  return text
    .replace(/^\p{Ll}/u, (letter) => letter.toUpperCase())
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 ? html`<code>${part}</code>` : html`${part}`));
}
