// What takes a whole recording to find: heat, smells and the profile.

import { fill, h } from "../dom.js";
import { go, onPlace, place } from "../store.js";
import { pill } from "./inspector.js";

/** @typedef {import("./watcher.js").Watcher} Watcher */

const ASK_EVERY = 200;
const FEW_SMELLS = 3;

/**
 * Ask until it is ready. It gives nothing if it is no longer wanted.
 * @param {Watcher} watcher
 * @param {{subject: string, again?: boolean}} request
 * @param {(words: string) => void} tell of progress
 * @param {() => boolean} wanted
 */
async function survey(watcher, { subject, again = false }, tell, wanted) {
  for (; watcher.frame && wanted(); again = false) {
    const { result, share } = await watcher.ask("survey", { subject, again, tree: watcher.frame.tree ?? 0 });
    if (!wanted()) return;
    if (result) return result;
    tell(`Going through the recording: ${Math.floor(100 * share)}%`);
    await new Promise((resolve) => setTimeout(resolve, ASK_EVERY));
  }
}

/**
 * Buttons that choose what is laid over the tree. The choice is the place's `show`.
 * @param {Watcher} watcher
 * @param {Record<string, string>} subjects titles; the one of "" is the tick's
 */
export function overlayChooser(watcher, subjects) {
  const buttons = Object.entries(subjects).map(([show, title]) => h("button", { role: "tab", onclick: () => go({ show }) }, title));
  let asked = "";
  async function update() {
    const { frame, source } = watcher;
    const subject = place.show in subjects ? place.show : "";
    Object.keys(subjects).forEach((one, n) => (buttons[n].ariaSelected = String(one === subject)));
    const key = JSON.stringify([source, subject, frame?.tree, subject === "own heat" && frame?.unit]);
    if (!frame || key === asked) return;
    asked = key;
    /** @param {import("../tree/model.js").Overlay | null} overlay */
    const lay = (overlay) => {
      if (watcher.overlay === overlay) return;
      watcher.overlay = overlay;
      watcher.draw();
    };
    lay(null);
    const tell = (/** @type {string} */ caption) => lay({ caption, marks: {} });
    const result = subject && (await survey(watcher, { subject, again: !frame.finished }, tell, () => key === asked));
    if (result) lay(result.overlay);
  }
  watcher.addEventListener("frame", update);
  onPlace(["show"], () => watcher.active && update());
  return h("nav", { role: "tablist", "aria-label": "What the tree shows" }, buttons);
}

/**
 * A page that fills itself each time that it is turned to.
 * @param {Watcher} watcher
 * @param {string} subject
 * @param {(result: any) => import("../dom.js").Child[]} draw
 */
function surveyPage(watcher, subject, draw) {
  const element = h("div.findings");
  let count = 0;
  async function show() {
    const mine = ++count;
    const tell = (/** @type {string} */ words) => fill(element, h("p.empty", {}, words));
    const result = await survey(watcher, { subject, again: !watcher.frame?.finished }, tell, () => mine === count);
    if (result) fill(element, draw(result));
  }
  return { element, show };
}

/** @param {Watcher} watcher */
export function smellsPage(watcher) {
  /** @typedef {{kind: string, tree: string, node: string, extent: string, worst: [string, number, number, string][], more: number}} Group */
  /** @type {(group: Group, index: number, all: Group[]) => HTMLElement} */
  function group({ kind, tree, node, extent, worst, more }, _, all) {
    const rows = worst.map(([unit, tick, moment, text]) =>
      h(
        "button.item",
        { onclick: () => watcher.select({ unit, tick, node }), title: text },
        [h("b", {}, unit), h("span.clip", {}, text), h("span.faint", {}, `${watcher.frame?.word} ${moment}`)],
      ),
    );
    const title = [pill(kind === "broken" ? "failed" : "changed", kind), h("b", {}, node), h("span.faint", {}, `in ${tree} · ${extent}`)];
    const rest = more > 0 && h("div.item.faint", {}, `And ${more} more; bt smells lists them all.`);
    return h("details", { open: all.length <= FEW_SMELLS }, h("summary", {}, title), rows, rest);
  }
  return surveyPage(watcher, "smells", ({ groups, caveat }) => [
    caveat && h("div.banner", {}, caveat),
    !groups.length && h("p.empty", {}, "No unit has gone wrong, dithered, idled, been stuck, or been rejected again and again."),
    ...groups.map(group),
  ]);
}

/** @param {Watcher} watcher */
export function profilePage(watcher) {
  /** @param {[string, string, number, number, number | null]} cost */
  const row = ([kind, name, microseconds, share, box]) =>
    h(
      "button.item.cost",
      { onclick: () => go({ show: "profile", node: watcher.tree.byId(box ?? NaN)?.key }), style: { "--share": `${100 * share}%` } },
      [h("b", {}, `${microseconds.toFixed(2)} µs`), h("span", {}, `${Math.round(100 * share)}%`)],
      [h("span.faint", {}, kind), h("span.clip", {}, name)],
    );
  return surveyPage(watcher, "profile", ({ overlay, costs, advice }) => [
    h("p.empty", {}, `${watcher.tree.tree.title}. ${overlay.caption}.`),
    ...advice.map((/** @type {string} */ words) => h("div.banner", {}, words)),
    ...costs.map(row),
  ]);
}
