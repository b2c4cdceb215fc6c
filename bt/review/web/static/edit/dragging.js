// Dragging a node, or something from the palette, to a place in the tree.

import { h } from "../dom.js";
import { toast } from "../widgets.js";
import { holds } from "./commands.js";

/** @typedef {import("./session.js").Node} Node */

const [SLACK, EDGE, SPEED] = [5, 40, 12];
const HOLD = 300;

/**
 * Call it when a button goes down. Nothing happens unless the pointer then moves. A finger must rest on a node
 * first, or it scrolls.
 * @param {import("./session.js").Session} session
 * @param {PointerEvent} down
 * @param {{label: string, node?: Node}} what
 * @param {(target: Node, where: string, node: Node) => unknown} drop
 */
export function drag(session, down, { label, node }, drop) {
  if (down.button || !down.isPrimary) return;
  const { tree } = session;
  const [ghost, listening] = [h("div.ghost", {}, label), new AbortController()];
  let [x, y] = [down.clientX, down.clientY];
  /** @type {{target: Node, where: string, marked: HTMLElement} | undefined} */
  let aim;
  const holding = node && down.pointerType === "touch" ? setTimeout(lift, HOLD) : undefined;

  function takeAim() {
    delete aim?.marked.dataset.drop;
    aim = undefined;
    const under = document.elementFromPoint(x, y);
    const card = under?.closest(".card") ?? under?.closest("li")?.firstElementChild;
    const target = /** @type {Node | undefined} */ (tree.boxAt(card ?? null));
    const lifted = node && tree.latest(node);
    if (!card?.parentElement || !target || (lifted && `${target.key}/`.startsWith(`${lifted.key}/`))) return;
    const { top, height } = card.getBoundingClientRect();
    const [share, nests] = [(y - top) / height, holds(session, target.kind)];
    const inside = !target.fields.length || (nests && (!target.parent || (share > 0.3 && share < 0.75)));
    const where = inside ? "inside" : share < 0.5 ? "before" : "after";
    aim = { target, where, marked: card.parentElement };
    aim.marked.dataset.drop = where;
  }

  function scroll() {
    if (!ghost.isConnected) return;
    const frame = tree.scroller.getBoundingClientRect();
    const step =
      x < frame.left || x > frame.right ? 0 : y < frame.top + EDGE ? -SPEED : y > frame.bottom - EDGE ? SPEED : 0;
    if (step) {
      tree.scroller.scrollTop += step;
      takeAim();
    }
    requestAnimationFrame(scroll);
  }

  function lift() {
    document.body.append(ghost);
    if (node) tree.cardOf(node)?.parentElement?.classList.add("lifted");
    requestAnimationFrame(scroll);
    follow();
  }

  function follow() {
    ghost.style.translate = `${x + 12}px ${y + 12}px`;
    takeAim();
  }

  /** @param {PointerEvent} event */
  function move(event) {
    [x, y] = [event.clientX, event.clientY];
    if (ghost.isConnected) follow();
    else if (Math.hypot(x - down.clientX, y - down.clientY) >= SLACK) (holding ? end : lift)();
  }

  /** @param {Event} event which would scroll, or open a menu */
  function suppress(event) {
    if (!ghost.isConnected) return;
    event.preventDefault();
    event.stopPropagation();
  }

  function end() {
    clearTimeout(holding);
    listening.abort();
    ghost.remove();
    delete aim?.marked.dataset.drop;
    tree.element.querySelector(".lifted")?.classList.remove("lifted");
  }

  function release() {
    if (ghost.isConnected) {
      const noClick = (/** @type {Event} */ event) => event.stopPropagation();
      addEventListener("click", noClick, true);
      setTimeout(() => removeEventListener("click", noClick, true));
    }
    end();
    if (!aim) return;
    const { target, where } = aim;
    session.inTurn(() => {
      // An edit that was being saved, or another editor's, may have moved either.
      const [to, dragged] = [target, node ?? target].map((one) => tree.latest(one));
      return to && dragged ? drop(to, where, dragged) : toast(`The tree changed meanwhile. Drag ${label} again.`);
    });
  }

  const { signal } = listening;
  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", release, { signal });
  addEventListener("pointercancel", end, { signal });
  addEventListener("touchstart", (event) => event.touches.length > 1 && end(), { signal });
  for (const type of ["touchmove", "contextmenu"]) addEventListener(type, suppress, { signal, capture: true, passive: false });
  addEventListener("keydown", (event) => event.key === "Escape" && end(), { signal });
}
