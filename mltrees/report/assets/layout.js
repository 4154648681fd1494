// A tidy layout, after Reingold and Tilford: subtrees stand as close as their outlines allow,
// and a parent is centred over its children.

const COUSINS_APART = 1.12;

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

/**
 * The ids of the nodes that are `already` unfolded, and of the heaviest others that can be without
 * showing more than so many tips. The heaviest of those opens whatever it takes.
 */
function heaviest(root, mostTips, already = new Set()) {
  const open = new Set(already);
  const ends = tipsOf(root, open);
  const waiting = ends.filter((node) => node.children.length);
  let tips = ends.length;
  let tooLight = -1; // Once a node is passed over, far lighter ones would only distract.
  while (waiting.length) {
    const node = waiting.sort((one, other) => one.weight - other.weight).pop();
    if (node.weight < tooLight) break;
    if (open.size > already.size && tips + node.children.length - 1 > mostTips) {
      tooLight = Math.max(tooLight, node.weight / 5);
      continue;
    }
    tips += node.children.length - 1;
    open.add(node.id);
    waiting.push(...node.children.filter((child) => child.children.length));
  }
  return open;
}

/** The leaves and the folded nodes that show when the nodes with these ids are unfolded. */
function tipsOf(root, open) {
  const childrenOf = (node) => (open.has(node.id) ? node.children : []);
  return breadthFirst(root, childrenOf).filter((node) => !childrenOf(node).length);
}
