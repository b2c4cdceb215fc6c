// Play the moment again: another timeline from the turn that is shown, and who decides differently in it.

import { fill, h } from "../dom.js";
import { instead, project, sortOf } from "../files.js";
import { go, place } from "../store.js";

/**
 * @typedef {{unit: string, turn: number, old: string, new: string, because: string[], direct?: boolean}} Difference
 * @typedef {{number: number, turn: number, parent: number}} Replay A later timeline. The original is number 0.
 */

const COMPARE_EVERY = 400;

/** The server's name for the timeline that the address shows. */
export const sourceOf = () => (place.replay ? `${place.file}\n${place.replay}` : place.file);

/** @param {number} number */
const nameOf = (number) => (number ? `Replay ${number}` : "Original");

/**
 * @param {import("./watcher.js").Watcher} watcher
 * @param {() => void} reveal turns to the page
 */
export function playAgain(watcher, reveal) {
  const [status, table] = [h("div.again-status"), h("div")];
  const page = h("div.again", {}, status, table);
  const button = h("button.again-button", { onclick: start });
  const choice = h("select.again-tree", { "aria-label": "The tree to try" });
  const switcher = h("nav", { role: "tablist", "aria-label": "Timelines", hidden: true });
  /** @type {Replay | undefined} */
  let compared;
  /** @type {object | null} */
  let job = null;
  let [playable, fresh, drawn, offered] = [false, false, -1, ""];
  /** What `instead` knows the unit's tree by. */
  const played = () => /** @type {any} */ (watcher.tree.tree).file ?? watcher.tree.tree.title;
  choice.onchange = () => (choice.value ? instead.set(played(), choice.value) : instead.delete(played()));

  /** @param {...import("../dom.js").Child} children in place of a comparison */
  function say(...children) {
    fill(status, ...children);
    fill(table);
    [drawn, compared] = [-1, undefined];
    mark([]);
    watcher.timeline.showOther();
  }

  /** @param {[unit: string, direct: boolean][]} units */
  const mark = (units) => watcher.mark(new Map(units.map(([unit, direct]) => [unit, direct ? "differs" : "knock-on"])));

  /** @param {{playable?: boolean, replays?: Replay[]}} about the source that has been opened */
  function opened({ playable: can = false, replays = [] }) {
    [playable, job] = [can, null];
    const shown = Number(place.replay ?? 0);
    button.textContent = playable ? "↺ Play again from here" : "What would change?";
    button.title = playable ? "Go on from this turn with the trees as they are now" : "Try the trees as they are now on this recording";
    switcher.hidden = !replays.length;
    const tab = (/** @type {number} */ number, title = "") =>
      h("button", { role: "tab", title, "aria-selected": String(number === shown), onclick: () => go({ replay: number || null }) }, nameOf(number));
    fill(switcher, tab(0), replays.map(({ number, turn }) => tab(number, `From turn ${turn}`)));
    // Going over to the old timeline keeps the comparison that led there.
    const kept = replays.find(({ number, parent }) => number === compared?.number && parent === shown);
    const next = kept ?? replays.find(({ number }) => number === shown) ?? replays.filter(({ parent }) => parent === shown).at(-1);
    if (!next || next.number !== compared?.number) say(h("span.faint", {}, `Edit a tree, then press “${button.textContent}”.`));
    compared = next;
    if (!fresh) return;
    fresh = false;
    watcher.play();
  }

  /**
   * Ask until there is a result, showing how far it has got.
   * @type {(words: string, route: string, request?: object) => Promise<any>} nothing, if it failed or was cancelled
   */
  async function awaited(words, route, request) {
    const mine = (job = {});
    const bar = h("progress", { max: 1, value: 0 });
    function cancel() {
      job = null;
      say("Cancelled.");
      watcher.ask("give_up");
    }
    watcher.pause();
    reveal();
    say(words, bar, h("button", { onclick: cancel }, "Cancel"));
    try {
      for (let begin = true; job === mine; begin = false) {
        const answer = await watcher.ask(route, { begin, ...request });
        if (job === mine && answer.result) return answer.result;
        bar.value = answer.share ?? 0;
      }
    } catch (error) {
      const other = route === "again" && h("button", { onclick: firstChanges }, "Show the first decisions that would change");
      if (job === mine) say(h("pre.failure", { role: "alert" }, /** @type {Error} */ (error).message), other);
    }
  }

  async function start() {
    if (!playable) return firstChanges();
    const made = await awaited(`Going back to turn ${place.tick}, and checking that the match comes out the same…`, "again", {
      tree: choice.value,
    });
    fresh = !!made;
    if (made) go({ replay: made.number, tick: made.turn });
  }

  async function firstChanges() {
    const found = await awaited("Trying the edited trees on what each unit saw…", "would_change", {
      instead: Object.fromEntries(instead),
    });
    if (!found) return;
    const refusals = found.refusals.map((/** @type {string} */ words) => h("pre.failure", { role: "alert" }, words));
    say(h("b", {}, found.words), h("span.faint", {}, found.note), ...refusals);
    mark(found.differences.map((/** @type {Difference} */ one) => [one.unit, true]));
    show(found.differences, [watcher.frame?.word ?? "", "As recorded", "With the edit"], ({ unit, turn }) => {
      watcher.pause();
      go({ unit, tick: turn, node: null, via: null });
    });
  }

  /** @type {(rows: Difference[], titles: string[], pick: (one: Difference, isNew: boolean) => void) => void} */
  function show(rows, titles, pick) {
    /** @type {(one: Difference, side: "old" | "new", because?: string) => HTMLElement} */
    const cell = (one, side, because) =>
      h("td", {}, h("button", { onclick: () => pick(one, side === "new"), class: side }, one[side], h("small", {}, because)));
    const lines = rows.map((one) =>
      h(
        "tr",
        { "data-unit": one.unit },
        h("th", {}, one.unit, one.direct === false && h("small", {}, "knock-on")),
        [h("td", {}, one.turn), cell(one, "old", one.because[0]), cell(one, "new", one.because[1])],
      ),
    );
    const head = h("tr", {}, ["Unit", ...titles].map((title) => h("th", {}, title)));
    fill(table, rows.length > 0 && h("table.differences", {}, h("thead", {}, head), h("tbody", {}, lines)));
  }

  async function compare() {
    const replay = watcher.active && watcher.frame ? compared : undefined;
    const [started, { source }] = [performance.now(), watcher];
    const found = replay && (await watcher.ask("compare", { number: replay.number, track: watcher.frame?.track.first }).catch(() => null));
    // Playing has the server for at least half of the time.
    setTimeout(compare, Math.max(found?.behind ? 0 : COMPARE_EVERY, performance.now() - started));
    if (!replay || !found || replay.number !== compared?.number || source !== watcher.source) return;
    watcher.timeline.showOther(nameOf(Number(place.replay) === replay.number ? replay.parent : replay.number), found.spans);
    fill(status, h("b", {}, found.words), h("span.faint", {}, found.note));
    if (drawn === found.units.length) return;
    drawn = found.units.length;
    mark(found.units);
    show(found.differences, ["Turn", nameOf(replay.parent), nameOf(replay.number)], (one, isNew) => {
      const unit = (isNew ? one.new : one.old) === "not there" ? place.unit : one.unit;
      watcher.pause();
      go({ replay: (isNew ? replay.number : replay.parent) || null, unit, tick: one.turn, node: null, via: null });
    });
  }

  // A shipped tree is edited in another file, which the match does not name.
  watcher.addEventListener("frame", () => {
    const own = project.files.filter(({ name, sort }) => sort === "tree" && !name.startsWith("shipped:") && name !== played());
    const role = playable ? `${watcher.frame?.side} ${watcher.frame?.role}` : watcher.tree.tree.title;
    choice.hidden = !own.length;
    for (const [file, name] of instead) if (!sortOf(name)) instead.delete(file);
    if (offered === (offered = JSON.stringify([role, own, instead.get(played())]))) return;
    const options = own.map(({ name }) => h("option", { value: name }, `with ${name} as ${role}`));
    fill(choice, h("option", { value: "" }, "with the same files"), options);
    choice.value = instead.get(played()) ?? "";
  });

  compare();
  const controls = h("div.again-controls", {}, button, choice);
  return { page, controls, switcher, opened, file: () => instead.get(played()) ?? played() };
}
