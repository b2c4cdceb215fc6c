// Keeps the map, the units, the timeline, the tree and the inspector on the place in the address.

import { ask, newest } from "../api.js";
import { chord, isTyping } from "../dom.js";
import { go, onPlace, place } from "../store.js";
import { Inspector } from "./inspector.js";
import { MapView } from "./map.js";
import { Sides } from "./sides.js";
import { Timeline } from "./timeline.js";
import { UnitList } from "./units.js";
import { Shown } from "./visits.js";

/**
 * @typedef {import("../tree/model.js").Box} Box
 * @typedef {{unit: string, tick: number, boxes?: number[]}} Where
 *
 * @typedef {object} OfUnit
 * @property {string} unit
 * @property {string} id of its piece
 * @property {string} side
 * @property {string} role
 * @property {string} [note]
 * @property {string} [absent] why it is not there at this moment
 * @property {string} [problem] why its tick cannot be shown
 * @property {string} [extent] changes as the recording grows
 * @property {number} [tree]
 * @property {import("./visits.js").Tick} [own]
 * @property {number[]} [stops]
 * @property {string[]} [breakpoints]
 * @property {import("./map.js").WorldMap | null} [map]
 *
 * @typedef {OfUnit & import("./timeline.js").Moments} Frame
 */

const FRAMES_A_SECOND = 10;
const MOST_LATE = 1000;

