// Answers Watch's requests from the ticks that bt/review/web/embedded.py has put in the page.

/**
 * @typedef {import("../watch/visits.js").Why} Why
 * @typedef {import("../watch/visits.js").Tick & {whys: Record<string, Why>, note: string, map: number | null}} Tick
 * @typedef {[tick: number, now: number, changed: boolean, doing: string]} Entry
 * @typedef {{name: string, id: string, side: string, role: string, heat: object, recorded: number, closed: boolean, index: Entry[], chunks: string[]}} Unit
 * @typedef {{unit?: string, tick: number | null}} At
 */

const TRACK = 100;

/**
 * It unpacks one chunk at a time.
 * @param {number} size of a chunk
 * @returns {(chunks: string[], position: number) => Promise<any>}
 */
function reader(size) {
  let [text, entries] = ["", Promise.resolve([])];
  return async (chunks, position) => {
    if (text !== (text = chunks[Math.floor(position / size)])) {
      const packed = new Blob([Uint8Array.from(atob(text), (one) => one.charCodeAt(0))]);
      entries = new Response(packed.stream().pipeThrough(new DecompressionStream("deflate"))).json();
    }
    return (await entries)[position % size];
  };
}

/**
 * @param {import("../tree/model.js").Tree} tree
 * @param {{units: Unit[], heat: object, chunk: number, tick: number | null, sides: string[], maps: string[], terrains: string[][]}} data
 * @param {import("../watch/watcher.js").Watcher} watcher
 * @returns {Record<string, (request: any) => any>}
 */
export function recordedRoutes(tree, { units, heat, chunk, tick: wanted, sides, maps, terrains }, watcher) {
  const [tickIn, mapIn] = [reader(chunk), reader(chunk)];

  /**
   * A tick that was not kept gives the next in the direction of travel.
   * @param {At} at
   * @returns {[Unit, number]} the unit, and a position in its index
   */
  function find({ unit: name, tick }) {
    const unit = units.find((one) => one.name === name) ?? units[0];
    const number = tick ?? wanted ?? 0;
    const last = Math.max(0, unit.index.findLastIndex((entry) => entry[0] <= number));
    const onwards = watcher.frame?.unit === name && unit.index[last][0] === watcher.frame?.tick && number > unit.index[last][0];
    return [unit, onwards ? Math.min(last + 1, unit.index.length - 1) : last];
  }

  /** @type {(unit: Unit, position: number) => Promise<Tick>} */
  const tickOf = (unit, position) => tickIn(unit.chunks, position);

  /** @type {(number: number, known: string) => Promise<import("../watch/map.js").WorldMap>} */
  async function mapOf(number, known) {
    const [ground, pieces, layers] = await mapIn(maps, number);
    return { stamp: String(ground), terrain: String(ground) === known ? null : terrains[ground], pieces, layers };
  }

  /** @type {(other: Unit, at: At) => Entry | undefined} Its last tick by that game time. */
  function sameTime(other, at) {
    const [unit, position] = find(at);
    return other === unit ? unit.index[position] : other.index.findLast((entry) => entry[1] <= unit.index[position][1]);
  }

  /** @type {(other: Unit, at: At) => string} */
  function doing(other, at) {
    const [unit, position] = find(at);
    const entry = sameTime(other, at);
    if (!entry) return "(not yet)";
    return other.closed && entry === other.index.at(-1) && entry[1] < unit.index[position][1] ? "(gone)" : entry[3];
  }

  /** @type {(unit: Unit, tick: number) => import("../watch/timeline.js").Moments["track"]} */
  function track({ index }, tick) {
    const [start, stop] = [index[0][0], index[index.length - 1][0] + 1];
    const [first, length] = [tick - ((tick - start) % TRACK), Math.min(TRACK, stop - start)];
    /** @type {[number, number, string][]} */
    const spans = [];
    for (const [number, , , doing] of index.filter(([number]) => number >= first && number < first + length)) {
      const last = spans.at(-1);
      if (last?.[2] === doing && last[1] === number - 1) last[1] = number;
      else spans.push([number, number, doing]);
    }
    return { first, length, spans };
  }

  return {
    "watch/open": () => ({ sides }),
    "watch/tree": () => tree,
    "watch/survey": ({ at, subject }) => ({ result: { overlay: subject === "heat" ? heat : find(at)[0].heat } }),

    async "watch/frame"({ at, terrain }) {
      const [unit, position] = find(at);
      const { name, id, side, role, index, recorded } = unit;
      const own = await tickOf(unit, position);
      const [tick, now] = index[position];
      const kept = index.length < recorded && `the page keeps ${index.length} of its ${recorded} ticks`;
      const note = [own.note.replace(/^[; ]+/, ""), kept].filter(Boolean).join(" · ");
      const extent = { word: "tick", first: index[0][0], last: index[index.length - 1][0], finished: true };
      const time = { tick, now: now === tick ? "" : String(Number(now.toFixed(3))), track: track(unit, tick) };
      const map = own.map === null ? null : await mapOf(own.map, terrain);
      return { unit: name, id, side, role, note, tree: 0, own, map, ...extent, ...time };
    },

    "watch/units"({ at, search, start, count }) {
      const words = /** @type {string} */ (search).toLowerCase().split(/\s+/);
      const found = units.filter((one) => words.every((word) => `${one.name} ${one.side} ${one.role}`.toLowerCase().includes(word)));
      const rows = found.slice(start, start + count).map((one) => [one.name, one.side, one.role, doing(one, at)]);
      const index = found.indexOf(find(at)[0]);
      return { total: found.length, start, rows, index: index < 0 ? null : index };
    },

    "watch/select"({ at, unit, piece }) {
      const lives = units.filter((one) => (piece ? one.id === piece : one.name === unit));
      const other = lives.findLast((one) => sameTime(one, at)) ?? lives[0];
      if (!other) return { news: `${piece} does not play this tree.` };
      return { unit: other.name, tick: (sameTime(other, at) ?? other.index[0])[0] };
    },

    "watch/move"({ at, how, amount }) {
      const [{ name, index }, position] = find(at);
      const last = index.length - 1;
      const to = {
        next: index.findIndex((entry, n) => n > position && entry[2]),
        previous: index.findLastIndex((entry, n) => n < position && entry[2]),
        play: position + amount <= last ? position + amount : -1,
      }[/** @type {"next" | "previous" | "play"} */ (how)];
      const [edge, news] = how === "previous" ? [0, `This is where ${name} begins.`] : [last, `This is ${name}'s last tick.`];
      return { unit: name, tick: index[to < 0 ? edge : to][0], done: true, news: to < 0 ? news : "" };
    },

    // A node that was not reached has the reason of the branch at which the tick turned away from it.
    async "watch/why"({ at }) {
      const { shown, node } = watcher;
      const { whys } = await tickOf(...find(at));
      if (!shown || !node) return undefined;
      const route = shown.route(node);
      const reasons = route.map((box, n) => whys[`${shown.visits.get(box)}`] ?? whys[`${shown.visits.get(route[n - 1])}/${box.id}`]);
      const last = reasons.findLastIndex(Boolean);
      if (last === route.length - 1) return reasons[last];
      const turnedAway = last >= 0 && !whys[`${shown.visits.get(route[last])}`];
      const words = turnedAway ? `It is part of '${route[last].label}'.` : "This tick has nothing on record for it.";
      const outcome = shown.visits.has(node) ? "interrupted" : "unreached";
      return { outcome, reasons: [...(turnedAway ? reasons[last].reasons : []), [words, [], "", ""]] };
    },
  };
}
