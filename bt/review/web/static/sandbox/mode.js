// Sandbox: play any tree without a game. Its ticks are shown by Watch's parts.

import { ask } from "../api.js";
import { chord, h, isTyping } from "../dom.js";
import { onFiles, project, refreshFiles, sortOf } from "../files.js";
import { go, onPlace, place } from "../store.js";
import { Watcher } from "../watch/watcher.js";
import { askText, dialog, greet, section, tabs, toast } from "../widgets.js";
import { field } from "./form.js";
import { commandRows, logTable, teamRows } from "./lists.js";
import { patch } from "./patch.js";
import { scenariosPage } from "./scenarios.js";

const HOMES = { inputs: "Inputs", order: "Orders", report: "Reports", blackboard: "Memory", team: "Team memory" };
const STEP_EVERY = 250;

/** @type {import("../shell.js").Mode} */
export const sandbox = {
  name: "sandbox",
  title: "Sandbox",
  sorts: ["tree"],
  create(tree) {
    const watcher = new Watcher(tree, "sandbox", { keys: false });
    /** @type {import("./lists.js").State | null} */
    let state = null;
    /** @type {object | null} */
    let running = null;
    /** @type {Promise<unknown>} Requests go in the order in which the user made them. */
    let queue = Promise.resolve();
    let covering = false;

    const [team, commands, log] = [h("div"), h("div"), h("div")];
    const [welcome, broken] = [h("div.welcome", { hidden: true }), h("div.banner.error", { hidden: true })];
    const past = h("div.banner", { hidden: true }, "This is an earlier turn.", h("button", { onclick: () => refresh(true) }, "Back to now"));
    const homes = Object.entries(HOMES).map(([home, title]) => {
      const body = h("div.form-part");
      return { home, body, element: section(title, body) };
    });
    const prompt = h("input", { type: "checkbox", role: "switch", checked: true });
    const time = h("input", { type: "number", min: 0, step: "any", value: 1 });
    const doneAfter = h("input", { type: "number", min: 1, placeholder: "never" });
    const clock = h("span.sandbox-clock");
    const runButton = h("button", { onclick: run, title: "Run or pause (P)" }, "Run");
    const scenarios = scenariosPage(tree);
    const dock = tabs({ "What happened": log, Scenarios: scenarios.element }, (title) => cover(title === "Scenarios"));

    /** @type {<T>(work: () => Promise<T>) => Promise<T>} */
    function inTurn(work) {
      const done = queue.then(work);
      queue = done.catch(() => {});
      return done;
    }

    /** @type {(route: string, request?: object) => Promise<any>} */
    const call = (route, request) => ask(`sandbox/${route}`, { file: place.file, ...request });

    /** @param {boolean} toNow whether to look at the last turn */
    async function load(toNow, unit = place.unit) {
      const { file } = place;
      /** @type {import("./lists.js").State} */
      const next = await call("state", { unit });
      if (file !== place.file || !tree.element.isConnected) return;
      if (next.edited && prompt.checked) return advance(unit);
      const isOpen = next.source === watcher.source;
      if (!isOpen) watcher.close();
      state = next;
      const asked = Number(place.tick);
      go({ unit: next.unit, tick: !toNow && asked < next.turns ? asked : next.turns - 1 }, { replace: true });
      draw();
      if (!covering) await (isOpen ? watcher.load() : watcher.open(next.source));
    }

    /** @param {boolean} toNow */
    const refresh = (toNow) => inTurn(() => load(toNow));

    /** @returns {Promise<void>} */
    async function advance(unit = place.unit) {
      const pace = { time: Math.max(0, time.valueAsNumber || 0), done_after: Math.max(0, Math.round(doneAfter.valueAsNumber || 0)) };
      const failed = await call("step", pace);
      if (failed.length) pause();
      await load(true, failed.length && !failed.includes(unit) ? failed[0] : unit);
    }

    function step() {
      if (covering) dock.show("What happened");
      return inTurn(() => advance());
    }

    /** @type {(route: string, request: object) => Promise<void>} */
    function tell(route, request) {
      const unit = state?.unit;
      if (covering) dock.show("What happened");
      return inTurn(async () => {
        await call(route, { unit, ...request });
        await (prompt.checked && !running ? advance() : load(true));
      });
    }

    function pause() {
      [running, runButton.textContent] = [null, "Run"];
    }

    async function run() {
      if (running) return pause();
      const job = (running = {});
      runButton.textContent = "Pause";
      try {
        while (job === running) await Promise.all([step(), new Promise((resolve) => setTimeout(resolve, STEP_EVERY))]);
      } finally {
        if (job === running) pause();
      }
    }

    function draw() {
      if (!state) return;
      const turn = Number(place.tick);
      clock.textContent = `turn ${state.turns - 1}${state.now === state.turns - 1 ? "" : ` · now ${state.now}`}`;
      past.hidden = covering || !(turn < state.turns - 1);
      broken.hidden = !state.broken.length;
      broken.textContent = `The sandbox keeps the last tree that loaded. ${state.broken.join("\n")}`;
      patch(team, teamRows(state, (unit) => inTurn(() => load(false, unit))));
      patch(commands, commandRows(state, (command, result) => tell("answer_command", { command, result })));
      patch(log, [logTable(state, turn, (tick) => go({ tick }))]);
      for (const { home, body, element } of homes) {
        element.hidden = !state.form[home].length;
        patch(body, state.form[home].map((one) => field(one, (path, change) => tell("change", { home, path, ...change }))));
      }
    }

    /** @param {boolean} on whether the tree shows the scenarios' coverage, in place of a tick */
    function cover(on) {
      const was = covering;
      document.body.classList.toggle("covering", (covering = on));
      const file = state?.agents.find((one) => one.name === state?.unit)?.file;
      if (!on || !file) return was && refresh(false);
      pause();
      watcher.close();
      draw();
      scenarios.run(file, () => covering);
    }

    async function addAgent() {
      const trees = project.files.filter(({ sort }) => sort === "tree");
      const choice = h("select", { value: place.file }, trees.map(({ name }) => h("option", { value: name }, name)));
      const name = h("input", { placeholder: "Any free name", maxlength: 60, spellcheck: "false" });
      const body = [h("label.stacked", {}, "Tree", choice), h("label.stacked", {}, "Name", name)];
      if (!(await dialog("Add an agent to the team", body, ["Add"]))) return;
      await inTurn(async () => advance(await call("add", { tree: choice.value, name: name.value.trim() })));
    }

    async function keep() {
      pause();
      const name = await askText(`Keep what ${state?.unit} did as a scenario`, "What it shows", "", "Keep");
      if (!name) return;
      toast(`Kept in ${await inTurn(() => call("keep", { unit: state?.unit, name }))}`);
      dock.show("Scenarios");
      await refreshFiles();
    }

    async function restart() {
      pause();
      dock.show("What happened");
      await inTurn(() => call("restart").then(() => load(true)));
    }

    async function open() {
      pause();
      watcher.close();
      state = null;
      greet(welcome);
      document.body.classList.toggle("covering", (covering = false));
      dock.show("What happened");
      const trees = project.files.filter(({ sort }) => sort === "tree");
      const choices = trees.map(({ name }) => h("button", { onclick: () => go({ file: name, unit: null, tick: null, node: null }) }, name));
      if (sortOf(place.file) !== "tree") return greet(welcome, h("h2", {}, "Choose a tree to try"), ...choices);
      await refresh(false).catch((error) => greet(welcome, h("h2", {}, `${place.file} cannot be played yet`), h("pre", {}, error.message)));
    }

    onFiles(() => tree.element.isConnected && (!state ? open() : covering ? cover(true) : refresh(false)));
    onPlace(["unit", "tick"], () => tree.element.isConnected && state && (place.unit === state.unit ? draw() : refresh(false)));
    addEventListener("keydown", (event) => {
      if (!tree.element.isConnected || !state || isTyping(event)) return;
      if (chord(event) === ".") step();
      if (chord(event) === "p") run();
    });
    const edit = () => {
      const file = state?.agents.find((one) => one.name === state?.unit)?.file;
      go({ mode: "edit", file, node: watcher.node?.key, unit: null, tick: null, via: null });
    };
    watcher.inspector.nodeTools.append(h("button", { onclick: edit }, "Edit"));
    const remove = () => inTurn(() => call("remove", { unit: state?.unit }).then(() => load(true)));
    /** @type {(words: string, input: HTMLElement) => HTMLElement} */
    const setting = (words, input) => h("label.setting", {}, words, input);
    return {
      tools: h(
        "div",
        {},
        clock,
        h("button.primary", { onclick: step, title: "Let every agent decide once (.)" }, "Step"),
        runButton,
        h("button", { onclick: restart, title: "Forget the past; inputs and orders stay" }, "Start again"),
        h("button", { onclick: keep }, "Keep as scenario…"),
      ),
      left: h(
        "div.sandbox-left",
        {},
        section("Team", team, h("div.button-row", {}, h("button", { onclick: addAgent }, "Add agent…"), h("button", { onclick: remove }, "Remove"))),
        section("Time", setting("Step on each change", prompt), setting("Time in a step", time), setting("Steps until a command is done", doneAfter)),
      ),
      stage: h("div.sandbox-form", {}, section("Waiting for your answer", commands), homes.map(({ element }) => element)),
      banner: h("div", {}, welcome, broken, past),
      right: watcher.inspector.element,
      dock: dock.element,
      show: open,
      hide() {
        pause();
        watcher.close();
        state = null;
      },
    };
  },
};
