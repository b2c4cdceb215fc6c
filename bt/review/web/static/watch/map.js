// The world's map: terrain, layers and pieces on a canvas that zooms and pans.

import { fill, h } from "../dom.js";
import { Sides } from "./sides.js";

/**
 * @typedef {[id: string, side: string | null, kind: string, symbol: string, x: number, y: number]} Piece
 * @typedef {[x: number, y: number, amount: number]} Cell
 * @typedef {{stamp: string, terrain: string[] | null, pieces: Piece[], layers: Record<string, Cell[]>}} WorldMap
 */

/** @type {Record<string, string>} */
const GROUND = { " ": "#1b2330", "#": "#465166", "~": "#1c4670", ":": "#273243" };
const LAYER_COLOURS = ["#ffc94d", "#5fe0b7", "#ff8ad1", "#9fb4ff"];
const [REACH, LETTERS_FROM] = [16, 5.5];

export class MapView {
  sides = new Sides();
  /** Of the terrain that it has. */
  stamp = "";
  /** @type {{has(id: string): boolean}} */
  marked = new Set();
  /** @type {Piece[]} */
  #pieces = [];
  /** @type {Record<string, Cell[]>} */
  #layers = {};
  /** @type {Map<string, string>} Nothing is dropped, so that the legend keeps still. */
  #kinds = new Map();
  #hidden = new Set();
  #selected = "";
  #legendKey = "";
  /** @type {{x: number, y: number, scale: number} | null} The middle, and pixels a tile. Without one, all fits. */
  #camera = null;
  #bounds = { left: 0, top: 0, right: 1, bottom: 1 };
  /** @type {Map<number, {x: number, y: number}>} */
  #pointers = new Map();
  #dragged = 0;
  #ground = h("canvas", { width: 0, height: 0 });
  #canvas = h("canvas", { role: "img", "aria-label": "The map" });
  #tip = h("div.map-tip", { hidden: true });
  #legend = h("div.legend");
  #follow = h("input", { type: "checkbox", onchange: () => this.draw() });

