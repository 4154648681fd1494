// A tidy layout, after Reingold and Tilford: subtrees stand as close as their outlines allow,
// and a parent is centred over its children.

const COUSINS_APART = 1.12;
const LINE = 17; // Pixels, as in the style sheet

/** For each node that shows, its `depth`, and its place `across` in units of one node. */
function layOut(root, childrenOf) {
  const nodes = breadthFirst(root, childrenOf);
  const outlines = new Map(); // For each level of a subtree, its [first, last] places
  const offsets = new Map(); // From the parent

  for (const node of nodes.toReversed()) {
    const children = childrenOf(node);
    const outline = [];
    let shift = 0;
    for (const child of children) {
      const next = outlines.get(child);
      outlines.delete(child);
      for (let level = 0; level < Math.min(outline.length, next.length); level++) {
        shift = Math.max(shift, outline[level][1] - next[level][0] + (level ? COUSINS_APART : 1));
      }
      next.forEach(([first, last], level) => {
        outline[level] = [outline[level]?.[0] ?? first + shift, last + shift];
      });
      offsets.set(child, shift);
    }
    const middle = shift / 2;
    for (const child of children) offsets.set(child, offsets.get(child) - middle);
    outlines.set(node, [[0, 0], ...outline.map((edges) => edges.map((edge) => edge - middle))]);
  }

  const places = new Map([[root, { depth: 0, across: 0 }]]);
  for (const node of nodes.slice(1)) {
    const { depth, across } = places.get(node.parent);
    places.set(node, { depth: depth + 1, across: across + offsets.get(node) });
  }
  return places;
}

function widest(texts, weight) {
  const pen = document.createElement("canvas").getContext("2d");
  pen.font = `${weight} 13px ${getComputedStyle(canvas).fontFamily}`;
  return [...new Set(texts)].reduce((most, text) => Math.max(most, pen.measureText(text).width), 0);
}

function titleOf(node) {
  if (node.undecided) return ["?"];
  return node.children.length ? report.attributes[node.attribute].lines : target.title(node.label);
}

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
    const length = labels[depth][along] + card[along];
    boxes.set(node, { x, y, depth, [along]: length, [across]: breadth });
  }
  return { boxes, card };
}
