// The keys, the pointer and the buttons that work the drawing.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const TOOL_KEYS = { "+": "in", "=": "in", "-": "out", 0: "fit", f: "find" };

// How far a pointer may drift, in pixels, and still tap. A finger rolls as it lands.
const DRIFT = { mouse: 5, touch: 16, pen: 10 };

/** The node that an arrow leads to, as the tree is drawn. */
function neighbour(node, arrow) {
  const [across, down] = view.sideways ? arrow.toReversed() : arrow;
  if (down) return down > 0 ? node.children[0] : node.parent;
  const depth = view.boxes.get(node).depth;
  const level = [...view.boxes.keys()].filter((other) => view.boxes.get(other).depth === depth);
  return level[level.indexOf(node) + across];
}

canvas.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const [node, arrow] = [view.selected ?? view.root, ARROWS[event.key]];
  if (arrow && event.shiftKey) pan(-60 * arrow[0], -60 * arrow[1]);
  else if (arrow) select((view.selected && neighbour(node, arrow)) ?? node);
  else if (event.key === "Home") select(view.root);
  else if (event.key === "Enter" || event.key === " ") toggle(node);
  else if (TOOL_KEYS[event.key]) byId(TOOL_KEYS[event.key]).click();
  else return;
  event.preventDefault();
};

const pointers = new Map();
let press = null; // The pointer's landing, for as long as this may yet be a tap
const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

canvas.onpointerdown = (event) => {
  if (event.button !== 0) return;
  press = pointers.size ? null : event;
  pointers.set(event.pointerId, event);
};

window.onpointermove = (event) => {
  const last = pointers.get(event.pointerId);
  if (!last || (press && apart(event, press) <= DRIFT[event.pointerType])) return;
  press = null;
  pointers.set(event.pointerId, event);
  const other = [...pointers.values()].find((pointer) => pointer !== event);
  if (other) zoomAt(other, apart(event, other) / apart(last, other) || 1);
  else pan(event.x - last.x, event.y - last.y);
};

// Not `click`, which a browser drops after a drift of its own choosing.
window.onpointerup = window.onpointercancel = (event) => {
  if (pointers.delete(event.pointerId) && press && event.type === "pointerup") tap(press);
};

// A screen reader clicks with no pointer.
canvas.onclick = (event) => event.detail || tap(event);

function tap({ target: element, x, y }) {
  const item = element.closest(".node");
  if (!item) return;
  // A phone moves a tap to the nearest control, so the place counts as well as the element.
  const card = item.querySelector(".card").getBoundingClientRect();
  const isPastCard = view.sideways ? x > card.right : y > card.bottom;
  if (element.matches(".knob") && isPastCard) toggle(item.node);
  else select(item.node);
}

function zoomAt(pointer, factor) {
  const { left, top } = canvas.getBoundingClientRect();
  zoomBy(factor, pointer.x - left, pointer.y - top);
}

// A plain wheel is left to scroll the page. A trackpad's pinch arrives as a wheel with Ctrl.
canvas.onwheel = (event) => {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  zoomAt(event, 2 ** (-clamp(event.deltaY, -30, 30) / 100));
};

byId("in").onclick = () => zoomBy(1.25);
byId("out").onclick = () => zoomBy(0.8);
byId("fit").onclick = () => fit(view.boxes.keys());
byId("find").onclick = () => centre(view.selected ?? view.root, 1);
byId("more").onclick = unfoldMore;
byId("fewer").onclick = foldMore;
byId("turn").onclick = () => {
  view.sideways = !view.sideways;
  draw();
  frame();
};
