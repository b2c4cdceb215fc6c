// The open file, and the queue through which every change to it goes.

import { ask, newest } from "../api.js";
import { h } from "../dom.js";
import { instead, refreshFiles, sortOf } from "../files.js";
import { go, place } from "../store.js";
import { dialog, toast } from "../widgets.js";
import { preview } from "./preview.js";

/**
 * @typedef {(string | number)[]} Address
 * @typedef {[file: string, at: Address]} Spot
 * @typedef {string | {yaml: string, entries?: [string, Value][] | null}} Value
 * @typedef {import("../tree/model.js").Box & {spot: Spot, kind: string, fields: [string, Value | null][]}} Node
 * @typedef {{holds: string, doc: string, words: string[], required: boolean}} Key
 * @typedef {{doc: string, under: string, fields: Record<string, Key>, snippet: string, role: string}} Part
 * @typedef {{name: string, detail: string, doc: string, snippet: string, role: string}} Offer
 * @typedef {{low: number, high: number, step: number | null, choices: unknown[]}} Range
 * @typedef {{section: string, name: string, spot: Spot, value: Value | null, about: string, range: Range | null,
 *   whole: boolean}} Declaration
 * @typedef {{file: string, line: number, at: Address, message: string, hint: string, warning: string,
 *   fix: unknown}} Problem
 * @typedef {{seen: Record<string, string>}} Basis The versions of the files from which a form was made.
 *
 * @typedef {object} Doc
 * @property {string} file
 * @property {boolean} shipped
 * @property {Record<string, {text: string, version: string}>} texts
 * @property {import("../tree/model.js").Tree | null} tree
 * @property {Record<string, Value>} [heading]
 * @property {Declaration[]} [declarations]
 * @property {Record<string, Offer[]>} [palette]
 * @property {string[]} [plays] the trees of a match
 * @property {string} [undo]
 * @property {string} [redo]
 */

const CHECK_AFTER = 120;

/** @type {(a: Address, b: Address) => boolean} */
export const startsWith = (a, b) => b.every((step, index) => a[index] === step);

export class Session extends EventTarget {
  /** @type {Doc} */
  doc = { file: "", shipped: false, texts: {}, tree: null };
  /** Why the file cannot be opened. */
  failure = "";
  /** @type {Problem[]} */
  problems = [];
  /** @type {{kinds: Record<string, Part>, modifiers: Record<string, Part>, sections: Record<string, string>,
   *   heading: Record<string, string>}} */
  language = { kinds: {}, modifiers: {}, sections: {}, heading: {} };
  pending = 0;
  /** @type {Promise<unknown>} */
  #queue = ask("edit/language").then((language) => (this.language = language));
  #askProblems = newest();
  #timer = 0;
  /** Checking a large tree holds up the next edit, so it waits for a longer pause. */
  #lastTook = 0;

  /** @param {import("../tree/view.js").TreeView} tree */
  constructor(tree) {
    super();
    this.tree = tree;
  }

  get node() {
    return /** @type {Node | undefined} */ (this.tree.selected);
  }

  get nodes() {
    return /** @type {Node[]} */ ([...this.tree.boxes.values()]);
  }

  /** @returns {Basis} */
  basis() {
    return { seen: Object.fromEntries(Object.entries(this.doc.texts).map(([name, one]) => [name, one.version])) };
  }

  /**
   * The innermost node that holds an item.
   * @param {Spot} spot
   */
  nodeAt([file, at]) {
    return this.nodes.findLast(({ spot }) => spot[0] === file && spot[1] && startsWith(at, spot[1]));
  }

  /**
   * Tasks run in turn, so that each key acts on the outcome of the one before.
   * @template T
   * @param {() => T | Promise<T>} task
   * @returns {Promise<T>}
   */
  inTurn(task) {
    const result = this.#queue.then(task);
    this.#queue = result.catch(() => {});
    return result;
  }

