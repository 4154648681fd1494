// Panning and zooming, and the pointer and keys that work the drawing.

const MARGIN = 20;
const READABLE_ZOOM = 0.7;
const SMALL_ZOOM = 0.55;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function pan(right, down) {
  view.x += right;
  view.y += down;
  byId("sheet").style.transform = `translate(${view.x}px, ${view.y}px) scale(${view.zoom})`;
}

/** Zoom, with this point of the canvas staying still. */
function zoomBy(factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
  const change = clamp(factor, Math.min(1, 0.02 / view.zoom), 3 / view.zoom);
  view.zoom *= change;
  pan((x - view.x) * (1 - change), (y - view.y) * (1 - change));
}

/** Put these nodes in the middle, as large as the limits allow. True if they all fit. */
function fit(nodes, leastZoom = 0, mostZoom = 1.25) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const node of nodes) {
    const { x, y, width, height } = view.boxes.get(node);
    const spare = node.parent ? 0 : 1; // The root has no branch, so its box is partly empty.
    left = Math.min(left, x + spare * (width - cardWidth));
    top = Math.min(top, y + spare * (height - cardHeight));
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  const [width, height] = [canvas.clientWidth - 2 * MARGIN, canvas.clientHeight - 2 * MARGIN];
  const fitting = Math.min(width / (right - left), height / (bottom - top));
  view.zoom = clamp(fitting, leastZoom, mostZoom);
  view.x = MARGIN + (width - (left + right) * view.zoom) / 2;
  view.y = MARGIN + (height - (top + bottom) * view.zoom) / 2;
  pan(0, 0);
  return fitting >= view.zoom;
}

/** Show the whole drawing if it can be read; else the way to this node, or at least its end. */
function frame(node = view.selected ?? view.root) {
  const family = [node, ...shownChildren(node)];
  if (fit(view.boxes.keys(), SMALL_ZOOM)) return;
  if (fit([...pathTo(node), ...family], SMALL_ZOOM, READABLE_ZOOM)) {
    // The root goes to the edge, which leaves the room to what lies below it.
    const { width, height } = view.boxes.get(view.root);
    if (view.sideways) pan(MARGIN - view.x - (width - cardWidth) * view.zoom, 0);
    else pan(0, MARGIN - view.y - (height - cardHeight) * view.zoom);
    return;
  }
  [...family, node].forEach(bringIntoView);
}

function bringIntoView(node) {
  const { x, y, width, height } = view.boxes.get(node);
  const nudge = (start, length, room) => clamp(start, MARGIN, room - MARGIN - length) - start;
  pan(
    nudge(view.x + x * view.zoom, width * view.zoom, canvas.clientWidth),
    nudge(view.y + y * view.zoom, height * view.zoom, canvas.clientHeight),
  );
}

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
  const tool = { "+": "in", "=": "in", "-": "out", 0: "fit" }[event.key];
  if (arrow && event.shiftKey) pan(-60 * arrow[0], -60 * arrow[1]);
  else if (arrow) select((view.selected && neighbour(node, arrow)) ?? node);
  else if (event.key === "Home") select(view.root);
  else if (event.key === "Enter" || event.key === " ") toggle(node);
  else if (tool) byId(tool).click();
  else return;
  event.preventDefault();
};

const pointers = new Map();
let dragged = 0;

canvas.onpointerdown = (event) => {
  if (!pointers.size) dragged = 0;
  if (event.button === 0) pointers.set(event.pointerId, event);
};

window.onpointerup = window.onpointercancel = (event) => pointers.delete(event.pointerId);

window.onpointermove = (event) => {
  const last = pointers.get(event.pointerId);
  if (!last) return;
  pointers.set(event.pointerId, event);
  const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
  const other = [...pointers.values()].find((pointer) => pointer !== event);
  dragged += apart(event, last);
  if (other) zoomAt(other, apart(event, other) / apart(last, other) || 1);
  else pan(event.x - last.x, event.y - last.y);
};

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

canvas.onclick = ({ target }) => {
  const node = target.closest(".node")?.node;
  if (!node || dragged > 5) return;
  if (target.matches(".knob")) toggle(node);
  else select(node);
};

byId("in").onclick = () => zoomBy(1.25);
byId("out").onclick = () => zoomBy(0.8);
byId("fit").onclick = () => fit(view.boxes.keys());
byId("more").onclick = () => refold(2);
byId("fewer").onclick = () => refold(0.5);
byId("turn").onclick = () => {
  view.sideways = !view.sideways;
  draw();
  frame();
};
