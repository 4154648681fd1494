// Growing, split by split, and then pruning, step by step.

const SECONDS_A_STEP = 1.2;

const slider = byId("time");
const prunings = report.pruning?.steps ?? [];
let player = null;

// After the last step of pruning comes one more, which numbers the nodes afresh.
slider.max = splits.length + (prunings.length && prunings.length + 1);
slider.value = 0;

/** The grown tree's nodes, by index, after so many splits and so many steps of pruning. */
function treeAt(splitCount, time) {
  const { leafFrom, goneFrom, recounts } = report.pruning ?? {};
  const isGone = (node) => time > 0 && goneFrom[node.index] <= time;
  const lastSplit = splits[splitCount - 1]?.index ?? -1;
  const nodes = [];
  const waiting = [[grown[0], null]];
  for (let [source, parent] of waiting) {
    const branch = source.branch;
    // A node whose parent still has it, but that is gone, gave way to a raised child.
    while (isGone(source)) source = grown[prunings[goneFrom[source.index] - 1].raised];
    const [, counts, label] = recounts?.[source.index]?.findLast(([since]) => since <= time) ?? [];
    const fields = {
      ...source,
      branch,
      counts: counts ?? source.counts,
      label: label ?? source.label,
    };
    const node = (nodes[source.index] = nodeOf(fields, parent));
    if (source.index > lastSplit || (time > 0 && leafFrom[source.index] <= time)) continue;
    for (const child of source.children) waiting.push([child, node]);
  }
  return nodes;
}

function replay() {
  const step = Number(slider.value);
  const time = Math.max(0, step - splits.length);
  const isFinished = !report.pruning || time > prunings.length;
  const nodes = treeAt(step - time, Math.min(time, prunings.length));
  let [title, story, node] = [
    "Before any split",
    paragraph("All the rows are at the root."),
    nodes[0],
  ];
  if (time > prunings.length) {
    [title, node] = ["The finished tree", finished[0]];
    story = paragraph("The nodes are numbered afresh, as mltrees build prints them.");
  } else if (time) {
    const { node: index, raised, why } = prunings[time - 1];
    [title, node] = [
      `Pruning: step ${amount(time)} of ${amount(prunings.length)}`,
      nodes[raised ?? index],
    ];
    story = fromPython(why);
    node.badge = raised ? "raised" : "pruned";
    story.append(aside(`The tree now has ${plural(report.pruning.sizes[time], "node")}.`));
  } else if (step) {
    [title, node] = [
      `Growing: split ${amount(step)} of ${amount(splits.length)}`,
      nodes[splits[step - 1].index],
    ];
    const size = plural(node.children.at(-1).number, "node");
    story = paragraph(`Node ${node.number} is split on ${testOf(node)}. The tree now has ${size}.`);
  }
  slider.ariaValueText = title;
  fill(status, make("h2", {}, title), story);
  notify(!isFinished && "Nodes have their numbers in the unpruned tree, until the last step.");
  show({
    root: pathTo(node)[0],
    selected: node,
    onSelect: describe,
    revealed: [node, node.children[0]],
  });
  describe(node);
}

function stepBy(steps) {
  slider.value = Number(slider.value) + steps;
  replay();
  if (slider.value === slider.max) pause();
}

function pause() {
  clearInterval(player);
  player = null;
  byId("play").textContent = "Play";
}

slider.oninput = replay;
byId("back").onclick = () => stepBy(-1);
byId("next").onclick = () => stepBy(1);
byId("play").onclick = () => {
  if (player) return pause();
  player = setInterval(() => stepBy(1), 1000 * SECONDS_A_STEP);
  byId("play").textContent = "Pause";
  stepBy(slider.value === slider.max ? -slider.max : 1);
};
