// Errors and warnings: in a list, under fields, and as marks on the tree.

import { fill, h } from "../dom.js";

/** @typedef {import("./session.js").Problem} Problem @typedef {import("./session.js").Session} Session */

/**
 * @param {Problem} problem
 * @param {Session} [session] with it, a known fix gets a button
 */
export function problemElement({ file, message, hint, warning, fix }, session) {
  const basis = session?.basis();
  /** @param {Event} event */
  const onclick = (event) => {
    event.stopPropagation();
    return session?.inTurn(() => session.apply("Fix", { do: "fix", spot: [file, []], splice: fix }, basis));
  };
  return h(
    "div.problem",
    { class: warning ? "tone-warning" : "tone-error" },
    h("span", {}, message, hint ? h("span.faint", {}, ` — ${hint}`) : null),
    !!fix && !!session && h("button", { onclick }, "Fix"),
  );
}

/**
 * @param {Session} session
 * @param {(problem: Problem) => void} goTo
 */
export function problemList(session, goTo) {
  const element = h("div.problem-list");

  /** @param {Problem} problem */
  function row(problem) {
    const where = `${problem.file.replace("shipped:", "")}:${problem.line}`;
    const link = h("button.quiet.faint", {}, where);
    return h("div.problem-row", { onclick: () => goTo(problem) }, problemElement(problem, session), link);
  }

  session.addEventListener("problems", () => {
    const { problems } = session;
    /** @type {Record<number, import("../tree/model.js").Mark>} */
    const marks = {};
    for (const { file, at, warning } of problems) {
      const node = session.nodeAt([file, at]);
      const tone = warning ? "warning" : "error";
      if (node && marks[node.id]?.tone !== "error") marks[node.id] = { tone, badge: tone };
    }
    session.tree.overlay({ marks });
    fill(element, problems.length ? problems.map(row) : h("p.empty", {}, "No problems."));
  });
  return element;
}