  /** Show the place's file as it is on disk now. */
  load() {
    return this.inTurn(() => this.#load());
  }

  /**
   * Call it in turn. It gives false if the user thought better of it.
   * @param {string} label for Undo
   * @param {import("./preview.js").Operation} operation
   */
  async apply(label, operation, basis = this.basis()) {
    if (this.doc.shipped) {
      const [original, node] = [this.doc.file, place.node];
      const how = await this.adopt();
      if (!how || (how === "extend" && !operation.spot[1].length)) return false;
      const isInherited = (/** @type {Address} */ at) =>
        how === "extend" && (at[0] === "root" || this.doc.declarations?.some(({ spot }) => startsWith(at, spot[1])));
      /** @type {(spot: Spot) => Spot} */
      const moved = ([file, at]) => [file === original && !isInherited(at) ? this.doc.file : file, at];
      operation = { ...operation, spot: moved(operation.spot), ...(operation.to && { to: moved(operation.to) }) };
      basis = this.basis();
      go({ node }, { replace: true });
    }
    this.#count(1);
    const start = performance.now();
    const request = { file: this.doc.file, seen: basis.seen, operation, label };
    const asked = ask("edit/apply", request).finally(() => this.#count(-1));
    const restore = this.#preview(operation);
    const answer = await asked.catch((error) => {
      restore?.();
      throw error;
    });
    this.#lastTook = performance.now() - start;
    basis.seen = { ...basis.seen, ...answer.wrote };
    const keepsPlace = ["set", "unset", "retype", "fix"].includes(operation.do) || answer.clashes.length;
    this.#show(answer, keepsPlace ? null : answer.select);
    if (answer.note) toast(answer.note);
    if (answer.clashes.length) await this.#settle(answer.clashes);
    return true;
  }

  /** @param {boolean} back */
  async undo(back) {
    const label = back ? this.doc.undo : this.doc.redo;
    if (!label) return;
    const answer = await ask("edit/undo", { back });
    if (answer.file !== place.file) go({ file: answer.file, node: null });
    this.#show(answer, answer.select);
    toast(`${back ? "Undid" : "Redid"}: ${label}`);
  }

  /** Make the shipped file that is open the project's own, and open that. It gives "copy", "extend" or "". */
  async adopt() {
    const original = this.doc.file;
    const stem = original.replace(/^.*[:/]|\..*$/g, "");
    const ways = { tree: ["Extend it", "Copy it"], library: ["Copy it"], match: ["Extend it"] }[sortOf(original)];
    if (!ways) throw new Error("Shipped scenarios cannot be changed.");
    const name = h("input", { value: `my_${stem}`, required: true });
    const body = [
      h("p", {}, "Shipped files do not change, so make one of your own."),
      ways.includes("Extend it") && h("p", {}, h("b", {}, "Extend it"), " to write down only what you change."),
      ways.includes("Copy it") && h("p", {}, h("b", {}, "Copy it"), " to have all of it in your own file."),
      h("label.stacked", {}, "Name of the new file", name),
    ];
    const how = (await dialog(`${stem} is shipped with bt`, body, ways)).split(" ")[0].toLowerCase();
    if (!how) return how;
    await this.create({ name: name.value.trim(), how, original });
    if (sortOf(original) === "tree") instead.set(original, this.doc.file);
    return how;
  }

  /** @param {{name: string, how: string, original?: string}} request */
  async create(request) {
    const file = await ask("edit/create", request);
    await refreshFiles();
    go({ file, node: null });
    await this.#load();
  }

  async #load() {
    const file = sortOf(place.file) === "recording" ? "" : (place.file ?? "");
    const empty = { file, shipped: false, texts: {}, tree: null };
    try {
      // A tree without errors depends on its own files alone; any other may be waiting for one more.
      const settled = file === this.doc.file && this.doc.tree && this.problems.every((one) => one.warning);
      const known = settled ? this.basis().seen : null;
      const doc = file ? await ask("edit/open", { file, known }) : empty;
      this.failure = "";
      if (!doc) return;
      if (doc.tree && doc.file === this.doc.file && JSON.stringify(doc.texts) === JSON.stringify(this.doc.texts))
        this.#check();
      else this.#show(doc);
    } catch (error) {
      this.failure = /** @type {Error} */ (error).message;
      this.#show(empty);
    }
  }

  /**
   * @param {Doc} doc
   * @param {Spot | null} [select] null to stay; left out if the change was not ours
   */
  #show(doc, select) {
    if (doc.file !== this.doc.file) this.problems = [];
    this.doc = doc;
    const tree = doc.tree ?? { title: "", panels: [], notes: [], files: [] };
    for (const panel of tree.panels) {
      const [file] = /** @type {Node} */ (panel.top).spot;
      if (file !== doc.file) panel.note = file.replace("shipped:", "");
    }
    const moved = this.tree.show(tree);
    // Another editor may have moved the selected node.
    const chosen = select ? this.nodeAt(select) : select === undefined ? moved.get(place.node) : undefined;
    if (this.tree.element.isConnected) this.tree.select(chosen, { replace: true });
    this.dispatchEvent(new Event("doc"));
    this.#check();
  }

  /**
   * Show a move or a deletion while it is saved and checked.
   * @param {import("./preview.js").Operation} operation
   * @returns {(() => void) | undefined} takes it back
   */
  #preview(operation) {
    const [{ tree }, key] = [this.doc, place.node];
    const next = tree && preview(tree, operation);
    if (!tree || !next) return;
    this.tree.show(next.tree);
    this.tree.select(next.selected, { replace: true });
    return () => {
      this.tree.show(tree);
      go({ node: key }, { replace: true });
      this.dispatchEvent(new Event("doc"));
    };
  }

  #check() {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(async () => {
      const { doc } = this;
      const problems = doc.file in doc.texts ? await this.#askProblems("assist/problems", { file: doc.file }) : [];
      if (!problems || doc !== this.doc) return;
      this.problems = problems;
      this.dispatchEvent(new Event("problems"));
    }, CHECK_AFTER + this.#lastTook);
  }

  /** @param {number} by */
  #count(by) {
    this.pending += by;
    this.dispatchEvent(new Event("saving"));
  }

  /** @param {{file: string, kept: string, differences: [string, string][]}[]} clashes */
  async #settle(clashes) {
    const body = clashes.flatMap(({ file, kept, differences }) => [
      h("p", {}, `Nothing is lost: ${file} has the other editor's version, and ${kept} has yours.`),
      h(
        "div.clash",
        {},
        [h("b", {}, "Theirs"), h("b", {}, "Yours")],
        differences.flatMap(([theirs, ours]) => [h("pre.role-old", {}, theirs), h("pre.role-new", {}, ours)]),
      ),
    ]);
    const choice = await dialog("Another editor changed the same lines", body, ["Keep theirs", "Swap them"]);
    if (choice !== "Swap them") return;
    this.#show(await ask("edit/swap", { file: this.doc.file, clashes: clashes.map((one) => [one.file, one.kept]) }));
  }
}
