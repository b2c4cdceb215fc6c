// How one box looks.

import { fill, h } from "../dom.js";

/** @typedef {import("./model.js").Box} Box @typedef {import("./model.js").Mark} Mark */

/** @param {import("./model.js").Row[]} rows */
export function rowsElement(rows) {
  return h(
    "div.rows",
    {},
    rows.map(([role, key, text, grid]) =>
      h("div.row", { class: `role-${role}` }, h("b", {}, key), h("span", {}, grid ? table(grid) : text)),
    ),
  );
}

/** @param {string[][]} grid */
const table = (grid) => h("table", {}, grid.map((cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell)))));

/**
 * The card itself stays, so that a click on it outlasts a change of its mark.
 * @param {HTMLElement} card
 * @param {Box} box
 * @param {Mark | null | undefined} mark
 * @param {{count: number, tones: [string, number][]} | null} hidden what its fold hides
 */
export function drawCard(card, box, mark, hidden) {
  const rows = mark?.rows ?? box.rows;
  const heading =
    (box.name || mark?.badge || !rows.length) &&
    h("div.heading", {}, h("span.name", {}, box.name), mark?.badge && h("span.badge", {}, mark.badge));
  const fold =
    hidden &&
    h(
      "div.hidden-count",
      { "data-do": "fold" },
      `${hidden.count.toLocaleString("en")} folded`,
      hidden.tones.map(([tone, count]) => h("span.badge", { class: `tone-${tone}` }, `${count} ${tone}`)),
    );
  card.className = mark ? `card marked tone-${mark.tone}` : "card";
  card.title = box.about ?? "";
  card.style.setProperty("--rows", String(rows.length + 1));
  fill(
    card,
    box.number ? h("span.number", {}, box.number) : null,
    h("div.body", { class: (box.calls !== undefined || box.children.length > 0) && "cornered" }, heading, rowsElement(rows), fold),
    box.calls !== undefined && h("span.corner", { "data-do": "follow", title: "Go to the subtree (Enter)" }, "↗"),
    box.children.length > 0 && h("span.corner", { "data-do": "fold", title: "Fold (Space)" }, hidden ? "▸" : "▾"),
  );
}
