/** Markup in which a skill's text stays text. */

export interface Html {
  markup: string;
}

/** Escapes every string that is put in. */
export function html(template: TemplateStringsArray, ...values: (string | Html | Html[])[]): Html {
  const parts = values.map((value) =>
    typeof value === "string"
      ? value.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
      : [value]
          .flat()
          .map(({ markup }) => markup)
          .join(""),
  );
  return { markup: String.raw({ raw: template }, ...parts) };
}

/** One of the server's sentences, whose only markup is `code`. */
export function prose(text: string): Html[] {
  return text
    .replace(/^\p{Ll}/u, (letter) => letter.toUpperCase())
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 ? html`<code>${part}</code>` : html`${part}`));
}
