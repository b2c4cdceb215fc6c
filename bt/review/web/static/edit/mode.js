// Edit: change a tree by mouse and keyboard.

import { fill, h } from "../dom.js";
import { onFiles, sortOf } from "../files.js";
import { go, place } from "../store.js";
import { askText, section, tabs } from "../widgets.js";
import { commands } from "./commands.js";
import { declarations } from "./declarations.js";
import { drag } from "./dragging.js";
import { inspector } from "./inspector.js";
import { palette } from "./palette.js";
import { problemList } from "./problems.js";
import { Session } from "./session.js";
import { source } from "./source.js";

/** @typedef {import("./session.js").Node} Node */

/** @type {import("../shell.js").Mode} */
export const edit = { name: "edit", title: "Edit", sorts: ["tree", "library", "match", "scenarios"], create };

/** @param {import("../tree/view.js").TreeView} tree */
function create(tree) {
  const session = new Session(tree);
  const [text, declared] = [source(session), declarations(session)];
  const fields = inspector(session, (name) => actions.run(name, document.activeElement?.getBoundingClientRect()));
  const forms = { Node: fields.form, Declarations: declared.form };
  const right = tabs({ Node: fields.form.element, Declarations: declared.form.element }, (title) => {
    forms[/** @type {keyof forms} */ (title)].draw();
  });
  const yamlPage = h("div.page");
  const dock = tabs({ Problems: problemList(session, goTo), YAML: yamlPage }, text.follow);
  const plays = h("div");
  const banner = h("div.above-tree", {}, plays);

  /** @type {<T>(then: () => T) => T} */
  const inInspector = (then) => (right.show("Node"), then());
  const actions = commands(session, {
    fill: () => inInspector(() => fields.fillIn() || tree.scroller.focus({ preventScroll: true })),
    name: ({ spot }) => inInspector(() => fields.form.focus([spot[0], [...spot[1], "name"]])),
    addField: (node) => inInspector(() => fields.addField(node)),
  });
  const left = palette(
    session,
    (offer) => session.inTurn(() => session.nodes.at(0) && actions.add(session.node ?? session.nodes[0], offer)),
    (event, offer) => drag(session, event, { label: offer.name }, (target, where) => actions.add(target, offer, where)),
  );
  tree.scroller.addEventListener("pointerdown", (event) => {
    const node = /** @type {Node | undefined} */ (tree.boxAt(event.target));
    if (node) drag(session, event, { label: node.label, node }, (to, where, moved) => actions.move(moved, to, where));
  });
  tree.scroller.addEventListener(
    "click",
    (event) => tree.boxAt(event.target) && !fields.form.element.isConnected && right.show("Node"),
  );
  tree.scroller.addEventListener("dblclick", (event) => {
    const [box, key] = [
      tree.boxAt(event.target),
      /** @type {Element} */ (event.target).closest(".row")?.firstChild?.textContent,
    ];
    const { spot } = /** @type {Node} */ (box ?? {});
    if (box && box.calls === undefined)
      fields.form.focus([spot[0], [...spot[1], key ?? "name"]]) || fields.form.focus();
  });

  /** @param {import("./session.js").Problem} problem */
  function goTo({ file, at, line }) {
    const node = session.nodeAt([file, at]);
    if (node) return inInspector(() => tree.select(node));
    if (!(file in session.doc.texts) && sortOf(file)) return go({ file, node: null });
    if (session.doc.tree && at.length) {
      right.show("Declarations");
      if (declared.reveal([file, at])) return;
    }
    if (session.doc.tree) dock.show("YAML");
    text.goTo(line);
  }

  async function newTree() {
    const name = await askText("New tree", "Name of its file", "", "Create");
    if (name) await session.inTurn(() => session.create({ name, how: "new" }));
  }

  const [undo, redo] = [true, false].map((back) =>
    h("button", { onclick: () => session.inTurn(() => session.undo(back)) }, back ? "↶ Undo" : "↷ Redo"),
  );
  const state = h("span.save-state", { role: "status" });
  const tools = h("div", {}, state, undo, redo, h("button", { onclick: newTree }, "+ New tree"));

  /** Without a tree to draw, the text takes its place. */
  function arrange() {
    const { doc, failure } = session;
    const adopt = h("button", { onclick: () => session.inTurn(() => session.adopt()) }, "Make it my own");
    const hint =
      sortOf(place.file) === "recording"
        ? "A recording cannot be edited. Open it in Watch."
        : "Open a file on the left, or start a tree.";
    const notice = failure
      ? h("div.banner.error", {}, failure)
      : doc.shipped
        ? h("div.banner", {}, "This file is shipped with bt. To change it, extend it or copy it.", adopt)
        : !doc.file && h("div.no-file", {}, h("p", {}, hint), h("button.primary", { onclick: newTree }, "New tree"));
    // While its text is being typed, a tree may come and go, and the text must stay where it is.
    const typed = text.element.contains(document.activeElement);
    const asText = typed ? text.element.parentNode === banner : !doc.tree && doc.file in doc.texts;
    banner.querySelector(".banner, .no-file")?.remove();
    if (notice) banner.prepend(notice);
    const link = (/** @type {string} */ file) =>
      h("button.offer.role-action", { onclick: () => go({ file, node: null }) }, file.replace("shipped:", ""));
    fill(plays, doc.plays?.length ? section("Trees in this match", h("div.offers", {}, doc.plays.map(link))) : null);
    if (!typed) (asText ? banner : yamlPage).append(text.element);
    banner.classList.toggle("whole", asText || !doc.file);
    tree.element.hidden = asText || !doc.file;
    right.element.hidden = !doc.tree;
    dock.buttons.YAML.hidden = asText;
    if (asText && yamlPage.isConnected) dock.show("Problems");
    undo.disabled = !doc.undo;
    redo.disabled = !doc.redo;
    undo.title = `Undo ${doc.undo ?? ""} (Ctrl+Z)`;
    redo.title = `Redo ${doc.redo ?? ""} (Ctrl+Y)`;
    text.follow();
  }

  session.addEventListener("doc", arrange);
  session.addEventListener("saving", () => (state.textContent = session.pending ? "Saving…" : "Saved"));
  session.addEventListener("problems", () => {
    const { problems } = session;
    const tone = problems.some((one) => !one.warning) ? "tone-error" : "tone-warning";
    fill(dock.buttons.Problems, "Problems", problems.length > 0 && h("span.count", { class: tone }, problems.length));
  });
  onFiles(() => tree.element.isConnected && session.load());
  addEventListener("beforeunload", (event) => {
    if (session.pending || text.dirty() || right.element.querySelector(".dirty")) event.preventDefault();
  });
  async function show() {
    await session.load();
    Object.values(forms).forEach((form) => form.draw());
    if (document.activeElement?.matches("body, nav button")) tree.scroller.focus({ preventScroll: true });
  }
  return { tools, left, banner, right: right.element, dock: dock.element, show };
}
