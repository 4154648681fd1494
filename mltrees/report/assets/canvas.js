// Drawing a tree, and moving about in it. Only unfolded nodes are in the document.

const ALWAYS_WHOLE = 40; // Nodes, as in a figure
const MAX_TIPS = 600;
const LINE = 17;

const canvas = byId("canvas");
const view = {
  root: null,
  selected: null,
  onSelect: null,
  lit: null, // A row's weight at each node that it reaches
  open: new Set(),
  sideways: false,
  boxes: new Map(),
  card: null, // The size that they all have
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

const titleOf = (node) =>
  node.undecided
    ? ["?"]
    : node.children.length
      ? report.attributes[node.attribute].lines
      : target.title(node.label);

/** Where each node that shows stands, with its branch's label, and the size of the cards. */
function arrange(root, childrenOf, sideways) {
  const places = layOut(root, childrenOf);
  const nodes = [...places.keys()];
  const most = (numbers) => numbers.reduce((one, other) => Math.max(one, other), 0);
  const facts = widest([`#${grown.length}  ${sizeOf(root.weight)}`], 400) * (11 / 13);
  const titles = nodes.map(titleOf);
  const card = {
    width: Math.max(widest(titles.flat(), 700), facts, 66) + 24,
    height: 37 + LINE * most(titles.map((lines) => lines.length)),
  };
  const [along, across] = sideways ? ["width", "height"] : ["height", "width"];

  // A level is as long as its longest label. All are equally broad, as the layout needs.
  const levels = [];
  for (const [node, { depth }] of places) (levels[depth] ??= []).push(node.edge);
  const labels = levels.map((edges, depth) => ({
    width: depth && widest(edges.flat(), 700) + 14,
    height: depth && LINE * most(edges.map((lines) => lines.length)) + 6,
  }));
  const breadth = most([card, ...labels].map((size) => size[across]));
  const starts = [0];
  for (const label of labels) starts.push(starts.at(-1) + label[along] + card[along] + 44);

  const boxes = new Map();
  for (const [node, { depth, across: place }] of places) {
    const point = [place * (breadth + 10), starts[depth]];
    const [x, y] = sideways ? point.reverse() : point;
    boxes.set(node, {
      x,
      y,
      depth,
      [along]: labels[depth][along] + card[along],
      [across]: breadth,
    });
  }
  return { boxes, card };
}

/** Show another tree, with the way to `revealed` open. A large one is folded to its heaviest nodes. */
function show({ root, selected = null, onSelect, lit = null, revealed = [selected], open }) {
  Object.assign(view, {
    root,
    selected,
    onSelect,
    lit,
    open: new Set(open ?? firstUnfolded(root, view.sideways)),
  });
  revealed.forEach(reveal);
  draw();
  frame(revealed[0] ?? root);
}

const isSmall = (root) => breadthFirst(root).length <= ALWAYS_WHOLE;

function firstUnfolded(root, sideways) {
  return heaviest(
    root,
    isSmall(root) ? Infinity : Math.max(6, roomAcross(sideways) / READABLE_ZOOM),
  );
}

/** About how many nodes can stand side by side. */
const roomAcross = (sideways) => (sideways ? canvas.clientHeight / 64 : canvas.clientWidth / 140);

/** Whether the tree as it first shows can be drawn much larger from the left than from the top. */
function isBetterSideways() {
  const open = firstUnfolded(finished[0], true);
  const childrenOf = (node) => (open.has(node.id) ? node.children : []);
  const zoom = (sideways) => extent(arrange(finished[0], childrenOf, sideways).boxes.values()).zoom;
  return zoom(false) < SMALL_ZOOM && zoom(true) > 1.2 * zoom(false);
}

function reveal(node) {
  for (const above of pathTo(node?.parent)) view.open.add(above.id);
}

function draw() {
  Object.assign(view, arrange(view.root, shownChildren, view.sideways));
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
  const share = view.lit?.get(node);
  const badge = share < 1 ? percent(share) : node.badge;
  const size = `width: ${view.card.width}px; height: ${view.card.height}px`;
  const card = make(
    "div.card",
    { style: `${size}; ${isLeaf ? target.paint(node.label) : ""}` },
    make("b", { dir: "auto" }, titleOf(node).join("\n")),
    target.bar(node),
    make("small", {}, make("span", {}, `#${node.number}`), sizeOf(node.weight)),
    node.children.length && make("span.knob", {}, isOpen ? "−" : "+"),
    badge && make("span.badge", {}, badge),
  );
  const what = isLeaf
    ? `leaf ${target.text(node.label)}`
    : node.undecided
      ? "still to be split"
      : `tests ${testOf(node)}`;
  const words = [
    `Node ${node.number}`,
    node.parent && conditionOf(node),
    what,
    sizeOf(node.weight),
    node.cut && "cut",
  ];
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
  const element = make("div.node", item, make("span.branch", {}, node.edge.join("\n")), card);
  element.ariaLabel = item.title;
  const folded = node.children.length && !isOpen;
  const kinds = {
    leaf: isLeaf,
    empty: !node.weight,
    folded,
    lit: share,
    undecided: node.undecided,
    cut: node.cut,
  };
  element.classList.add(...Object.keys(kinds).filter((kind) => kinds[kind]));
  return element;
}

/** A curve from the parent to the branch's label, and a line on to the card. */
function drawEdge(node) {
  const [from, to] = [view.boxes.get(node.parent), view.boxes.get(node)];
  const [along, length, card, side, breadth] = view.sideways
    ? ["x", "width", view.card.width, "y", to.height]
    : ["y", "height", view.card.height, "x", to.width];
  const point = (far, box) => {
    const pair = [box[side] + breadth / 2, far];
    return view.sideways ? pair.reverse() : pair;
  };
  const [start, end] = [from[along] + from[length], to[along]];
  const middle = (start + end) / 2;
  const curve = [point(middle, from), point(middle, to), point(end, to)];
  const edge = document.createElementNS(byId("edges").namespaceURI, "path");
  edge.setAttribute("d", `M${point(start, from)}C${curve}L${point(end + to[length] - card, to)}`);
  edge.setAttribute("stroke-width", 1.3 + 6 * (node.weight / view.root.weight));
  edge.classList.toggle("lit", Boolean(view.lit?.has(node)));
  edge.classList.toggle("cut", Boolean(node.cut));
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

/** Show about twice as many tips, and keep all that shows now. */
function unfoldMore() {
  const tips = tipsOf(view.root, view.open).length;
  if (tips < MAX_TIPS) view.open = heaviest(view.root, Math.min(2 * tips, MAX_TIPS), view.open);
  overview();
}

/** Show about half as many, and keep the way to the chosen node. */
function foldMore() {
  const kept = heaviest(view.root, tipsOf(view.root, view.open).length / 2);
  view.open = new Set([...view.open].filter((id) => kept.has(id)));
  reveal(view.selected);
  overview();
}

function overview() {
  draw();
  if (!fit(view.boxes.keys(), OVERVIEW_ZOOM)) centre(view.selected ?? view.root, OVERVIEW_ZOOM);
}
