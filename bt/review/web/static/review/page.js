// The offline page's entry: a tree with a diff or a recording over it, from embedded data.

import { standIn } from "../api.js";
import { h } from "../dom.js";
import { startShell } from "../shell.js";
import { go, onPlace, place } from "../store.js";
import { Inspector } from "../watch/inspector.js";
import { overlayChooser } from "../watch/surveys.js";
import { Watcher } from "../watch/watcher.js";
import { changesPanel, decisionsPanel } from "./changes.js";
import { recordedRoutes } from "./recorded.js";

/** @typedef {import("../shell.js").Mode["create"]} Create */

const data = JSON.parse(document.getElementById("data")?.textContent ?? "");

/** @type {Create} */
function still(tree) {
  const inspector = new Inspector({ reload() {}, showVisit() {}, showCall() {} });
  const explain = () => inspector.showNode(data.tree, tree.selected, null);
  const overlay = data.overlay ?? data.recorded.heat;
  tree.show(data.tree, overlay);
  onPlace(["node"], explain);
  const changes = changesPanel(tree, overlay, data.facts ?? ["", []]);
  inspector.element.prepend(...changes);
  return {
    right: inspector.element,
    dock: data.decisions && decisionsPanel(data.decisions),
    show() {
      if (changes.length && !place.node) inspector.element.querySelector("button")?.click();
      tree.reveal(tree.selected);
      explain();
    },
  };
}

/** @type {Create} */
function recorded(tree) {
  const watcher = new Watcher(tree);
  const { map, units, timeline, inspector } = watcher;
  standIn(recordedRoutes(data.tree, data.recorded, watcher));
  const chooser = overlayChooser(watcher, { "": "Tick", "own heat": "Unit's heat", heat: "Heat" });
  if (!location.hash && data.recorded.tick === null) go({ show: "heat" }, { replace: true });
  // Whoever moves in time wants to see that moment.
  watcher.addEventListener("move", () => go({ show: null }, { replace: true }));
  timeline.element.append(timeline.news);
  return {
    tools: chooser,
    left: units.element,
    stage: data.recorded.maps.length ? map.element : undefined,
    right: inspector.element,
    dock: h("div.watch-dock", {}, timeline.element),
    show: () => watcher.open("page"),
  };
}

startShell([{ name: "review", title: "Review", sorts: [], create: data.recorded?.units.length ? recorded : still }]);
document.querySelector(".file-name")?.append(data.tree.title);
