// The selected unit's tick: what it is doing, why, its commands, its blackboard and its scores.

import { fill, h } from "../dom.js";
import { go } from "../store.js";
import { fullLabel } from "../tree/model.js";
import { section } from "../widgets.js";

/**
 * @typedef {import("../tree/model.js").Box} Box
 * @typedef {import("./visits.js").Shown} Shown
 * @typedef {import("./visits.js").Tick} Tick
 * @typedef {import("./visits.js").Value} Value
 *
 * @typedef {object} Actions
 * @property {() => void} reload the frame, since other values are open
 * @property {(visit: number, box?: Box) => void} showVisit
 * @property {(call: Box) => void} showCall
 */

/** @type {Record<string, string>} */
const VERBS = { issues: "running", sends: "running", done: "succeeded", cancels: "halted", awaits: "idle" };
/** @type {Record<string, string>} */
const OUTCOMES = { refused: "failed", error: "failed", interrupted: "halted", unreached: "idle" };

/** @type {(tone: string, words: string) => HTMLElement} */
export const pill = (tone, words) => h("span.pill", { class: `tone-${tone}` }, words);

const follow = () => go({ node: null, via: null });

export class Inspector {
  /** @type {Set<string>} The keys of the values whose parts are shown. */
  opened = new Set();
  /** @type {Map<string, boolean>} The tables of scores that the user has opened or shut. */
  #tables = new Map();
  #head = h("div.unit-head");
  #node = h("div.why-node");
  #reasons = h("div.reasons");
  #choices = h("div.choices");
  #source = h("div.source");
  #commands = h("div.commands");
  #values = h("div.values");
  #scores = h("div.scores");
  /** For buttons that act on the node. */
  nodeTools = h("div.node-tools");
  #ofTick = [section("Commands", this.#commands), section("Blackboard", this.#values), section("Scores", this.#scores)];
  element = h(
    "div.inspector-watch",
    {},
    this.#head,
    section("Node", this.#node, this.#reasons, this.#choices, this.#source, this.nodeTools),
    this.#ofTick,
  );

  /** @param {Actions} actions */
  constructor(actions) {
    this.actions = actions;
    this.showTick(null, "");
  }

  /**
   * @param {import("./watcher.js").Frame | null} frame
   * @param {string} colour of its side
   */
  showTick(frame, colour) {
    const tick = frame?.own;
    this.#head.hidden = !frame;
    const lengths = [tick?.commands.length, Object.keys(tick?.values ?? {}).length, tick?.scores.length];
    this.#ofTick.forEach((part, n) => (part.hidden = !lengths[n]));
    if (!frame) return;
    const alarms = [frame.problem, tick?.error, tick?.doubt].filter(Boolean);
    fill(
      this.#head,
      h("h2", {}, h("i.dot", { style: { background: colour } }), frame.unit, frame.absent && pill("failed", frame.absent)),
      h("div.faint", {}, [`${frame.side} ${frame.role}`.trim(), tick?.when, frame.note].filter(Boolean).join(" · ")),
      alarms.map((words) => h("div.alarm", {}, words)),
      tick && !tick.error && h("button.doing", { onclick: follow, title: "Follow the unit in the tree" }, tick.doing.join(" › ") || "Nothing: the tree failed"),
      tick?.says && h("q", {}, tick.says),
    );
    if (!tick) return;
    const commands = tick.commands.map(([verb, text]) => h("div", {}, pill(VERBS[verb] ?? "failed", verb), h("code", {}, text)));
    fill(this.#commands, commands);
    fill(this.#scores, tick.scores.map((table) => this.#table(table)));
    const groups = Object.entries(tick.values).map(([title, values]) => [h("h3", {}, title), ...this.#rows(title, values, 0)]);
    const focused = this.#values.querySelector(":focus")?.getAttribute("data-value");
    fill(this.#values, groups.flat());
    [...this.#values.querySelectorAll("button")].find((one) => one.dataset.value === focused)?.focus();
  }

  /**
   * @param {import("../tree/model.js").Tree} tree
   * @param {Box | undefined} box
   * @param {Shown | null} shown
   * @param {import("./visits.js").Why} [why]
   */
  showNode(tree, box, shown, why) {
    const outcome = why && pill(OUTCOMES[why.outcome] ?? why.outcome, why.outcome.replace("unreached", "not reached"));
    fill(this.#node, box ? [h("b", {}, box.label), outcome] : h("span.faint", {}, "Select a node in the tree."));
    const reasons = (why?.reasons ?? []).map(([text, details, place, source]) =>
      h("p", { title: place && `${place}  ${source}` }, text, details.map((detail) => h("code", {}, detail))),
    );
    fill(this.#reasons, reasons, box?.about && h("p.about", {}, box.about));
    fill(this.#choices, box && shown ? shown.route(box).flatMap((step) => this.#others(step, box, shown)) : []);
    if (!box?.source) return fill(this.#source);
    const [file, first, last] = box.source;
    const { name, lines } = tree.files[file];
    const own = lines.slice(first - 1, last);
    const indent = Math.min(...own.filter((line) => line.trim()).map((line) => line.search(/\S/)));
    const open = this.#source.querySelector("details")?.open ?? !shown;
    const text = h("pre", {}, own.map((line) => line.slice(indent)).join("\n"));
    fill(this.#source, h("details", { open }, h("summary.clip", { title: name }, `${name.split(/[\\/]/).at(-1)}:${first}`), text));
  }

  /**
   * The other calls and passes that the tick made at a step on the way to a box.
   * @type {(step: Box, box: Box, shown: Shown) => HTMLElement[]}
   */
  #others(step, box, shown) {
    /** @type {(words: string, tone: string, current: boolean, onclick: () => void) => HTMLElement} */
    const choice = (words, tone, current, onclick) =>
      h("button.item", { onclick, "aria-current": String(current) }, h("span.badge", { class: `tone-${tone}` }), h("span.clip", {}, words));
    const isCall = (/** @type {Box} */ call) => call === shown.calls.get(step.panel);
    const callers = step.parent ? [] : step.panel.callers.filter((call) => shown.visits.has(call) || isCall(call));
    const calls = callers.map((call) =>
      choice(fullLabel(call), shown.visitOf(call)?.tone ?? "idle", isCall(call), () => this.actions.showCall(call)),
    );
    const passes = (shown.passes.get(step) ?? []).map((index) => {
      const { pass, tone } = shown.tick.visits[index];
      return choice(pass ?? "", tone, index === shown.visits.get(step), () => this.actions.showVisit(index, box));
    });
    /** @type {(title: string, rows: HTMLElement[]) => HTMLElement[]} */
    const group = (title, rows) => (rows.length > 1 ? [h("h3", {}, title), h("div.options", {}, rows)] : []);
    return [...group(`Calls of ${step.panel.name}`, calls), ...group(`Passes of ${step.parent?.label ?? step.label}`, passes)];
  }

  /** @param {Tick["scores"][number]} table */
  #table({ node, visit, rows, count }) {
    const sizes = rows.flatMap((row) => row.size ?? []);
    const [least, most] = [Math.min(...sizes), Math.max(...sizes)];
    const floor = Math.min(0, least - (most - least) / 10);
    const lines = rows.map(({ label, score, size, text, rank, eligible }) => {
      const share = size === null ? 0 : (size - floor) / (most - floor) || 0;
      return h(
        "div.score",
        { class: rank === 1 ? "won" : !eligible && "out", style: { "--share": `${100 * share}%` }, title: `${label}\n${text}` },
        [h("span.clip", {}, label), h("b", {}, eligible ? score : "ruled out")],
        text !== score && h("span.faint.clip", {}, text),
      );
    });
    const open = this.#tables.get(node) ?? rows.some((row) => row.rank);
    /** @type {HTMLElement} */
    const title = h("summary", { onclick: () => this.#tables.set(node, !title.closest("details")?.open) }, h("b", {}, node), ` ${count} tried`);
    const show = h("button.quiet", { onclick: () => this.actions.showVisit(visit) }, "Show in the tree");
    return h("details", { open }, title, h("div.options", {}, lines), show);
  }

  /** @type {(key: string, values: Value[], depth: number) => HTMLElement[]} */
  #rows(key, values, depth) {
    return values.flatMap(({ name, text, changed, was, parts }) => {
      const own = `${key}\n${name}`;
      const open = this.opened.has(own);
      const onclick = () => {
        if (!this.opened.delete(own)) this.opened.add(own);
        this.actions.reload();
      };
      const folds = parts !== undefined && { onclick, "aria-expanded": String(open), "data-value": own };
      const row = h(
        folds ? "button.value" : "div.value",
        { ...folds, class: changed && "changed", style: { "--depth": depth } },
        [h("span.clip", { title: name }, name), h("span", {}, text, was && h("span.faint", {}, ` ${was}`))],
      );
      const inside = parts ?? [{ name: "…", text: "Open the recording with bt studio to see these." }];
      return [row, ...(folds && open ? this.#rows(own, inside, depth + 1) : [])];
    });
  }
}
