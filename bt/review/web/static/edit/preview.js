// How a tree will look after a move or a deletion. Only the picture changes: the server's answer replaces it.

/**
 * @typedef {import("./session.js").Node} Node
 * @typedef {import("./session.js").Spot} Spot
 * @typedef {import("../tree/model.js").Tree} Tree
 * @typedef {{do: string, spot: Spot, to?: Spot} & Record<string, unknown>} Operation
 */

const isListed = (/** @type {Spot | undefined} */ spot) => typeof spot?.[1]?.at(-1) === "number";

/**
 * @param {Tree} tree
 * @param {Operation} operation
 * @returns {{tree: Tree, selected: Node} | undefined} nothing, unless it only rearranges lists
 */
export function preview(tree, { do: verb, spot, to, where }) {
  if (!isListed(spot) || !(verb === "remove" || (verb === "move" && where !== "inside" && isListed(to)))) return;
  /** @type {Map<string, [Node, Node]>} Each node and its parent, by spot. */
  const copies = new Map();
  /** @type {(node: any) => Node} */
  const copy = (node) => {
    const parent = { ...node, children: node.children.map(copy) };
    for (const child of parent.children) copies.set(String(child.spot), [child, parent]);
    return parent;
  };
  const panels = tree.panels.map((panel) => ({ ...panel, top: copy(panel.top) }));
  const [[node, parent] = [], [target, holder] = []] = [copies.get(String(spot)), copies.get(String(to))];
  if (!node || !parent) return;
  const index = parent.children.indexOf(node);
  parent.children.splice(index, 1);
  if (target) holder?.children.splice(holder.children.indexOf(target) + Number(where === "after"), 0, node);
  for (const { children } of holder ? [parent, holder] : [parent]) {
    children.forEach((child, n) => Number(child.number) && (child.number = String(n + 1)));
  }
  const selected = target ? node : (parent.children[index] ?? parent.children.at(-1) ?? parent);
  return { tree: { ...tree, panels }, selected: /** @type {Node} */ (selected) };
}
