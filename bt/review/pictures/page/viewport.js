// Panning, zooming, and pouring the panels into columns that fill the window.

const viewport = byId("viewport");
const sheet = byId("sheet");
const camera = { x: 0, y: 0, scale: 1 };
const READABLE = 0.8;

function look(change) {
  Object.assign(camera, change);
  sheet.style.transform = `translate(${camera.x}px, ${camera.y}px) scale(${camera.scale})`;
}

function zoom(factor, x = viewport.clientWidth / 2, y = viewport.clientHeight / 2) {
  const scale = Math.min(4, Math.max(0.02, camera.scale * factor));
  const ratio = scale / camera.scale;
  look({ scale, x: x - (x - camera.x) * ratio, y: y - (y - camera.y) * ratio });
}

const fitting = (width, height) => Math.min(viewport.clientWidth / width, viewport.clientHeight / height);

function fit() {
  const panels = data.panels.filter((panel) => panel.shown).map(panelElement);
  byId("unshown").hidden = panels.length === data.panels.length;
  sheet.replaceChildren(make("div", "", ...panels));
  panels.forEach((panel) => panel.style.removeProperty("--columns"));
  const width = panels[0].offsetWidth + 10;
  const heights = panels.map((panel) => panel.offsetHeight + 10);
  const total = heights.reduce((sum, height) => sum + height);

  function pour(limit) {
    const columns = [];
    heights.forEach((height, index) => {
      const span = Math.ceil(height / Math.max(limit, 1000));
      if (!columns.length || columns.at(-1).height + height / span > limit) columns.push({ height: 0, span, held: [] });
      const column = columns.at(-1);
      column.height += height / span;
      column.span = Math.max(column.span, span);
      column.held.push([panels[index], span]);
    });
    const across = columns.reduce((sum, column) => sum + column.span * width, 0);
    return { columns, scale: fitting(across, Math.max(...columns.map((column) => column.height))) };
  }

  const tries = Array.from({ length: 100 }, (_, step) => pour(total * 0.95 ** step));
  const { columns } = tries.reduce((best, next) => (next.scale > best.scale ? next : best));
  for (const [panel, span] of columns.flatMap((column) => column.held)) panel.style.setProperty("--columns", span);
  sheet.replaceChildren(...columns.map((column) => make("div", "", ...column.held.map(([panel]) => panel))));
  look({ x: 0, y: 0, scale: Math.min(1.2, fitting(sheet.offsetWidth, sheet.offsetHeight)) });
}

function bringIntoView(element) {
  if (camera.scale < READABLE / 2) zoom(READABLE / camera.scale);
  const [it, frame] = [element.getBoundingClientRect(), viewport.getBoundingClientRect()];
  if (it.left >= frame.left && it.right <= frame.right && it.top >= frame.top && it.bottom <= frame.bottom) return;
  look({
    x: camera.x + (frame.left + frame.right - it.left - it.right) / 2,
    y: camera.y + (frame.top + frame.bottom - it.top - it.bottom) / 2,
  });
}

let grip = null;
viewport.addEventListener("pointerdown", (event) => {
  grip = { x: event.clientX, y: event.clientY, from: { ...camera } };
});
viewport.addEventListener("pointermove", (event) => {
  if (!grip || !event.buttons) return;
  const [x, y] = [event.clientX - grip.x, event.clientY - grip.y];
  // Capturing also keeps the end of a drag from counting as a click on a box.
  if (Math.hypot(x, y) > 4) viewport.setPointerCapture(event.pointerId);
  if (viewport.hasPointerCapture(event.pointerId)) look({ x: grip.from.x + x, y: grip.from.y + y });
});
addEventListener("pointerup", () => (grip = null));
viewport.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    const frame = viewport.getBoundingClientRect();
    zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.0015)), event.clientX - frame.x, event.clientY - frame.y);
  },
  { passive: false },
);
