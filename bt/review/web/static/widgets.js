// Small parts that every mode uses.

import { fill, h } from "./dom.js";

/** @typedef {import("./dom.js").Child} Child */

/**
 * A titled part of a panel, which folds.
 * @param {string} title
 * @param {...(Child | Child[])} children
 */
export function section(title, ...children) {
  return h("details.section", { open: true }, h("summary", {}, title), ...children);
}

/**
 * Pages of which one shows. `show` turns to a page by its title.
 * @param {Record<string, HTMLElement>} pages
 * @param {(title: string) => void} [onShow]
 */
export function tabs(pages, onShow) {
  const body = h("div.tab-page", { role: "tabpanel" });
  const buttons = Object.fromEntries(
    Object.keys(pages).map((title) => [title, h("button", { role: "tab", onclick: () => show(title) }, title)]),
  );
  /** @param {string} title */
  function turn(title) {
    for (const name in buttons) buttons[name].ariaSelected = String(name === title);
    if (pages[title].parentNode !== body) fill(body, pages[title]);
  }
  /** @param {string} title */
  function show(title) {
    turn(title);
    onShow?.(title);
  }
  turn(Object.keys(pages)[0]);
  const element = h("div.tabs", {}, h("div.tab-bar", { role: "tablist" }, Object.values(buttons)), body);
  return { element, show, buttons };
}

/**
 * Show these in a mode's `.welcome`, in place of the whole window; with none, the window is back.
 * @param {HTMLElement} welcome
 * @param {...Child} children
 */
export function greet(welcome, ...children) {
  fill(welcome, ...children);
  welcome.hidden = !children.length;
  if (welcome.isConnected) document.body.classList.toggle("welcoming", !welcome.hidden);
}

/**
 * Say something in a corner, for a while.
 * @param {string} message
 */
export function toast(message, { error = false } = {}) {
  document.querySelector(".toast")?.remove();
  const note = h("div.toast", { role: error ? "alert" : "status", onclick: () => note.remove() }, message);
  document.body.append(note);
  setTimeout(() => note.remove(), error ? 12000 : 3500);
}

/**
 * Ask in a dialog. It gives the label of the button that was pressed, or "" for Cancel. Enter presses the first.
 * @param {string} title
 * @param {Child | Child[]} body
 * @param {string[]} choices
 * @returns {Promise<string>}
 */
export function dialog(title, body, choices) {
  const buttons = choices.map((label, index) => h("button", { value: label, class: !index && "primary" }, label));
  const cancel = h("button", { type: "button", onclick: () => box.close() }, choices.length ? "Cancel" : "Close");
  const form = h("form", { method: "dialog" }, h("h2", {}, title), body, h("footer", {}, buttons, cancel));
  const box = h("dialog", { "aria-label": title }, form);
  document.body.append(box);
  box.showModal();
  box.querySelector("input")?.select();
  return new Promise((resolve) => {
    box.addEventListener("close", () => {
      box.remove();
      resolve(box.returnValue);
    });
  });
}

/**
 * Ask for one line. It gives "" for Cancel.
 * @param {string} title
 * @param {string} label
 * @param {string[]} [suggestions]
 */
export async function askText(title, label, value = "", verb = "OK", suggestions = []) {
  const input = h("input", { value, required: true, spellcheck: "false", list: "suggestions" });
  const options = suggestions.map((one) => h("option", { value: one }));
  const body = [h("label.stacked", {}, label, input), h("datalist", { id: "suggestions" }, options)];
  return (await dialog(title, body, [verb])) && input.value.trim();
}