/** It sends "move" before it moves in time, and "frame" after each. Put the elements of its parts wherever they are wanted. */
export class Watcher extends EventTarget {
  /** What `open` was last given: a file, or a name that `Watch.show` was given on the server. */
  source = "";
  /** @type {Frame | null} */
  frame = null;
  /** @type {Shown | null} */
  shown = null;
  /** @type {import("../tree/model.js").Overlay | null} In place of the tick, as for heat. */
  overlay = null;
  /** @type {Map<number, import("../tree/model.js").Tree>} */
  #trees = new Map();
  #asks = { frame: newest(), why: newest(), units: newest() };
  /** @type {object | null} The play or search that is going on. */
  #job = null;
  /** @type {Promise<void>} */
  #loading = Promise.resolve();
  /** @type {Box | undefined} */
  #followed;
  /** Whether the unit was just chosen, so that the node in the address is the last unit's. */
  #picked = false;
  /** Another for each `close`, which overtakes an `open` that is under way. */
  #opening = {};
  map = new MapView(([piece]) => this.select({ piece }));
  units = new UnitList(
    async (request) => (this.source ? this.#asks.units(`${this.feature}/units`, { at: this.at, ...request }) : undefined),
    (unit) => this.select({ unit }),
  );
  timeline = new Timeline({
    seek: (moment) => this.seek(moment),
    step: (by) => this.step(by),
    change: (how) => this.#run(how),
    play: () => this.play(),
    speedChanged: () => this.#job && this.#keepPlaying(),
  });
  inspector = new Inspector({
    reload: () => this.load(),
    showVisit: (index, box) => go({ via: this.shown?.wayTo(index).join(" "), node: (box ?? this.shown?.boxOf(index))?.key }),
    showCall: (call) => go({ via: this.#through(call), node: this.node?.key }),
  });

  /**
   * @param {import("../tree/view.js").TreeView} tree
   * @param {string} feature on the server: Watch, or a subclass
   * @param {{keys?: boolean}} options whether it takes the keys that move in time
   */
  constructor(tree, feature = "watch", { keys: hasKeys = true } = {}) {
    super();
    this.tree = tree;
    this.feature = feature;
    onPlace(["unit", "tick"], () => this.active && this.load());
    onPlace(["node", "via"], () => this.active && this.draw());
    addEventListener("popstate", () => this.pause());
    addEventListener("keydown", (event) => {
      /** @type {Record<string, () => unknown>} */
      const keys = {
        p: () => this.play(),
        ",": () => this.step(-1),
        ".": () => this.step(1),
        "[": () => this.#run("previous"),
        "]": () => this.#run("next"),
      };
      if (hasKeys && this.active && !isTyping(event)) keys[chord(event)]?.();
    });
  }

  get active() {
    return !!this.source && this.tree.element.isConnected;
  }

  get at() {
    const tick = Number(place.tick);
    return { source: this.source, unit: place.unit, tick: Number.isSafeInteger(tick) ? tick : null };
  }

  /** The node that is explained: the selected one, or else the one that the unit is at. */
  get node() {
    return this.tree.selected ?? this.shown?.boxOf(this.shown.tick.active);
  }

  /** @type {(route: string, request?: object) => Promise<any>} */
  ask(route, request = {}) {
    return ask(`${this.feature}/${route}`, { at: this.at, ...request });
  }

  /**
   * Show a source at the place in the address. It gives what the server says of it.
   * @param {string} source
   */
  async open(source, options = {}, { sameMap = false } = {}) {
    this.close();
    const [{ file }, opening] = [place, this.#opening];
    const about = await ask(`${this.feature}/open`, { source, ...options });
    if (about.waiting || file !== place.file || opening !== this.#opening) return about;
    this.source = source;
    if (!sameMap) this.map.reset((this.units.sides = new Sides(about.sides)));
    const { unit, tick } = this.at;
    // A new match has yet to be played as far as the address says.
    if (about.live && tick) await this.#run("go", tick, unit);
    await this.load();
    if (about.following && tick === null) {
      this.timeline.speed = 0;
      this.play();
    }
    return about;
  }

  close() {
    this.pause();
    [this.source, this.frame, this.shown, this.#trees] = ["", null, null, new Map()];
    [this.#loading, this.#opening] = [Promise.resolve(), {}];
  }

  /** @param {Map<string, string>} marks words for the list, by unit; these also get a ring on the map */
  mark(marks) {
    this.units.marked = this.map.marked = marks;
    this.map.draw();
    this.units.show();
  }

  load() {
    return (this.#loading = this.#load());
  }

  async #load() {
    const { at } = this;
    if (!at.source) return;
    const request = { at, opened: [...this.inspector.opened], terrain: this.map.stamp };
    /** @type {Frame | undefined} */
    const frame = await this.#asks.frame(`${this.feature}/frame`, request);
    if (!frame || at.source !== this.source) return;
    const trees = this.#trees;
    if (frame.tree !== undefined && !trees.has(frame.tree)) trees.set(frame.tree, await this.ask("tree", { tree: frame.tree }));
    if (JSON.stringify(at) !== JSON.stringify(this.at)) return;
    // An address that names no place, or one past the end, becomes the place that is shown.
    if (frame.unit !== at.unit || frame.tick !== at.tick) {
      go({ unit: frame.unit, tick: frame.tick }, { replace: true });
      return this.#loading;
    }
    this.frame = frame;
    const tree = trees.get(frame.tree ?? NaN);
    if (tree && tree !== this.tree.tree) {
      const another = this.tree.boxes.size > 0 && this.shown && tree.title !== this.tree.tree.title;
      this.shown = null;
      this.tree.show(tree);
      if (another && this.#picked) go({ node: null, via: null }, { replace: true });
    }
    this.#picked = false;
    this.timeline.show(frame);
    if (frame.map) this.map.show(frame.map, frame.id);
    this.inspector.showTick(frame, this.units.sides.colour(frame.side));
    this.dispatchEvent(new Event("frame"));
    await Promise.all([this.draw(), this.units.show(frame.unit)]);
  }

  /** Lay the tick over the tree, and explain the node. */
  async draw() {
    const { frame, tree } = this;
    if (!frame) return;
    const wanted = place.via?.split(" ") ?? [];
    const shown = (this.shown = frame.own ? new Shown(tree, frame.own, wanted) : null);
    const box = this.node;
    if (shown && tree.selected) {
      // A selected call shows its own result in its subtree, and keeps it while that is read.
      const via = this.#through(tree.selected);
      if (via !== wanted.join(" ")) return go({ via }, { replace: true });
    }
    if (shown) tree.trail = [...shown.calls.values()].map((call) => call.key);
    tree.overlay(this.overlay ?? shown?.overlay(frame.stops ?? []) ?? null);
    // While the match plays, the tree can be scrolled away from a node that stays the same.
    if (box !== this.#followed || (tree.selected && !this.#job)) tree.scrollTo(box);
    this.#followed = box;
    if (!box || !shown) return this.inspector.showNode(tree.tree, box, null);
    const visit = shown.route(box).flatMap((step) => shown.visits.get(step) ?? []).at(-1);
    const boxes = shown.callsTo(box).map((step) => step.id);
    const why = await this.#asks.why(`${this.feature}/why`, { at: { ...this.at, unit: frame.unit, tick: frame.tick }, boxes, visit });
    if (why) this.inspector.showNode(tree.tree, box, shown, why);
  }

  /**
   * The address's `via` for a box: the calls that lead to it, itself if it is one, and the passes chosen.
   * @param {Box} box
   */
  #through(box) {
    const calls = this.shown?.callsTo(box).filter((step) => step.calls !== undefined) ?? [];
    const others = (place.via?.split(" ") ?? []).filter((key) => {
      const call = this.tree.boxes.get(key);
      return call ? box !== this.tree.selected && !calls.some((one) => one.calls === call.calls) : key.includes("@");
    });
    return [...calls.map((call) => call.key), ...others].join(" ");
  }

  /** @param {{unit?: string, piece?: string, tick?: number, node?: string}} request */
  async select(request) {
    const playing = !!this.#job && request.tick === undefined;
    this.pause();
    const where = await this.ask("select", request);
    this.#picked = !!where.unit && where.unit !== place.unit;
    if (where.unit) await this.#arrive(where, false);
    else this.timeline.news.textContent = where.news;
    if (playing) this.play();
  }

  /** @type {(where: Where, replace: boolean) => Promise<void>} */
  async #arrive({ unit, tick, boxes }, replace) {
    go({ unit, tick }, { replace });
    await this.#loading;
    const keys = boxes?.map((id) => this.tree.byId(id)?.key);
    if (keys) go({ node: keys.pop(), via: keys.join(" ") }, { replace: true });
  }

  /** @param {number} moment A live match is played that far. */
  seek(moment) {
    this.pause();
    this.dispatchEvent(new Event("move"));
    this.timeline.news.textContent = "";
    if (this.frame && moment > this.frame.last && !this.frame.finished) return this.#run("go", moment);
    go({ tick: Math.max(this.frame?.first ?? 0, Math.min(moment, this.frame?.last ?? 0)) }, { replace: true });
  }

  /** @param {number} by */
  step(by) {
    return this.seek(Number(place.tick) + by);
  }

  pause() {
    this.#job = null;
    this.timeline.playButton.textContent = "Play";
  }

  play() {
    return this.#job ? this.pause() : this.#keepPlaying();
  }

  async #keepPlaying() {
    const { speed } = this.timeline;
    await this.#during(async (job) => {
      for (let due = performance.now(); job === this.#job; ) {
        // A slow screen skips pictures, so that the match keeps its speed.
        const late = Math.max(0, Math.floor(((performance.now() - due) * speed) / 1000));
        const amount = speed ? Math.ceil(speed / FRAMES_A_SECOND) + late : Number.MAX_SAFE_INTEGER;
        if (await this.#move(job, "play", amount)) return;
        due = Math.max(due + (1000 * amount) / speed, performance.now() - MOST_LATE);
        await new Promise((resolve) => setTimeout(resolve, due - performance.now()));
      }
    });
  }

  /** @type {(how: string, amount?: number, unit?: string) => Promise<void>} */
  #run(how, amount = 1, unit = undefined) {
    return this.#during((job) => this.#move(job, how, amount, unit));
  }

  /** @param {(job: object) => Promise<unknown>} work */
  async #during(work) {
    const job = (this.#job = {});
    this.dispatchEvent(new Event("move"));
    this.timeline.playButton.textContent = "Pause";
    this.timeline.news.textContent = "";
    try {
      await work(job);
    } finally {
      if (job === this.#job) this.pause();
    }
  }

  /** @type {(job: object, how: string, amount: number, unit?: string) => Promise<string>} why it stopped */
  async #move(job, how, amount, unit) {
    for (let replace = how === "play" || how === "go"; ; how = "wait") {
      const answer = await this.ask("move", { how, amount });
      if (job !== this.#job) return "paused";
      await this.#arrive({ ...answer, unit: (answer.done && unit) || answer.unit }, replace);
      replace = true;
      if (answer.done) return (this.timeline.news.textContent = answer.news);
    }
  }
}
