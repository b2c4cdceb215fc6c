// The tree at reading size: a panel for the root and for each subtree, in as many columns as fit.

import { arrange, chord, fill, h, isTyping } from "../dom.js";
import { go, onPlace, place } from "../store.js";
import { drawCard, rowsElement } from "./cards.js";
import { below, link, matching, successors } from "./model.js";
import { Viewport } from "./viewport.js";

/**
 * @typedef {import("./model.js").Box} Box
 * @typedef {import("./model.js").Panel} Panel
 * @typedef {import("./model.js").Tree} Tree
 * @typedef {import("./model.js").Overlay} Overlay
 * @typedef {{item: HTMLElement, list: HTMLElement, card: HTMLElement, look?: string}} Drawn
 */

const COLUMN = 390;
const MANY_BOXES = 300;
const ORDINARY_TONES = ["idle", "failed", "succeeded", "rare", "often", "hot"];
let views = 0;

/** The selection is the place's `node`: follow it with `onPlace(["node"], ...)`, and read `selected`. */
export class TreeView {
  /** @type {Tree} */
  tree = { title: "", panels: [], notes: [], files: [] };
  /** @type {Map<string, Box>} by key */
  boxes = new Map();
  /** @type {Set<string>} */
  folded = new Set();
  /** @type {string[]} The keys of the calls that were followed, outermost first. */
  trail = [];
  /** @type {Overlay | null} */
  #overlay = null;
  /** @type {WeakMap<Box, Box | undefined>} */
  #successors = new WeakMap();
  /** @type {Map<string, Drawn>} */
  #drawn = new Map();
  /** @type {Map<string, HTMLElement>} */
  #panels = new Map();
  /** @type {(Box | HTMLElement)[]} */
  #found = [];
  #layout = "";
  #id = `tree${views++}`;
  #sheet = h("div.sheet");
  #crumbs = h("div.crumbs");
  #caption = h("span.caption");
  #count = h("span.faint", { "aria-live": "polite" });
  #search = h("input", { type: "search", placeholder: "Find  /", "aria-label": "Find in the tree" });
  #percent = h("button.quiet", { title: "Reading size (0)", onclick: () => this.viewport.zoomTo(1) }, "100%");
  /** It has the keyboard while a node is selected. */
  scroller = h("div.scroller", { tabindex: 0, role: "tree", "aria-label": "The tree" }, this.#sheet);
  viewport = new Viewport(this.scroller, this.#sheet, () => {
    this.#percent.textContent = `${Math.round(100 * this.viewport.zoom)}%`;
    this.#arrange();
  });

