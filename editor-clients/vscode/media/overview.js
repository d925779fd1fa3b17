// Shows the markup that the extension sends, and posts back what the user does.
const extension = acquireVsCodeApi();
const filter = document.getElementById("filter");
const drawn = {};

function draw(parts) {
  const focused = document.activeElement?.id;
  const scrolled = document.querySelector(".scrolls")?.scrollLeft ?? 0;
  const isOpen = document.getElementById("more")?.open ?? false;
  for (const [id, markup] of Object.entries(parts)) {
    if (drawn[id] !== markup) document.getElementById(id).innerHTML = markup;
    drawn[id] = markup;
  }
  document.getElementById("more")?.toggleAttribute("open", isOpen);
  document.querySelector(".scrolls")?.scrollTo({ left: scrolled });
  if (focused && document.hasFocus()) {
    (document.getElementById(focused) ?? filter).focus({ preventScroll: true });
  }
}

/** The nearest button in that direction, in the same row or column. */
function neighbour(cell, key) {
  const row = [...cell.parentElement.cells];
  const column = [...cell.closest("table").rows].map(({ cells }) => cells[cell.cellIndex]);
  const line = {
    ArrowRight: row,
    ArrowLeft: row.toReversed(),
    ArrowDown: column,
    ArrowUp: column.toReversed(),
  }[key];
  const ahead = line?.slice(line.indexOf(cell) + 1) ?? [];
  return ahead.map((each) => each.querySelector("button")).find(Boolean);
}

window.addEventListener("message", ({ data }) => {
  if (data.parts) draw(data.parts);
  if (data.filter !== undefined) filter.value = data.filter;
  if (data.reveals) document.querySelector(data.reveals)?.scrollIntoView({ block: "center" });
});

document.addEventListener("click", ({ target }) => {
  const message = target.closest("button")?.dataset.message;
  if (message) extension.postMessage(JSON.parse(message));
});

document.addEventListener("keydown", (event) => {
  const cell = event.target.closest("td, th");
  const next = cell && neighbour(cell, event.key);
  if (!next) return;
  event.preventDefault();
  next.focus();
});

filter.addEventListener("input", () => {
  extension.postMessage({ kind: "filter", filter: filter.value });
});

extension.postMessage({ kind: "ready" });
