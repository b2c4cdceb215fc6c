// A tick as bt/review/web/ticks.py sends it, and which of its visits the tree shows.

import { fullLabel } from "../tree/model.js";

/**
 * @typedef {import("../tree/model.js").Box} Box
 * @typedef {import("../tree/model.js").Panel} Panel
 * @typedef {import("../tree/model.js").Row} Row
 * @typedef {import("../tree/view.js").TreeView} TreeView
 *
 * @typedef {object} Visit One turn of one node. Each call of a subtree and each pass of a loop has its own.
 * @property {number | null} box
 * @property {number | null} parent its position in the tick's visits
 * @property {string} tone
 * @property {string} [badge]
 * @property {Row[]} [rows] with the values in each test
 * @property {string} [pass]
 *
 * @typedef {{name: string, text: string, changed?: boolean, was?: string, parts?: Value[] | null}} Value
 * @typedef {{label: string, score: string, size: number | null, text: string, rank: number | null, eligible: boolean}} Score
 * @typedef {{outcome: string, reasons: [text: string, details: string[], place: string, source: string][]}} Why
 *
 * @typedef {object} Tick
 * @property {number} number
 * @property {string} when
 * @property {string[]} doing
 * @property {string} says
 * @property {string} error
 * @property {string} doubt
 * @property {Visit[]} visits
 * @property {number | null} active the visit at the end of the unit's path
 * @property {[verb: string, text: string][]} commands
 * @property {Record<string, Value[]>} values
 * @property {{node: string, visit: number, rows: Score[], count: number}[]} scores
 */

/** A subtree is drawn once, so it shows one call at a time, and a loop shows one pass. */
export class Shown {
  /** @type {Map<Box, number>} */
  visits = new Map();
  /** @type {Map<Panel, Box>} */
  calls = new Map();
  /** @type {Map<Box, number[]>} All the passes, for the top of each loop's body. */
  passes = new Map();

  /**
   * @param {TreeView} view
   * @param {Tick} tick
   * @param {string[]} wanted the keys of calls, and `key@n` for passes. The rest follow the unit's path.
   */
  constructor(view, tick, wanted) {
    this.tick = tick;
    this.boxes = new Map([...view.boxes.values()].map((box) => [box.id, box]));
    const { visits } = tick;
    const path = new Set(this.#lineage(tick.active));
    /** @type {number[][]} */
    const children = visits.map(() => []);
    visits.forEach(({ parent }, index) => parent !== null && children[parent].push(index));
    /** @type {(some: number[]) => number | undefined} */
    const likeliest = (some) =>
      some.find((one) => path.has(one)) ?? some.findLast((one) => visits[one].tone !== "failed") ?? some.at(-1);
    /** @type {Map<Box, number>} The top of the subtree in each call. */
    const entries = new Map();
    /** @param {number} index */
    const walk = (index) => {
      const box = this.boxOf(index);
      if (box) this.visits.set(box, index);
      for (const passes of Map.groupBy(children[index], (one) => visits[one].box ?? -1 - one).values()) {
        const child = this.boxOf(passes[0]);
        if (child && passes.length > 1) this.passes.set(child, passes);
        const chosen = passes.find((_, n) => wanted.includes(`${child?.key}@${n + 1}`)) ?? likeliest(passes) ?? 0;
        if (box?.calls !== undefined && child === view.tree.panels[box.calls].top) entries.set(box, chosen);
        else walk(chosen);
      }
    };
    if (visits.length) walk(0);
    // Callers come before what they call.
    for (const panel of view.tree.panels.filter((one) => one.callers.length)) {
      const best = likeliest(panel.callers.flatMap((one) => entries.get(one) ?? []));
      const call =
        panel.callers.find((one) => wanted.includes(one.key)) ??
        panel.callers.find((one) => best !== undefined && entries.get(one) === best) ??
        panel.callers.find((one) => this.visits.has(one)) ??
        panel.callers[0];
      this.calls.set(panel, call);
      const entry = entries.get(call);
      if (entry !== undefined) walk(entry);
    }
  }

  /** @param {number | null} index */
  boxOf(index) {
    return index === null ? undefined : this.boxes.get(this.tick.visits[index].box ?? NaN);
  }

  /** @param {Box} box */
  visitOf(box) {
    return this.tick.visits.at(this.visits.get(box) ?? Infinity);
  }

  /**
   * From the root down to a box, through the calls that are shown.
   * @param {Box} box
   * @returns {Box[]}
   */
  route(box) {
    const above = box.parent ?? this.calls.get(box.panel);
    return [...(above ? this.route(above) : []), box];
  }

  /**
   * The calls that lead to a box, and then the box.
   * @param {Box} box
   */
  callsTo(box) {
    return this.route(box).filter((one, n, route) => one.panel !== route[n + 1]?.panel);
  }

  /**
   * What must be wanted for a visit to be shown.
   * @param {number} index
   */
  wayTo(index) {
    const { visits } = this.tick;
    return this.#lineage(index).flatMap((one) => {
      const box = this.boxOf(one);
      const passes = visits.filter(({ parent, box }) => parent === visits[one].parent && box === visits[one].box);
      const pass = box && passes.length > 1 ? [`${box.key}@${passes.indexOf(visits[one]) + 1}`] : [];
      return box?.calls === undefined ? pass : [...pass, box.key];
    });
  }

  /**
   * @param {number[]} stops the boxes that have breakpoints
   * @returns {import("../tree/model.js").Overlay}
   */
  overlay(stops) {
    /** @type {Record<number, import("../tree/model.js").Mark>} */
    const marks = {};
    for (const box of this.boxes.values()) {
      const visit = this.visitOf(box);
      const call = !box.parent && box.panel.callers.length > 1 && this.calls.get(box.panel);
      /** @type {Row[]} */
      const rows = [];
      if (call && box.panel.callers.some((one) => this.visits.has(one))) rows.push(["call", "called by", fullLabel(call)]);
      if (visit?.pass) rows.push(["call", "pass", visit.pass]);
      const badge = [stops.includes(box.id) && "⬣", visit?.badge ?? visit?.tone].filter(Boolean).join(" ");
      if (!visit && !badge && !rows.length) continue;
      marks[box.id] = { tone: visit?.tone ?? "idle", badge, rows: [...rows, ...(visit?.rows ?? box.rows)] };
    }
    return { marks, otherwise: { tone: "idle" } };
  }

  /**
   * @param {number | null} index
   * @returns {number[]}
   */
  #lineage(index) {
    return index === null ? [] : [...this.#lineage(this.tick.visits[index].parent), index];
  }
}