  constructor() {
    /** @type {(label: string, title: string, onclick: () => void) => HTMLElement} */
    const button = (label, title, onclick) => h("button.quiet", { title, "aria-label": title, onclick }, label);
    const bar = h(
      "div.tree-bar",
      {},
      [this.#crumbs, this.#caption, this.#count, this.#search],
      button("⊟", "Fold all", () => this.foldAll(true)),
      button("⊞", "Unfold all", () => this.foldAll(false)),
      button("−", "Zoom out (-)", () => this.#zoomBy(1 / 1.2)),
      this.#percent,
      button("+", "Zoom in (+)", () => this.#zoomBy(1.2)),
    );
    this.element = h("div.tree", {}, bar, this.scroller);
    this.scroller.addEventListener("click", (event) => this.#click(event));
    this.scroller.addEventListener("dblclick", (event) => this.follow(this.boxAt(event.target)));
    this.scroller.addEventListener("keydown", (event) => this.#key(event));
    this.#search.addEventListener("input", () => this.#find(0));
    this.#search.addEventListener("keydown", (event) => {
      if (event.key === "Enter") this.#find(event.shiftKey ? -1 : 1);
      if (event.key === "Escape") this.scroller.focus();
    });
    addEventListener("keydown", (event) => {
      if (!this.element.isConnected || isTyping(event) || !["/", "Ctrl+f"].includes(chord(event))) return;
      event.preventDefault();
      this.#search.focus();
      this.#search.select();
    });
    const rearrange = () => {
      this.#arrange();
      this.scrollTo(this.boxes.get(this.#inView));
    };
    new ResizeObserver(() => requestAnimationFrame(rearrange)).observe(this.scroller);
    onPlace(["node"], () => this.element.isConnected && this.reveal(this.selected));
  }

  get selected() {
    return this.boxes.get(place.node);
  }

  /**
   * Draw a tree, or a new version of the same one, in which folds and marks stay with their boxes.
   * @param {Tree} tree
   * @param {Overlay} [overlay]
   * @returns {Map<string, Box>} what each box has become, by its old key
   */
  show(tree, overlay) {
    const another = tree.title !== this.tree.title;
    if (another) [this.folded, this.trail, this.#layout] = [new Set(), [], ""];
    const olds = another ? [] : [...this.boxes.values()];
    [this.tree, this.boxes] = [tree, link(tree)];
    const moved = successors(olds, another ? [] : [...this.boxes.values()]);
    for (const old of olds) this.#successors.set(old, moved.get(old.key));
    for (const box of this.boxes.values()) this.#successors.delete(box); // an earlier version may be drawn again
    const follow = (/** @type {Iterable<string>} */ keys) => [...keys].flatMap((key) => moved.get(key)?.key ?? []);
    [this.folded, this.trail] = [new Set(follow(this.folded)), follow(this.trail)];
    const marked = olds.flatMap(({ id, key }) => {
      const [mark, box] = [this.#overlay?.marks[id], moved.get(key)];
      return mark && box ? [[box.id, mark]] : [];
    });
    this.#overlay = overlay ?? { marks: Object.fromEntries(marked) };
    for (const key of this.#drawn.keys()) if (!this.boxes.has(key)) this.#drawn.delete(key);
    this.#sheet.classList.toggle("large", this.boxes.size > MANY_BOXES);
    const old = this.#panels;
    this.#panels = new Map();
    for (const panel of tree.panels) {
      const element = old.get(panel.top.key) ?? h("section.panel", { role: "group" }, h("h2"), h("ul"));
      fill(element.children[0], panel.title, h("span.clip", {}, panel.note), this.#uses(panel));
      this.#panels.set(panel.top.key, element);
    }
    for (const [title, rows] of tree.notes) {
      this.#panels.set(`/${title}`, h("section.panel.notes", {}, h("h2", {}, title), rowsElement(rows)));
    }
    this.#draw();
    this.#arrange(true);
    if (this.#search.value) this.#match();
    if (another) this.scroller.scrollTo(0, 0);
    if (another) this.reveal(this.selected);
    return moved;
  }

  /**
   * What a box has become in the versions drawn since, unless it has gone or has another label.
   * @template {Box} T
   * @param {T} box
   * @returns {T | undefined}
   */
  latest(box) {
    if (this.boxes.get(box.key) === box) return box;
    const next = this.#successors.get(box);
    return next?.label === box.label ? this.latest(/** @type {T} */ (next)) : undefined;
  }

  /**
   * Lay statuses, values, heat or changes over the tree; null takes them off.
   * @param {Overlay | null} overlay
   */
  overlay(overlay) {
    this.#overlay = overlay;
    this.#draw();
  }

  /** @param {number} id */
  byId(id) {
    return [...this.boxes.values()].find((box) => box.id === id);
  }

  /** @param {EventTarget | null} target */
  boxAt(target) {
    const item = target instanceof Element && target.closest(".card")?.parentElement;
    return item ? this.boxes.get(item.dataset.key ?? "") : undefined;
  }

  /** @param {Box} box */
  cardOf(box) {
    return this.#drawn.get(box.key)?.card;
  }

  /** @param {Box | undefined} box */
  select(box, { replace = false } = {}) {
    if (box && box === this.selected) this.reveal(box);
    else if (box) go({ node: box.key }, { replace });
  }

  /**
   * Unfold down to a box, and scroll to it.
   * @param {Box | undefined} box
   */
  reveal(box) {
    const folds = this.folded.size;
    for (let above = box?.parent; above; above = above.parent) this.folded.delete(above.key);
    if (folds === this.folded.size) this.#markSelection();
    else this.#draw();
    this.scrollTo(box);
  }

  #settling = 0;
  /** The key of the box last scrolled to, which a change of size keeps in view. */
  #inView = "";

  /**
   * In a large tree, cards get their real heights only as they come into view, so it takes a few frames.
   * @param {Box | undefined} box
   */
  scrollTo(box, frames = 4) {
    cancelAnimationFrame(this.#settling);
    this.#inView = box?.key ?? "";
    if (box) this.cardOf(box)?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (frames && this.boxes.size > MANY_BOXES)
      this.#settling = requestAnimationFrame(() => this.scrollTo(box, frames - 1));
  }

  /**
   * Go to the subtree that a box uses.
   * @param {Box | undefined} box
   */
  follow(box) {
    if (box?.calls === undefined) return;
    this.trail = [...this.callers(box), box].map((one) => one.key);
    this.select(this.tree.panels[box.calls].top);
  }

  /**
   * The calls that lead to a box, outermost first: those that were followed, or else the first of each.
   * @param {Box} box
   * @returns {Box[]}
   */
  callers(box) {
    const calls = [];
    for (let { panel } = box; panel.callers.length && calls.length < this.tree.panels.length;) {
      calls.unshift(panel.callers.find((one) => this.trail.includes(one.key)) ?? panel.callers[0]);
      panel = calls[0].panel;
    }
    return calls;
  }

  /** @param {Box} box */
  fold(box, folded = !this.folded.has(box.key)) {
    if (folded && box.children.length) this.folded.add(box.key);
    else this.folded.delete(box.key);
    this.#refold();
  }

  /** @param {boolean} folded */
  foldAll(folded) {
    const inner = [...this.boxes.values()].filter((box) => folded && box.parent && box.children.length);
    this.folded = new Set(inner.map((box) => box.key));
    this.#refold();
  }

  /** A selection that a fold would hide moves up to the fold. */
  #refold() {
    let shown = this.selected;
    for (let above = shown?.parent; above; above = above.parent) if (this.folded.has(above.key)) shown = above;
    this.#draw();
    this.select(shown, { replace: true });
  }

  /** @param {Panel} panel */
  #uses({ callers }) {
    const next = () => this.select(callers[(callers.findIndex((one) => one === this.selected) + 1) % callers.length]);
    const label = callers.length === 1 ? "1 use" : `${callers.length} uses`;
    return callers.length > 0 && h("button.quiet", { onclick: next, tabindex: -1, title: "Go to its next use" }, label);
  }

  #draw() {
    for (const { top } of this.tree.panels) {
      arrange(/** @type {HTMLElement} */ (this.#panels.get(top.key)).children[1], [this.#item(top)]);
    }
    this.#caption.textContent = this.#overlay?.caption ?? "";
    this.#sheet.classList.toggle("overlaid", !!this.#overlay?.otherwise);
    this.#markSelection();
  }

  /**
   * @param {Box} box
   * @returns {HTMLElement}
   */
  #item(box) {
    let drawn = this.#drawn.get(box.key);
    if (!drawn) {
      const item = h("li", { role: "treeitem", id: `${this.#id}-${box.key}`, "data-key": box.key });
      this.#drawn.set(box.key, (drawn = { item, card: h("div"), list: h("ul", { role: "group" }) }));
    }
    const mark = this.#overlay?.marks[box.id] ?? this.#overlay?.otherwise;
    const hidden = this.folded.has(box.key) && box.children.length ? this.#hidden(box) : null;
    const parts = [box.name, box.about, box.number, box.rows, box.calls === undefined, !box.children.length];
    const look = JSON.stringify([parts, mark, hidden]);
    if (look !== drawn.look) {
      drawn.look = look;
      drawCard(drawn.card, box, mark, hidden);
      drawn.item.ariaLabel = box.label;
      drawn.item.ariaExpanded = box.children.length ? String(!hidden) : null;
      arrange(drawn.item, box.children.length && !hidden ? [drawn.card, drawn.list] : [drawn.card]);
    }
    if (box.children.length && !hidden) {
      const items = box.children.map((child) => this.#item(child));
      arrange(drawn.list, items);
    }
    return drawn.item;
  }

  /** @param {Box} box */
  #hidden(box) {
    /** @type {Map<string, number>} */
    const tones = new Map();
    const boxes = below(box);
    for (const { id } of boxes) {
      const tone = this.#overlay?.marks[id]?.tone;
      if (tone && !ORDINARY_TONES.includes(tone)) tones.set(tone, (tones.get(tone) ?? 0) + 1);
    }
    return { count: boxes.length, tones: [...tones] };
  }

  #markSelection() {
    const box = this.selected;
    const item = box && this.#drawn.get(box.key)?.item;
    for (const old of this.#sheet.querySelectorAll("[aria-selected]")) if (old !== item) old.ariaSelected = null;
    if (item) item.ariaSelected = "true";
    this.scroller.setAttribute("aria-activedescendant", item?.id ?? "");
    const crumb = (/** @type {Box} */ call) =>
      h("button.quiet", { onclick: () => this.select(call), title: `Back to ${call.label}` }, call.panel.name);
    fill(this.#crumbs, box ? this.callers(box).map(crumb) : [], h("b", {}, box?.panel.name ?? this.tree.title));
  }

  /** Each panel goes to the shortest column, and stays there while the tree is edited. */
  #arrange(changed = false) {
    const fitting = Math.floor(this.scroller.clientWidth / this.viewport.zoom / COLUMN);
    const count = Math.max(1, Math.min(fitting, this.#panels.size));
    const layout = JSON.stringify([count, [...this.#panels.keys()].sort()]);
    if (layout === this.#layout) {
      if (changed) this.#replaceNotes();
      return;
    }
    this.#layout = layout;
    const columns = Array.from({ length: count }, () => ({ height: 0, element: h("div.column") }));
    for (const [key, panel] of this.#panels) {
      const shortest = columns.reduce((best, column) => (column.height < best.height ? column : best));
      shortest.height += 2 + panel.querySelectorAll(".row, .card").length;
      shortest.element.append(panel);
      panel.dataset.panel = key;
    }
    const top = this.scroller.scrollTop;
    this.#sheet.replaceChildren(...columns.map((column) => column.element));
    this.scroller.scrollTop = top;
  }

  #replaceNotes() {
    for (const old of /** @type {NodeListOf<HTMLElement>} */ (this.#sheet.querySelectorAll(".notes"))) {
      const panel = /** @type {HTMLElement} */ (this.#panels.get(old.dataset.panel ?? ""));
      panel.dataset.panel = old.dataset.panel;
      old.replaceWith(panel);
    }
  }

  #match() {
    const words = this.#search.value.trim().toLowerCase();
    const notes = /** @type {HTMLElement[]} */ ([...this.#sheet.querySelectorAll(".notes .row")]);
    const inNotes = notes.filter((row) => row.textContent?.toLowerCase().includes(words));
    this.#found = words ? [...matching(this.tree, [...this.boxes.values()], words), ...inNotes] : [];
    for (const old of this.#sheet.querySelectorAll(".found")) old.classList.remove("found");
    for (const one of this.#found) {
      (one instanceof HTMLElement ? one : this.#drawn.get(one.key)?.item)?.classList.add("found");
    }
    this.#count.textContent = words && `${this.#found.length} found`;
  }

  #foundAt = 0;

  /** @param {number} step 0 to start afresh */
  #find(step) {
    if (!step) this.#match();
    const { length } = this.#found;
    if (!length) return;
    this.#foundAt = step && (this.#foundAt + step + length) % length;
    this.#count.textContent = `${this.#foundAt + 1} of ${length}`;
    const one = this.#found[this.#foundAt];
    if (one instanceof HTMLElement) one.scrollIntoView({ block: "center" });
    else this.select(one, { replace: true });
  }

  /** @param {number} factor */
  #zoomBy(factor) {
    this.viewport.zoomTo(this.viewport.zoom * factor);
    this.reveal(this.selected);
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const box = this.boxAt(event.target);
    const action = /** @type {Element} */ (event.target).closest("[data-do]")?.getAttribute("data-do");
    if (box && action === "fold") this.fold(box);
    else if (action === "follow") this.follow(box);
    else this.select(box);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const box = this.selected;
    const shown = () => [...this.boxes.values()].filter((one) => this.#drawn.get(one.key)?.item.isConnected);
    const move = (/** @type {Box | undefined} */ to) => this.select(to, { replace: true });
    const step = (/** @type {number} */ by) => move(shown()[box ? shown().indexOf(box) + by : 0]);
    const panel = (/** @type {number} */ by) =>
      move(this.tree.panels[box ? this.tree.panels.indexOf(box.panel) + by : 0]?.top);
    const open = box && box.children.length > 0 && !this.folded.has(box.key);
    const back = () => box && this.select(this.callers(box).at(-1));
    /** @type {Record<string, () => void>} */
    const keys = {
      ArrowDown: () => step(1),
      ArrowUp: () => step(-1),
      ArrowLeft: () => (box?.parent ? move(box.parent) : back()),
      ArrowRight: () => (box?.children.length ? move(box.children[0]) : this.follow(box)),
      PageDown: () => panel(1),
      PageUp: () => panel(-1),
      Home: () => move(shown()[0]),
      End: () => move(shown().at(-1)),
      " ": () => box && this.fold(box, open),
      Enter: () => this.follow(box),
      Escape: back,
      "+": () => this.#zoomBy(1.2),
      "=": () => this.#zoomBy(1.2),
      "-": () => this.#zoomBy(1 / 1.2),
      0: () => this.#zoomBy(1 / this.viewport.zoom),
    };
    const action = event.target === this.scroller && !event.defaultPrevented && keys[chord(event)];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