  /** @param {(piece: Piece) => void} onPick */
  constructor(onPick) {
    const canvas = this.#canvas;
    /** @type {(label: string, title: string, onclick: () => void) => HTMLElement} */
    const button = (label, title, onclick) => h("button.quiet", { title, "aria-label": title, onclick }, label);
    const bar = h(
      "div.tree-bar",
      {},
      [h("b", {}, "Map"), h("span.caption"), h("label", { title: "Keep the unit in the middle" }, this.#follow, "Follow")],
      button("−", "Zoom the map out", () => this.#zoom(1 / 1.5)),
      button("Fit", "Show the whole map", () => this.#look(null)),
      button("+", "Zoom the map in", () => this.#zoom(1.5)),
    );
    this.element = h("div.map", {}, bar, h("div.map-frame", {}, canvas, this.#tip), this.#legend);
    new ResizeObserver(() => this.draw()).observe(canvas);
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.#zoom(Math.exp(-Math.max(-60, Math.min(60, event.deltaY)) / 200), event.offsetX, event.offsetY);
    };
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      if (!this.#pointers.size) this.#dragged = 0;
      this.#pointers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    };
    canvas.onpointermove = (event) => this.#moved(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.#pointers.delete(event.pointerId);
    canvas.onpointerleave = () => (this.#tip.hidden = true);
    canvas.onclick = (event) => {
      // Clicking again goes through the pieces that stand together.
      const near = this.#dragged > 4 ? [] : this.#near(event.offsetX, event.offsetY);
      if (near.length) onPick(near[(near.findIndex(([id]) => id === this.#selected) + 1) % near.length]);
    };
  }

  /** @param {Sides} sides of another match */
  reset(sides) {
    [this.sides, this.stamp, this.#camera, this.#kinds] = [sides, "", null, new Map()];
  }

  /**
   * @param {WorldMap} map
   * @param {string} selected a piece's id
   */
  show({ stamp, terrain, pieces, layers }, selected) {
    if (terrain) this.#paintGround(terrain);
    [this.stamp, this.#layers, this.#selected] = [stamp, layers, selected];
    this.#pieces = pieces.filter((piece) => piece[4] !== null && piece[5] !== null);
    const bounds = this.#bounds;
    for (const [, , kind, symbol, x, y] of this.#pieces) {
      this.#kinds.set(kind, symbol);
      if (this.#ground.width) continue;
      [bounds.left, bounds.right] = [Math.min(bounds.left, x), Math.max(bounds.right, x + 1)];
      [bounds.top, bounds.bottom] = [Math.min(bounds.top, y), Math.max(bounds.bottom, y + 1)];
    }
    this.#drawLegend();
    this.draw();
  }

  draw() {
    const canvas = this.#canvas;
    const pen = canvas.getContext("2d");
    if (!pen || !canvas.clientWidth) return;
    [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    const own = this.#pieces.find(([id]) => id === this.#selected);
    if (own && this.#follow.checked) this.#camera = { ...this.#view, x: own[4] + 0.5, y: own[5] + 0.5 };
    const { scale } = this.#view;
    const at = this.#projection();
    pen.imageSmoothingEnabled = false;
    const { width, height } = this.#ground;
    if (width && height) pen.drawImage(this.#ground, ...at(-0.5, -0.5), width * scale, height * scale);
    const radius = Math.max(3, Math.min(6, 80 / Math.sqrt(this.#pieces.length)), Math.min(13, scale * 0.55));
    /** @type {(x: number, y: number, size: number) => void} */
    const disc = (x, y, size) => {
      pen.beginPath();
      pen.arc(...at(x, y), size, 0, 7);
    };
    Object.entries(this.#layers).forEach(([name, cells], index) => {
      const most = cells.reduce((most, cell) => Math.max(most, Math.abs(cell[2])), 0) || 1;
      pen.fillStyle = pen.strokeStyle = LAYER_COLOURS[index % LAYER_COLOURS.length];
      for (const [x, y, amount] of this.#hidden.has(`layer ${name}`) ? [] : cells) {
        // A few amounts are rings that show round their pieces; a field of them is shaded tiles.
        const share = Math.abs(amount) / most;
        if (cells.length >= 100) {
          pen.globalAlpha = 0.7 * share;
          pen.fillRect(...at(x - 0.5, y - 0.5), scale, scale);
        } else if (share) {
          disc(x, y, radius * (1 + 2.5 * Math.sqrt(share)));
          pen.globalAlpha = 0.1;
          pen.fill();
          pen.globalAlpha = 0.8;
          pen.stroke();
        }
      }
    });
    Object.assign(pen, { globalAlpha: 1, textAlign: "center", textBaseline: "middle" });
    pen.font = `700 ${Math.round(radius * 1.4)}px system-ui, sans-serif`;
    for (const [id, side, , symbol, x, y] of [...this.#visible(), ...(own ? [own] : [])]) {
      disc(x, y, radius);
      pen.fillStyle = this.sides.colour(side);
      pen.fill();
      const marked = this.marked.has(id);
      [pen.strokeStyle, pen.lineWidth] = marked ? ["#ffd466", 3] : ["#10151d", 1];
      pen.stroke();
      pen.fillStyle = side ? "white" : "#10151d";
      if (radius >= LETTERS_FROM) pen.fillText(symbol, ...at(x, y + 0.5 / scale));
    }
    if (!own) return;
    disc(own[4], own[5], radius + 4);
    [pen.strokeStyle, pen.lineWidth] = ["white", 2];
    pen.stroke();
  }

  get #view() {
    const { left, top, right, bottom } = this.#bounds;
    const { clientWidth, clientHeight } = this.#canvas;
    const scale = Math.max(1e-9, Math.min((clientWidth - 16) / (right - left), (clientHeight - 16) / (bottom - top)));
    return this.#camera ?? { x: (left + right) / 2, y: (top + bottom) / 2, scale };
  }

  /** @returns {(x: number, y: number) => [number, number]} from a tile to the pixel at its middle */
  #projection() {
    const view = this.#view;
    const [across, down] = [this.#canvas.clientWidth / 2, this.#canvas.clientHeight / 2];
    return (x, y) => [across + (x + 0.5 - view.x) * view.scale, down + (y + 0.5 - view.y) * view.scale];
  }

  #visible() {
    return this.#pieces.filter(([, side, kind]) => !this.#hidden.has(`side ${side}`) && !this.#hidden.has(`kind ${kind}`));
  }

  /** @param {{x: number, y: number, scale: number} | null} camera */
  #look(camera) {
    if (!camera) this.#follow.checked = false;
    this.#camera = camera;
    this.draw();
  }

  /** @param {number} factor What is at that pixel stays there. */
  #zoom(factor, x = this.#canvas.clientWidth / 2, y = this.#canvas.clientHeight / 2) {
    const view = this.#view;
    const scale = Math.min(200, view.scale * factor);
    const shift = 1 / view.scale - 1 / scale;
    const { clientWidth, clientHeight } = this.#canvas;
    this.#look({ x: view.x + (x - clientWidth / 2) * shift, y: view.y + (y - clientHeight / 2) * shift, scale });
  }

  /** @param {PointerEvent} event */
  #moved({ pointerId, offsetX: x, offsetY: y }) {
    const from = this.#pointers.get(pointerId);
    if (!from) return this.#hover(x, y);
    this.#pointers.set(pointerId, { x, y });
    if ((this.#dragged += Math.hypot(x - from.x, y - from.y)) <= 4) return;
    const other = [...this.#pointers].find(([id]) => id !== pointerId)?.[1];
    const view = this.#view;
    if (other) {
      const factor = Math.hypot(x - other.x, y - other.y) / Math.hypot(from.x - other.x, from.y - other.y);
      if (factor && Number.isFinite(factor)) this.#zoom(factor, other.x, other.y);
    } else {
      this.#follow.checked = false;
      this.#look({ ...view, x: view.x - (x - from.x) / view.scale, y: view.y - (y - from.y) / view.scale });
    }
  }

  /** @type {(x: number, y: number) => Piece[]} The nearest piece, and those that stand with it. */
  #near(x, y) {
    const at = this.#projection();
    const found = this.#visible().map((piece) => {
      const [across, down] = at(piece[4], piece[5]);
      return { piece, away: Math.hypot(across - x, down - y) };
    });
    const least = found.reduce((least, { away }) => Math.min(least, away), REACH);
    const near = found.filter(({ away }) => away < Math.min(REACH, least + 2)).map(({ piece }) => piece);
    return near.some(([, side]) => side) ? near.filter(([, side]) => side) : near;
  }

  /** @type {(x: number, y: number) => void} */
  #hover(x, y) {
    const at = this.#projection();
    const reach = Math.max(4, this.#view.scale / 2);
    const isHere = (/** @type {Cell} */ cell) => at(cell[0], cell[1]).every((one, n) => Math.abs(one - [x, y][n]) <= reach);
    const lines = [
      ...this.#near(x, y).map(([id, , kind]) => `${id} (${kind})`),
      ...Object.entries(this.#layers).flatMap(([name, cells]) => cells.filter(isHere).map((one) => `${name}: ${one[2]}`)),
    ];
    this.#tip.textContent = lines.slice(0, 8).join("\n");
    this.#tip.hidden = !lines.length;
  }

  /** @param {string[]} rows */
  #paintGround(rows) {
    const ground = this.#ground;
    [ground.width, ground.height] = [rows.reduce((most, row) => Math.max(most, row.length), 0), rows.length];
    this.#bounds = { left: 0, top: 0, right: ground.width || 1, bottom: ground.height || 1 };
    const pen = /** @type {CanvasRenderingContext2D} */ (ground.getContext("2d"));
    rows.forEach((row, y) => {
      for (const run of row.padEnd(ground.width).matchAll(/(.)\1*/g)) {
        pen.fillStyle = GROUND[run[1]] ?? GROUND[" "];
        pen.fillRect(run.index, y, run[0].length, 1);
      }
    });
  }

  #drawLegend() {
    const sides = [...new Set([...this.sides.names, ...this.#pieces.flatMap(([, side]) => side ?? [])])];
    const layers = Object.keys(this.#layers);
    const key = JSON.stringify([sides, layers, [...this.#kinds]]);
    if (key === this.#legendKey) return;
    this.#legendKey = key;
    /** @type {(sort: string, name: string, sign: HTMLElement) => HTMLElement} */
    const chip = (sort, name, sign) => {
      const id = `${sort} ${name}`;
      const onclick = () => {
        if (!this.#hidden.delete(id)) this.#hidden.add(id);
        button.ariaPressed = String(!this.#hidden.has(id));
        this.draw();
      };
      const button = h("button.chip", { onclick, title: `Show or hide this ${sort}` }, sign, name);
      button.ariaPressed = String(!this.#hidden.has(id));
      return button;
    };
    const dot = (/** @type {string} */ background) => h("i.dot", { style: { background } });
    fill(
      this.#legend,
      sides.map((side) => chip("side", side, dot(this.sides.colour(side)))),
      layers.map((name, n) => chip("layer", name, dot(LAYER_COLOURS[n % LAYER_COLOURS.length]))),
      [...this.#kinds].map(([kind, symbol]) => chip("kind", kind, h("b", {}, symbol))),
    );
  }
}
