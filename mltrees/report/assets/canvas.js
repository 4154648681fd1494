// Drawing a tree, and moving about in it. Only unfolded nodes are in the document.

const WIDEST_CARD = 150;
const MAX_TIPS = 600;

const canvas = byId("canvas");
const view = {
  root: null,
  selected: null,
  onSelect: null,
  lit: null, // A row's weight at each node that it reaches
  open: new Set(),
  tips: 0, // How many ends the tree may show before any are unfolded by hand
  sideways: false,
  boxes: new Map(),
  x: 0,
  y: 0,
  zoom: 1,
};

const shownChildren = (node) => (view.open.has(node.id) ? node.children : []);
const isShown = (node) => view.boxes.has(node);

function widest(texts, weight) {
  const pen = document.createElement("canvas").getContext("2d");
  pen.font = `${weight} 13px ${getComputedStyle(canvas).fontFamily}`;
  return [...new Set(texts)].reduce((most, text) => Math.max(most, pen.measureText(text).width), 0);
}

const names = [...splits.map(testOf), ...report.classes];
const countsWidth = widest([`${grown.length} ${plural(grown[0].weight, "row")}`], 400);
const wantedWidth = Math.max(widest(names, 700), countsWidth) + 23;
const cardWidth = clamp(wantedWidth, 90, WIDEST_CARD);
const cardHeight = wantedWidth > WIDEST_CARD ? 70 : 54; // Room for a name on two lines

/** The size of a node with its branch's label, and the steps from one node to the next. */
function measure(nodes) {
  const label = widest(nodes.map(edgeLabelOf), 700) + 10;
  if (view.sideways) {
    const width = cardWidth + clamp(label, 0, 150) + 6;
    return { width, height: cardHeight, across: cardHeight + 9, down: width + 48 };
  }
  const height = cardHeight + (label > cardWidth ? 40 : 23);
  return { width: cardWidth, height, across: cardWidth + 12, down: height + 38 };
}

/** Show another tree, folded to its heaviest nodes, and open the way to `revealed`. */
function show({ root, selected = null, onSelect, lit = null, revealed = [selected] }) {
  Object.assign(view, { root, selected, onSelect, lit, open: heaviest(root, view.tips) });
  revealed.forEach(reveal);
  draw();
  frame(revealed[0] ?? root);
}

function reveal(node) {
  for (const above of pathTo(node?.parent)) view.open.add(above.id);
}

function draw() {
  const places = layOut(view.root, shownChildren);
  const { width, height, across, down } = measure([...places.keys()]);
  view.boxes = new Map();
  for (const [node, place] of places) {
    const point = [place.across * across, place.depth * down];
    const [x, y] = view.sideways ? point.reverse() : point;
    view.boxes.set(node, { x, y, width, height, depth: place.depth });
  }
  canvas.classList.toggle("sideways", view.sideways);
  canvas.classList.toggle("lighting", Boolean(view.lit));
  const inReadingOrder = [];
  for (const waiting = [view.root]; waiting.length;) {
    inReadingOrder.push(waiting.pop());
    waiting.push(...shownChildren(inReadingOrder.at(-1)).toReversed());
  }
  fill(byId("nodes"), inReadingOrder.map(drawNode));
  fill(byId("edges"), inReadingOrder.slice(1).map(drawEdge));
  markSelected();
}

