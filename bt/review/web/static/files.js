// The project's files: their list, and word of changes on disk.

import { ask } from "./api.js";
import { fill, h } from "./dom.js";
import { go, onPlace, place } from "./store.js";
import { section } from "./widgets.js";

/** @typedef {{name: string, sort: string}} File A shipped file's name starts with "shipped:". */

const POLL_EVERY = 250;
/** @type {Record<string, string>} */
const SIGNS = { tree: "T", library: "L", match: "M", scenarios: "S", recording: "R" };
/** @type {(() => void)[]} */
const listeners = [];

export const project = { name: "", start: "", revision: "", files: /** @type {File[]} */ ([]) };

/** @type {Map<string, string>} The trees that Watch edits and tries, in place of those that were played. */
export const instead = new Map();

/**
 * Call the listener after any of the project's YAML files has changed, or a file has come or gone.
 * @param {() => void} listener
 */
export function onFiles(listener) {
  listeners.push(listener);
}

/** @param {string | undefined} name */
export function sortOf(name) {
  return project.files.find((file) => file.name === name)?.sort ?? "";
}

export async function refreshFiles() {
  const listing = await ask("files/listing", { known: project.revision });
  if (!listing) return;
  Object.assign(project, listing);
  for (const listener of listeners) listener();
}

/** @param {import("./shell.js").Mode[]} modes */
export async function filesPanel(modes) {
  const list = h("div.file-list");
  const lost = h("div.banner.error", { hidden: true, role: "alert" });
  let shippedOpen = false;

  /** @param {string} name */
  function destination(name) {
    const able = modes.filter((mode) => mode.sorts.includes(sortOf(name)));
    return { mode: (able.find((mode) => mode.name === place.mode) ?? able[0] ?? modes[0]).name, file: name };
  }

  /** @param {File} file */
  function row({ name, sort }) {
    const [, folder, base] = name.match(/^(?:shipped:)?(.*\/)?(.*)$/s) ?? [];
    const cleared = () => Object.fromEntries(Object.keys(place).map((key) => [key, null]));
    const onclick = () => go({ ...cleared(), ...destination(name) });
    return h(
      "button.item",
      { onclick, title: `${name} (${sort})`, "data-file": name },
      h("span.sign", { "data-sort": sort, "aria-hidden": "true" }, SIGNS[sort]),
      h("span.path", {}, h("span.clip.faint", {}, folder), h("span.clip", {}, base)),
    );
  }

  function draw() {
    const isShipped = (/** @type {File} */ file) => file.name.startsWith("shipped:");
    const own = project.files.filter((file) => !isShipped(file));
    const summary = h("summary", {}, "Shipped with bt");
    const shipped = h(
      "details",
      { open: shippedOpen || !own.length },
      summary,
      project.files.filter(isShipped).map(row),
    );
    summary.onclick = () => (shippedOpen = !shipped.open);
    fill(list, own.map(row), shipped);
    mark();
  }

  function mark() {
    for (const one of list.querySelectorAll("button")) one.ariaCurrent = String(one.dataset.file === place.file);
  }

  function reveal() {
    mark();
    list.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }

  async function poll() {
    try {
      if (!document.hidden) await refreshFiles();
      lost.hidden = true;
    } catch (error) {
      lost.textContent = /** @type {Error} */ (error).message;
      lost.hidden = false;
    }
    setTimeout(poll, lost.hidden ? POLL_EVERY : 10 * POLL_EVERY);
  }

  onFiles(draw);
  onPlace(["file"], reveal);
  await poll();
  requestAnimationFrame(reveal);
  const watched = !place.mode && sortOf(project.start) === "match" && { mode: "watch" };
  if (!place.file && project.start) go({ ...destination(project.start), ...watched }, { replace: true });
  return h("div.files", {}, lost, section(project.name, list));
}
