// Watch: a live match, a recording, or a game that is recording now.

import { h } from "../dom.js";
import { project, sortOf } from "../files.js";
import { go, onPlace, place } from "../store.js";
import { askText, greet, tabs } from "../widgets.js";
import { playAgain, sourceOf } from "./again.js";
import { breakpointsPage } from "./breakpoints.js";
import { overlayChooser, profilePage, smellsPage } from "./surveys.js";
import { Watcher } from "./watcher.js";

const SORTS = ["match", "recording"];
const NEWS_EVERY = 500;
const NOWHERE = { unit: null, tick: null, node: null, via: null, replay: null };

/** @type {import("../shell.js").Mode} */
export const watch = {
  name: "watch",
  title: "Watch",
  sorts: SORTS,
  create(tree) {
    onPlace(["replay"], () => (watcher.active || changing) && changeTimeline()); // before the watcher looks for the place in the old one
    const watcher = new Watcher(tree);
    const { map, units, timeline, inspector } = watcher;
    const [smells, profile] = [smellsPage(watcher), profilePage(watcher)];
    const replays = playAgain(watcher, () => dock.show("Compare"));
    const pages = { Timeline: h("div"), Compare: replays.page, Breakpoints: breakpointsPage(watcher), Smells: smells.element, Profile: profile.element };
    const dock = tabs(pages, (title) => {
      dock.element.dataset.page = title;
      if (title === "Smells") smells.show();
      if (title === "Profile") profile.show();
    });
    dock.show("Timeline");
    dock.element.firstElementChild?.append(timeline.news, replays.controls);
    const welcome = h("div.welcome");
    const broken = h("div.banner.error", { hidden: true });
    const restart = h("button", { onclick: startAgain, hidden: true }, "Restart…");
    const chooser = overlayChooser(watcher, { "": "Tick", "own heat": "Unit's heat", heat: "Heat", profile: "Cost" });
    const onward = () => (watcher.frame && !editButton.hidden ? { ...NOWHERE, file: replays.file(), node: watcher.node?.key } : {});
    /** @type {HTMLElement} */
    const editButton = h("button", { onclick: () => go({ ...onward(), mode: "edit" }) }, "Edit");
    inspector.nodeTools.append(editButton);
    let [seed, watched, left] = ["", "", {}];
    /** The timeline that is being opened. */
    let changing = "";

    async function open(options = {}) {
      const { file } = place;
      watcher.close();
      dock.show("Timeline");
      if (!SORTS.includes(sortOf(file))) {
        const choices = project.files.filter(({ sort }) => SORTS.includes(sort));
        const buttons = choices.map(({ name }) => h("button", { onclick: () => go({ ...NOWHERE, file: name }) }, name));
        return greet(welcome, h("h2", {}, "Choose a match or a recording to watch"), ...buttons);
      }
      const start = h("button.primary", { onclick: () => open({ start: true }) }, "Start");
      greet(welcome, h("h2", {}, `Opening ${file}…`));
      try {
        const about = await watcher.open(sourceOf(), options);
        if (file !== place.file) return;
        [seed, watched, restart.hidden] = [about.seed, file, !about.live];
        replays.opened(about);
        if (about.waiting) greet(welcome, h("h2", {}, `This match starts another program: ${about.waiting}`), start);
      } catch (error) {
        if (file !== place.file) return;
        watcher.close();
        const again = () => {
          go(NOWHERE);
          open(options);
        };
        const cause = h("pre", {}, /** @type {Error} */ (error).message);
        greet(welcome, h("h2", {}, `${file} cannot be shown`), cause, h("button", { onclick: again }, "Try again"));
      }
    }

    async function changeTimeline() {
      const source = (changing = sourceOf());
      const about = await watcher.open(source, {}, { sameMap: true }).finally(() => changing === source && (changing = ""));
      if (source === watcher.source) replays.opened(about);
    }

    async function startAgain() {
      const text = await askText("Play the match from its start", "Seed", seed, "Restart");
      if (!text) return;
      if (!Number.isSafeInteger(Number(text))) throw new Error("A seed is a whole number.");
      watcher.close();
      go(NOWHERE);
      await open({ start: true, seed: Number(text) });
    }

    async function listen() {
      const news = watcher.active && watcher.frame?.finished === false && (await watcher.ask("news").catch(() => null));
      setTimeout(listen, NEWS_EVERY);
      broken.hidden = !news?.broken?.length;
      if (!news) return;
      broken.textContent = `The match keeps the last trees that loaded. ${news.broken.join("\n")}`;
      if (news.words) timeline.news.textContent = news.words;
      if (news.extent !== watcher.frame?.extent) await watcher.load();
    }

    watcher.addEventListener("frame", () => {
      greet(welcome);
      map.element.hidden = !watcher.frame?.map;
      editButton.hidden = !sortOf(replays.file());
    });
    listen();
    return {
      tools: h("div", {}, replays.switcher, restart, chooser),
      left: units.element,
      stage: map.element,
      banner: h("div", {}, welcome, broken),
      right: inspector.element,
      dock: h("div.watch-dock", {}, timeline.element, dock.element),
      onward,
      show() {
        // Back from editing a tree, the match goes on where it was left.
        if (watched && !SORTS.includes(sortOf(place.file))) go({ ...NOWHERE, ...left, file: watched }, { replace: true });
        else open();
      },
      hide() {
        left = { unit: watcher.frame?.unit, tick: watcher.frame?.tick, replay: watcher.source.split("\n")[1] };
        watcher.close();
      },
    };
  },
};
