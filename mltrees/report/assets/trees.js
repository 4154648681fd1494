// The trees as linked nodes. A node has an `id` that outlasts redrawing, a `number`, the `branch`
// that leads to it and that branch's short `edge`, `counts`, a `label`, and `children` by its
// `attribute`.

function nodeOf(fields, parent) {
  const node = { ...fields, weight: target.weight(fields.counts), parent, children: [] };
  parent?.children.push(node);
  return node;
}

/** A node and all below it, level by level. Trees can be too deep for recursion. */
function breadthFirst(root, childrenOf = (node) => node.children) {
  const nodes = [root];
  for (const node of nodes) nodes.push(...childrenOf(node));
  return nodes;
}

/** The nodes from the root to this one. */
function pathTo(node) {
  const path = [];
  for (; node; node = node.parent) path.push(node);
  return path.reverse();
}

const testOf = (node) => report.attributes[node.attribute].name;
const shortTestOf = (node) => report.attributes[node.attribute].short;

/** What the branches to these nodes, which are all on one attribute, ask of it. */
function conditionOf(...ends) {
  const { name, isNumeric } = report.attributes[ends[0].parent.attribute];
  return `${name}${isNumeric ? "" : ":"} ${ends.map((end) => end.branch).join(" and ")}`;
}

/** The way to a node with each attribute once: for each, the nodes whose branches still matter. */
function mergedPath(node) {
  const byAttribute = new Map();
  for (const end of pathTo(node).slice(1)) {
    // A later test is always the tighter: on its own side of a threshold, or among values.
    const { attribute, children } = end.parent;
    const side = report.attributes[attribute].isNumeric ? children.indexOf(end) : 0;
    byAttribute.set(attribute, Object.assign(byAttribute.get(attribute) ?? [], { [side]: end }));
  }
  return [...byAttribute.values()].map((sides) => sides.filter(Boolean).reverse());
}

/** The nodes of the finished tree (0) or of the grown one (1), in order of their numbers. */
function readTree(which) {
  const tree = report.trees[which];
  const parents = [null];
  return tree.labels.map((label, index) => {
    const fields = {
      id: which === 0 && report.pruning ? report.pruning.origins[index] : index,
      which,
      index,
      number: index + 1,
      branch: tree.branches[index],
      edge: tree.edges[index] ?? [tree.branches[index]],
      counts: tree.counts[index],
      label,
      attribute: tree.attributes[index],
    };
    const node = nodeOf(fields, parents[index]);
    parents.push(...Array(tree.branchCounts[index]).fill(node));
    return node;
  });
}

const finished = readTree(0);
const grown = report.pruning ? readTree(1) : finished;
const splits = grown.filter((node) => node.children.length);

/** Send a row down the finished tree, as `mltrees predict` does. A missing value is null. */
function predict(row) {
  const { thresholds, routes } = report.trees[0];
  const reached = new Map([[finished[0], 1]]);
  const votes = target.votes(finished[0]).fill(0);
  let label = null;
  for (const [node, weight] of reached) {
    if (!node.children.length) {
      target.votes(node).forEach((vote, at) => (votes[at] += weight * vote));
      if (weight === 1) label = node.label;
      continue;
    }
    const [value, threshold] = [row[node.attribute], thresholds[node.index]];
    const outcome = value === null ? -1 : threshold === null ? value : Number(value > threshold);
    const branch = routes[node.index][outcome + 1];
    if (branch >= 0) {
      reached.set(node.children[branch], weight);
      continue;
    }
    const family = sum(node.children.map((child) => child.weight));
    for (const child of node.children) {
      const share = family ? child.weight / family : 1 / node.children.length;
      if (share) reached.set(child, weight * share);
    }
  }
  return { reached, votes, label: label ?? target.winner(votes) };
}
