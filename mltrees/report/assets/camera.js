// Panning and zooming.

const MARGIN = 20;
const READABLE_ZOOM = 0.8;
const SMALL_ZOOM = 0.55;
const OVERVIEW_ZOOM = 0.4; // Shapes and colours show, but words hardly.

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

/** The middle of these boxes, and the zoom at which they just fill the canvas. */
function extent(boxes) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of boxes) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  const [width, height] = [canvas.clientWidth - 2 * MARGIN, canvas.clientHeight - 2 * MARGIN];
  const zoom = Math.min(width / (right - left), height / (bottom - top));
  return { x: (left + right) / 2, y: (top + bottom) / 2, zoom };
}

/** Put these nodes in the middle, as large as the limits allow. True if they all fit. */
function fit(nodes, leastZoom = 0, mostZoom = 1.25) {
  const { x, y, zoom } = extent([...nodes].map((node) => view.boxes.get(node)));
  view.zoom = clamp(zoom, leastZoom, mostZoom);
  view.x = canvas.clientWidth / 2 - x * view.zoom;
  view.y = canvas.clientHeight / 2 - y * view.zoom;
  pan(0, 0);
  return zoom >= view.zoom;
}

/** Show the whole drawing if it can be read; else the way to this node, its family, or just it. */
function frame(
  node = view.selected ?? view.root,
  least = SMALL_ZOOM,
  family = [node, ...shownChildren(node)],
) {
  if (fit(view.boxes.keys(), least)) return;
  const wayFits = fit([...pathTo(node), ...family], least, READABLE_ZOOM);
  if (wayFits || fit(family, OVERVIEW_ZOOM, READABLE_ZOOM)) closeUp();
  else centre(node, least);
}

function centre(node, zoom) {
  fit([node], zoom, zoom);
  closeUp();
}

/** Leave no room before the root, nor after the last level if that hides others. */
function closeUp() {
  const last = [...view.boxes.values()].at(-1);
  const [start, length, room] = view.sideways
    ? [view.x, last.x + last.width, canvas.clientWidth]
    : [view.y, last.y + last.height, canvas.clientHeight];
  const shift = Math.min(MARGIN, Math.max(start, room - MARGIN - length * view.zoom)) - start;
  pan(view.sideways ? shift : 0, view.sideways ? 0 : shift);
}

function bringIntoView(node) {
  const { x, y, width, height } = view.boxes.get(node);
  const nudge = (start, length, room) => clamp(start, MARGIN, room - MARGIN - length) - start;
  pan(
    nudge(view.x + x * view.zoom, width * view.zoom, canvas.clientWidth),
    nudge(view.y + y * view.zoom, height * view.zoom, canvas.clientHeight),
  );
}
