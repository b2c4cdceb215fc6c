// A tree as bt/review/web/model.py sends it, and the links that the view adds.

/**
 * @typedef {[role: string, key: string, text: string, grid?: string[][]]} Row A grid is drawn in place of the text.
 *
 * @typedef {object} Box One written node. A subtree has one set of boxes, however often it is used.
 * @property {number} id
 * @property {string} name
 * @property {string} label its name or, without one, what it does
 * @property {string} number its place in its parent's list
 * @property {Row[]} rows
 * @property {Box[]} children
 * @property {string} [about]
 * @property {[file: number, first: number, last: number]} [source]
 * @property {number} [calls] the index of the panel that it uses
 * @property {string} key for the address: its panel's name, then its place at each level, as in "root/2/1"
 * @property {Box} [parent]
 * @property {Panel} panel
 *
 * @typedef {{name: string, title: string, note?: string, top: Box, callers: Box[]}} Panel
 * @typedef {{title: string, panels: Panel[], notes: [string, Row[]][], files: {name: string, lines: string[]}[]}} Tree
 * @typedef {{tone: string, badge?: string, rows?: Row[] | null}} Mark `rows` are drawn in place of the box's own
 * @typedef {{caption?: string, marks: Record<number, Mark>, otherwise?: Mark | null}} Overlay by the ids of boxes
 */

/**
 * Give each box its key, parent and panel, and each panel its callers.
 * @param {Tree} tree
 * @returns {Map<string, Box>} by key, in reading order
 */
export function link(tree) {
  const boxes = new Map();
  /** @type {(box: Box, key: string, panel: Panel, parent?: Box) => void} */
  const visit = (box, key, panel, parent) => {
    boxes.set(key, Object.assign(box, { key, panel, parent }));
    if (box.calls !== undefined) tree.panels[box.calls].callers.push(box);
    box.children.forEach((child, index) => visit(child, `${key}/${index + 1}`, panel, box));
  };
  for (const panel of tree.panels) panel.callers = [];
  tree.panels.forEach((panel, index) => {
    visit(panel.top, boxes.has(panel.name) ? `${panel.name}~${index}` : panel.name, panel);
  });
  return boxes;
}

/**
 * All the boxes under one.
 * @param {Box} box
 * @returns {Box[]}
 */
export const below = (box) => box.children.flatMap((child) => [child, ...below(child)]);

/**
 * Its name or, without one, its label after the nearest name above it, as in "Flee › use go".
 * @param {Box} box
 */
export function fullLabel(box) {
  let named = box;
  while (!named.name && named.parent) named = named.parent;
  return box.name || `${named.name || box.panel.name} › ${box.label}`;
}

/**
 * What each box has become in a new version of its tree: the one that reads the same, with all below it; or else one
 * with its label; or else the one in its place. Of several alike, the first becomes the first.
 * @param {Box[]} olds
 * @param {Box[]} news
 * @returns {Map<string, Box>} by the old keys
 */
export function successors(olds, news) {
  /** @type {(box: Box) => string} */
  const whole = (box) => `${box.name}${box.rows}(${box.children.map(whole)})`;
  const found = new Map();
  for (const likeness of [whole, (/** @type {Box} */ box) => box.label, (/** @type {Box} */ box) => box.key]) {
    const taken = new Set(found.values());
    const free = Map.groupBy(news.filter((box) => !taken.has(box)), likeness);
    for (const old of olds) {
      const next = found.has(old.key) ? undefined : free.get(likeness(old))?.shift();
      if (next) found.set(old.key, next);
    }
  }
  return found;
}

/**
 * The boxes, in reading order, that hold the words: as drawn, or in their YAML with its comments.
 * @param {Tree} tree
 * @param {Box[]} boxes
 * @param {string} words in lower case
 */
export function matching(tree, boxes, words) {
  const holds = (/** @type {string} */ text) => text.toLowerCase().includes(words);
  /** @type {Box[][]} */
  const owners = tree.files.map(() => []);
  for (const box of boxes) {
    if (!box.source) continue;
    const [file, first, last] = box.source;
    let start = first - 1;
    while (tree.files[file].lines[start - 1]?.trimStart().startsWith("#")) start--;
    for (let line = start; line < last; line++) owners[file][line] = box; // children come later, and take theirs
  }
  const found = new Set(
    owners.flatMap((lines, file) => lines.filter((_, n) => holds(tree.files[file].lines[n] ?? ""))),
  );
  const drawn = (/** @type {Box} */ box) => [box.name, box.about, ...box.rows.map((row) => `${row[1]} ${row[2]}`)];
  return boxes.filter((box) => found.has(box) || holds(drawn(box).join("\n")));
}
