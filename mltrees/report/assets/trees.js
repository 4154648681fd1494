// The trees as linked nodes. A node has an `id` that outlasts redrawing, a `number`, the `branch`
// that leads to it, `counts`, a `label`, and `children` by its `attribute`.

function nodeOf(fields, parent) {
  const node = { ...fields, weight: sum(fields.counts), parent, children: [] };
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

function conditionOf({ parent, branch }) {
  return `${testOf(parent)}${report.attributes[parent.attribute].isNumeric ? "" : ":"} ${branch}`;
}

/** A number of an attribute's column as text. Dates and times are held as seconds. */
function spellCell(at, cell) {
  const { scale } = report.attributes[at];
  if (scale === "number") return `${cell}`;
  const [day, clock] = new Date(cell * 1000).toISOString().slice(0, 19).split("T");
  if (scale !== "time") return scale === "date" ? day : `${day} ${clock}`;
  const days = Math.floor(cell / 86400);
  return days ? `${days} days ${clock}` : clock;
}

/** `spellCell` in reverse; null for what is empty or cannot be read. */
function readCell(at, text) {
  const { scale } = report.attributes[at];
  let cell = text ? Number(text) : NaN;
  if (scale === "time") {
    const [, days = 0, hours, minutes, seconds = 0] =
      text.match(/^(?:(-?\d+) days? )?(\d+):(\d\d)(?::([\d.]+))?$/) ?? [];
    cell = days * 86400 + hours * 3600 + minutes * 60 + Number(seconds);
  } else if (scale !== "number") {
    cell = Date.parse(scale === "date" ? text : `${text}Z`) / 1000;
  }
  return Number.isNaN(cell) ? null : cell;
}

/** A branch as its edge shows it. A long threshold is rounded; the tooltip and panel have it in full. */
function edgeLabelOf({ parent, branch }) {
  const { isNumeric, scale } = report.attributes[parent?.attribute] ?? {};
  if (!isNumeric || scale !== "number") return branch;
  return branch.replace(/\S{11,}/, (threshold) => `~${Number(Number(threshold).toPrecision(4))}`);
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
  const votes = report.classes.map(() => 0);
  let label = null;
  for (const [node, weight] of reached) {
    if (!node.children.length) {
      const voter = node.weight ? node : node.parent;
      voter.counts.forEach((count, at) => (votes[at] += (weight * count) / voter.weight));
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
  const most = Math.max(...votes);
  return { reached, votes, label: label ?? votes.findIndex((vote) => vote >= most - 1e-9) };
}
