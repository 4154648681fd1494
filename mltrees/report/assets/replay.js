// Growing, split by split, and then pruning, step by step.

const SECONDS_A_STEP = 1.2;
const MOST_CUT_SHOWN = 40;
const PROJECTED_ZOOM = 0.7;

// A clicker sends one of these pairs.
const STEP_KEYS = { PageDown: 1, PageUp: -1, ArrowRight: 1, ArrowLeft: -1 };

const slider = byId("time");
const prunings = report.pruning?.steps ?? [];
const lastStep = splits.length + prunings.length + 1; // It shows the finished tree.
let player = null;
let isAsking = false; // Whether the split of this step is still held back

slider.max = lastStep;

/** The grown tree's nodes, by index, after so many splits and so many steps of pruning. */
function treeAt(splitCount, time) {
  const { leafFrom, goneFrom, recounts } = report.pruning ?? {};
  const isGone = (node) => time > 0 && goneFrom[node.index] <= time;
  const lastSplit = splits[splitCount - 1]?.index ?? -1;
  const nodes = [];
  const waiting = [[grown[0], null]];
  for (let [source, parent] of waiting) {
    const { branch, edge } = source;
    // A node whose parent still has it, but that is gone, gave way to a raised child.
    while (isGone(source)) source = grown[prunings[goneFrom[source.index] - 1].raised];
    const recount = recounts?.[source.index]?.findLast(([since]) => since <= time);
    const [, counts = source.counts, label = source.label] = recount ?? [];
    const undecided = source.index > lastSplit && source.children.length > 0;
    const node = nodeOf({ ...source, branch, edge, counts, label, undecided }, parent);
    nodes[source.index] = node;
    if (undecided || (time > 0 && leafFrom[source.index] <= time)) continue;
    for (const child of source.children) waiting.push([child, node]);
  }
  return nodes;
}

// A scene has a `title`, a `story`, the `node` that it is about, and the `family` to keep in view.

function openingScene() {
  const story = [paragraph("All the rows are at the root. A ? marks a node still to be split.")];
  return { title: "Before any split", story, node: treeAt(0, 0)[0] };
}

function growingScene(step) {
  const title = `Growing: split ${amount(step)} of ${amount(splits.length)}`;
  const node = treeAt(isAsking ? step - 1 : step, 0)[splits[step - 1].index];
  if (isAsking) {
    const question = `Which attribute has the highest ${report.scoreName} at node ${node.number}?`;
    return { title, node, story: [make("p.lead", {}, question)] };
  }
  const rivals = report.rivals[step - 1];
  const size = plural(node.children.at(-1).number, "node");
  const story = [
    make("p.lead", {}, `Node ${node.number} is split on `, make("b", {}, shortTestOf(node)), "."),
    rivals && scoresTable(rivals, rivals[0]),
    paragraph(`The tree now has ${size}.`),
  ];
  return { title, story, node, family: [node, ...node.children] };
}

/** The tree as the step found it, with all that it cuts marked. */
function pruningScene(time) {
  const { rule, totals, goneFrom } = report.pruning;
  const { node: index, raised, why, sums } = prunings[time - 1];
  const nodes = treeAt(splits.length, time - 1);
  const family = breadthFirst(nodes[index]);
  for (const node of family) node.cut = goneFrom[node.index] === time;
  nodes[raised ?? index].badge = raised ? "is raised" : "becomes a leaf";
  const lines = totals.map(([name, figures]) => [name, figures[time - 1], figures[time]]);
  return {
    title: `Pruning: step ${amount(time)} of ${amount(prunings.length)}`,
    story: [
      fromPython(why),
      tableOf(["The whole tree", "Before", "After"], lines, [true]),
      fromPython(rule, "div.aside"),
      fromPython(sums),
    ],
    node: nodes[index],
    family: family.slice(0, MOST_CUT_SHOWN),
  };
}

function closingScene() {
  const story = [
    make("p.lead", {}, `It has ${plural(finished.length, "node")}.`),
    prunings.length && paragraph("They are numbered afresh, as mltrees build prints them."),
  ];
  return { title: "Finished: this is the tree", story, node: finished[0] };
}

function replay(wanted = 0, asks = false) {
  const step = clamp(wanted, 0, lastStep);
  const isGrowing = step > 0 && step <= splits.length;
  slider.value = step;
  isAsking = asks && isGrowing;
  const sceneOf = isGrowing ? growingScene : () => pruningScene(step - splits.length);
  const scene = step === lastStep ? closingScene() : step ? sceneOf(step) : openingScene();
  const { title, story, node, family = [node] } = scene;

  slider.ariaValueText = title;
  byId("back").ariaDisabled = step === 0;
  byId("next").ariaDisabled = step === lastStep;
  byId("next").textContent = isAsking ? "Reveal" : "Next";
  if (step === lastStep) pause();
  fill(status, make("h2", {}, title), story);
  const isRenumbered = prunings.length && step < lastStep;
  fill(notice, isRenumbered && "Nodes keep their numbers in the unpruned tree.");
  show({ root: pathTo(node)[0], selected: node, onSelect: describe, revealed: family });
  frame(node, PROJECTED_ZOOM, family);
  describe(node);
}

const currentStep = () => Number(slider.value);

function stepBy(way) {
  if (way > 0 && isAsking) replay(currentStep());
  else replay(currentStep() + way, way > 0 && byId("ask").checked);
}

function pause() {
  clearInterval(player);
  player = null;
  byId("play").textContent = "Play";
}

slider.oninput = () => replay(currentStep(), byId("ask").checked);
byId("back").onclick = () => stepBy(-1);
byId("next").onclick = () => stepBy(1);
byId("play").onclick = () => {
  if (player) return pause();
  if (currentStep() === lastStep) replay(0);
  player = setInterval(() => byId("next").click(), 1000 * SECONDS_A_STEP);
  byId("play").textContent = "Pause";
  stepBy(1);
};

addEventListener("keydown", (event) => {
  const isTaken = event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey;
  if (byId("stepper").hidden || !STEP_KEYS[event.key] || isTaken) return;
  event.preventDefault();
  stepBy(STEP_KEYS[event.key]);
});
