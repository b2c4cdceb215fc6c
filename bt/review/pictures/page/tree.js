// The boxes. Users' words only ever go in as text nodes, and a branch is built when it is first unfolded.

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const boxes = []; // in reading order
const FIRST_SHOWN = 300;
let marks = new Map();
let otherwise = null;

function make(tag, className, ...content) {
  const element = document.createElement(tag);
  element.className = className;
  content.forEach((part) => element.append(part));
  return element;
}

function tinted(element, look) {
  element.style.setProperty("--ink", look.ink);
  element.style.setProperty("--paper", look.paper);
  return element;
}

const signed = (look, text) => `${look.sign} ${text}`.trim();

function rowsElement(numbers) {
  const rows = make("div", "rows");
  for (const [role, key, text] of numbers.map((number) => data.rows[number])) {
    const look = data.roles[role];
    rows.append(tinted(make("div", `row ${role}`, make("b", "", signed(look, key)), make("span", "text", text)), look));
  }
  return rows;
}

function gather(box, parent) {
  const words = [box.name, box.about ?? "", ...box.rows.map((number) => data.rows[number].slice(1).join(" "))];
  Object.assign(box, { parent, depth: parent ? parent.depth + 1 : 0, words: words.join("\n").toLowerCase(), size: 1 });
  boxes.push(box);
  for (const child of box.children) box.size += gather(child, box).size;
  return box;
}

function build(box) {
  box.body = make("div", "body");
  box.element = make("div", "box", box.number ? make("div", "number", box.number) : "", box.body);
  box.element.id = `node-${box.id}`;
  box.element.box = box;
  box.element.tabIndex = 0;
  box.element.classList.toggle("match", Boolean(box.matches));
  box.branch = make("div", "branch", box.element);
  if (box.children.length) {
    box.toggle = box.element.appendChild(make("button", "toggle"));
    setOpen(box, box.open);
  }
  paint(box);
  return box.branch;
}

function setOpen(box, open) {
  box.open = Boolean(open);
  if (!box.toggle) return;
  if (open && !box.list) {
    box.list = box.branch.appendChild(make("div", "children"));
    box.children.forEach((child) => box.list.append(build(child)));
  }
  if (box.list) box.list.hidden = !open;
  box.toggle.textContent = open ? "\u2212" : `+${box.size - 1}`;
  box.toggle.ariaExpanded = box.open;
  box.toggle.title = open ? "Fold" : "Unfold";
}

function unfoldTo(box) {
  if (!box.parent) return;
  unfoldTo(box.parent);
  setOpen(box.parent, true);
}

function paint(box) {
  const number = marks.get(box.id) ?? otherwise;
  if (!box.element || box.painted === number) return;
  box.painted = number;
  const [, tone, badge, rows] = data.marks[number] ?? [];
  const heading = make("div", "heading", make("span", "name", box.name));
  if (box.about) heading.append(make("span", "noted", "note"));
  if (badge) heading.append(make("span", "badge", signed(data.tones[tone], badge)));
  heading.hidden = !heading.textContent;
  box.body.replaceChildren(heading, rowsElement(rows ?? box.rows));
  if (tone) tinted(box.element, data.tones[tone]).dataset.tone = tone;
  else delete box.element.dataset.tone;
}

function mark(view) {
  marks = new Map(view.marks.map((number) => [data.marks[number][0], number]));
  otherwise = view.otherwise;
  byId("sheet").classList.toggle("overlaid", marks.size > 0);
  boxes.forEach(paint);
}

function buildPanels() {
  data.panels.forEach((panel) => gather(panel.top, null));
  let shown = data.panels.length;
  for (const box of [...boxes].sort((one, other) => one.depth - other.depth)) {
    box.open = (box.parent?.open ?? true) && (box === boxes[0] || shown + box.children.length <= FIRST_SHOWN);
    if (box.open) shown += box.children.length;
  }
  const deepest = boxes.reduce((most, box) => Math.max(most, box.depth), 0);
  byId("sheet").style.setProperty("--width", `${370 + 20 * deepest}px`);
  return data.panels.map((panel) => make("section", "panel", make("h2", "", panel.title), build(panel.top)));
}
