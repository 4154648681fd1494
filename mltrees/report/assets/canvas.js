// Drawing a tree. Only unfolded nodes are in the document.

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
  const item = {
    node,
    id: `node-${node.number}`,
    role: "treeitem",
    title: tooltipOf(node, share),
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

function tooltipOf(node, share) {
  const decided = node.children.length
    ? `tests ${testOf(node)}`
    : `leaf ${target.text(node.label)}`;
  const parts = [
    `Node ${node.number}`,
    node.parent && conditionOf(node),
    node.undecided ? "still to be split" : decided,
    sizeOf(node.weight),
    node.cut && "cut",
    share && `${percent(share)} of your row`,
  ];
  return parts.filter(Boolean).join(", ");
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
