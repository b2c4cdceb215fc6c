// The window: a header, panels around the tree, and the mode that fills them.

import { fill, h } from "./dom.js";
import { go, onPlace, place } from "./store.js";
import { TreeView } from "./tree/view.js";
import { toast } from "./widgets.js";

/**
 * @typedef {object} Panels What a mode shows. A panel that it leaves out takes no room.
 * @property {HTMLElement} [tools] in the header
 * @property {HTMLElement} [left] under the files
 * @property {HTMLElement} [stage] beside the tree, as for a map
 * @property {HTMLElement} [banner] above the tree
 * @property {HTMLElement} [right]
 * @property {HTMLElement} [dock] along the bottom
 * @property {() => void} show called on entering the mode, and when the file changes while in it
 * @property {() => void} [hide] called on leaving it
 * @property {() => Parameters<go>[0]} [onward] the place that another mode should open at
 *
 * @typedef {object} Mode
 * @property {string} name as in the address
 * @property {string} title
 * @property {string[]} sorts of the files that it opens: tree, library, match, scenarios, recording
 * @property {(tree: TreeView) => Panels} create called once. The tree is this mode's own.
 */

/**
 * @param {Mode[]} modes
 * @param {HTMLElement} [files] for the top of the left panel
 */
export function startShell(modes, files) {
  /** @type {Map<Mode, Panels & {tree: TreeView}>} */
  const made = new Map();
  /** @type {Panels | undefined} */
  let current;
  const enter = (/** @type {string} */ mode) => mode !== place.mode && go({ ...current?.onward?.(), mode });
  const buttons = modes.map(({ name, title }) => h("button", { role: "tab", onclick: () => enter(name) }, title));
  const title = h("span.file-name");
  const tools = h("div.tools");
  const [left, right, stage, centre] = [h("aside.left"), h("aside.right"), h("div.stage"), h("div.centre")];
  const dock = h("div.dock");
  const tabBar = modes.length > 1 && h("nav", { role: "tablist", "aria-label": "Modes" }, buttons);
  const middle = h("div.middle", {}, stage, splitter(stage, "width", 1), centre);
  const main = h("main", {}, middle, splitter(dock, "height", -1), dock);
  fill(
    document.body,
    h("header.top", {}, h("span.brand", {}, "bt", h("span", {}, files ? "studio" : "review")), tabBar, title, tools),
    h("div.panels", {}, left, splitter(left, "width", 1), main, splitter(right, "width", -1), right),
  );

  function show() {
    const mode = modes.find((one) => one.name === place.mode) ?? modes[0];
    let panels = made.get(mode);
    if (!panels) {
      const tree = new TreeView();
      made.set(mode, (panels = { ...mode.create(tree), tree }));
    }
    if (panels !== current) {
      current?.hide?.();
      current = panels;
      buttons.forEach((button, index) => (button.ariaSelected = String(modes[index] === mode)));
      document.body.dataset.mode = mode.name;
      document.body.className = "";
      fill(tools, panels.tools);
      fill(left, files, panels.left);
      fill(stage, panels.stage);
      fill(centre, panels.banner, panels.tree.element);
      fill(right, panels.right);
      fill(dock, panels.dock);
    }
    title.textContent = place.file ?? "";
    if (files) document.title = [place.file, "bt studio"].filter(Boolean).join(" · ");
    panels.show();
  }

  // So that a mode need not catch what `ask` throws.
  addEventListener("unhandledrejection", (event) => {
    if (event.reason?.constructor === Error) event.preventDefault();
    toast(event.reason?.message ?? String(event.reason), { error: true });
  });
  onPlace(["mode", "file"], show);
  show();
}

/**
 * A bar that resizes a panel.
 * @param {HTMLElement} panel
 * @param {"width" | "height"} size
 * @param {number} sign 1 if the bar comes after the panel, -1 if before
 */
function splitter(panel, size, sign) {
  const bar = h("div.splitter", { class: `${size} ${sign > 0 ? "after" : "before"}` });
  const axis = size === "width" ? "clientX" : "clientY";
  bar.onpointerdown = (down) => {
    const start = panel.getBoundingClientRect()[size];
    down.preventDefault();
    bar.setPointerCapture(down.pointerId);
    bar.onpointermove = (move) => (panel.style[size] = `${Math.max(36, start + sign * (move[axis] - down[axis]))}px`);
    bar.onlostpointercapture = () => (bar.onpointermove = null);
  };
  return bar;
}