function drawNode(node) {
  const { x, y, width, height, depth } = view.boxes.get(node);
  const isLeaf = !node.children.length && !node.undecided;
  const isOpen = view.open.has(node.id);
  const title = node.undecided ? "?" : isLeaf ? report.classes[node.label] : testOf(node);
  const share = view.lit?.get(node);
  const badge = share < 1 ? percent(share) : node.badge;
  const rows = plural(node.weight, "row");
  const colours = `background: ${report.tints[node.label]}; border-color: ${report.colours[node.label]}`;
  const card = make(
    "div.card",
    { style: `width: ${cardWidth}px; height: ${cardHeight}px; ${isLeaf ? colours : ""}` },
    make("b", {}, title),
    mixBar(node.counts),
    make("small", {}, make("span", {}, `#${node.number}`), rows),
    node.children.length && make("span.knob", {}, isOpen ? "−" : "+"),
    badge && make("span.badge", {}, badge),
  );
  const what = node.undecided ? "yours to split" : `${isLeaf ? "leaf" : "tests"} ${title}`;
  const words = [`Node ${node.number}`, node.parent && conditionOf(node), what, rows];
  const item = {
    node,
    id: `node-${node.number}`,
    role: "treeitem",
    title: [...words, share && `${percent(share)} of your row`].filter(Boolean).join(", "),
    ariaLevel: depth + 1,
    ariaSetSize: node.parent?.children.length ?? 1,
    ariaPosInSet: (node.parent?.children.indexOf(node) ?? 0) + 1,
    ariaExpanded: node.children.length ? isOpen : null,
    style: `left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px`,
  };
  const element = make("div.node", item, make("span.branch", {}, edgeLabelOf(node)), card);
  element.ariaLabel = item.title;
  const folded = node.children.length && !isOpen;
  const kinds = {
    leaf: isLeaf,
    empty: !node.weight,
    folded,
    lit: share,
    undecided: node.undecided,
  };
  element.classList.add(...Object.keys(kinds).filter((kind) => kinds[kind]));
  return element;
}

/** A curve from the parent to the branch's label, and a line on to the card. */
function drawEdge(node) {
  const [from, to] = [view.boxes.get(node.parent), view.boxes.get(node)];
  const [along, length, card, side, breadth] = view.sideways
    ? ["x", to.width, cardWidth, "y", to.height]
    : ["y", to.height, cardHeight, "x", to.width];
  const point = (far, box) => {
    const pair = [box[side] + breadth / 2, far];
    return view.sideways ? pair.reverse() : pair;
  };
  const [start, end] = [from[along] + length, to[along]];
  const middle = (start + end) / 2;
  const curve = [point(middle, from), point(middle, to), point(end, to)];
  const edge = document.createElementNS(byId("edges").namespaceURI, "path");
  edge.setAttribute("d", `M${point(start, from)}C${curve}L${point(end + length - card, to)}`);
  edge.setAttribute("stroke-width", 1.3 + 6 * (node.weight / view.root.weight));
  edge.classList.toggle("lit", Boolean(view.lit?.has(node)));
  return edge;
}

function markSelected() {
  const id = `node-${view.selected?.number}`;
  canvas.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
  byId(id)?.setAttribute("aria-selected", true);
  canvas.setAttribute("aria-activedescendant", byId(id) ? id : "");
}

function select(node) {
  view.selected = node;
  if (isShown(node)) {
    markSelected();
  } else {
    reveal(node);
    redrawAround(pathTo(node).findLast(isShown));
  }
  bringIntoView(node);
  view.onSelect(node);
}

/** Draw again, with this node staying where it is on the screen. */
function redrawAround(node) {
  const before = view.boxes.get(node);
  draw();
  const after = view.boxes.get(node);
  pan((before.x - after.x) * view.zoom, (before.y - after.y) * view.zoom);
}

function toggle(node) {
  if (!view.open.delete(node.id)) view.open.add(node.id);
  redrawAround(node);
  if (view.selected && !isShown(view.selected)) select(node);
  const family = [node, ...shownChildren(node)];
  const before = { x: view.x, y: view.y, zoom: view.zoom };
  // Zoom out if the new nodes need it; otherwise move no more than it takes to show them.
  if (fit(family, Math.min(SMALL_ZOOM, before.zoom), before.zoom) && view.zoom === before.zoom) {
    Object.assign(view, before);
    family.forEach(bringIntoView);
  }
}

function refold(factor) {
  const tips = [...view.boxes.keys()].filter((node) => !shownChildren(node).length).length;
  const opensNoMore = () => factor > 1 && heaviest(view.root, view.tips).size <= view.open.size;
  view.tips = tips;
  do view.tips = clamp(view.tips * factor, 2, MAX_TIPS);
  while (view.tips < MAX_TIPS && opensNoMore());
  view.open = heaviest(view.root, view.tips);
  draw();
  if (view.selected) select(pathTo(view.selected).findLast(isShown));
  frame();
}

const roomAcross = () =>
  view.sideways ? canvas.clientHeight / (cardHeight + 9) : canvas.clientWidth / (cardWidth + 12);
const tipsThatFit = () => Math.max(6, roomAcross() / READABLE_ZOOM);

/** Whether a test near the root has more branches than can stand side by side. */
const isBushy = () => splits.slice(0, 10).some((node) => node.children.length > roomAcross());
