// Build it yourself. Python has scored every position that any choices lead to; this looks them up.

const LEAF = { children: [], branches: [] };

// What the reader chose, by node id. An id is the branches taken from the root.
const decisions = new Map();

/** The reader's tree, level by level. */
function ownTree() {
  const nodes = [];
  const add = (place, id, branch, parent) => {
    const position = report.positions[place];
    const choice = decisions.get(id);
    const label = position.rows.length ? position.label : parent.label;
    const undecided = !choice && position.choices.length > 0;
    const badge = choice && (isBest(position, choice) ? "✓" : "✗");
    const facts = { id, number: nodes.length + 1, branch, counts: position.counts, label };
    const state = { position, choice, attribute: choice?.attribute, undecided, badge };
    nodes.push(nodeOf({ ...facts, ...state }, parent));
  };
  add(0, "root", "", null);
  for (const node of nodes) {
    const { children, branches } = node.choice ?? LEAF;
    children.forEach((place, at) => add(place, `${node.id}/${at}`, branches[at], node));
  }
  return nodes;
}

function isBest(position, choice) {
  return choice === LEAF ? !position.choices.some((other) => other.best) : choice.best;
}

function buildYourself(id) {
  const nodes = ownTree();
  const selected = nodes.find((node) => (id ? node.id === id : node.undecided)) ?? nodes[0];
  show({ root: nodes[0], selected, onSelect: offer, revealed: [selected, ...nodes] });
  offer(selected);
}

/** Make or, without a choice, take back the decision at a node. All below it starts again. */
function decide(node, choice) {
  for (const below of breadthFirst(node)) decisions.delete(below.id);
  if (choice) decisions.set(node.id, choice);
  buildYourself(node.id);
  focusOnChoices();
}

const focusOnChoices = () =>
  details.querySelector(".buttons button").focus({ preventScroll: true });

function offer(node) {
  const { position, choice } = node;
  const nodes = breadthFirst(view.root);
  const next = nodes.find((other) => other.undecided);
  const moveOn = () => {
    select(next);
    focusOnChoices();
  };
  const splitButton = (each) => button(testOf(each), () => decide(node, each));
  const buttons = node.undecided
    ? [...position.choices.map(splitButton), button("None: make a leaf", () => decide(node, LEAF))]
    : [
        next && button("Next node", moveOn, "button.primary"),
        choice && button("Choose again", () => decide(node)),
        decisions.size && button("Start again", () => decide(view.root)),
      ];
  const rows = () => position.rows.map((row, at) => [row, position.weights[at]]);
  fill(status, make("h2", {}, verdict(node)), paragraph(progress(nodes)));
  fill(
    details,
    heading(node, `Your node ${node.number}`),
    choice && scoresTable(node),
    make("div.buttons", {}, buttons),
    rowsSection(rows, node.weight, "", true),
  );
}

const scoreName = report.byRatio ? "gain ratio" : "gain";

function verdict({ position, choice, undecided }) {
  if (undecided) return `Which attribute has the highest ${scoreName}?`;
  if (!choice) return "Growing stops here.";
  const best = position.choices.filter((each) => each.best).map(testOf);
  if (!best.length)
    return `${choice === LEAF ? "✓ Right:" : "✗ Not quite:"} no split is allowed here.`;
  if (!choice.best) return `✗ The best choice is ${best.join(" or ")}.`;
  return `✓ ${testOf(choice)} is ${best.length > 1 ? "tied for" : "the"} best.`;
}

function progress(nodes) {
  const made = nodes.filter((node) => node.choice);
  const left = nodes.filter((node) => node.undecided).length;
  const best = made.filter((node) => isBest(node.position, node.choice)).length;
  if (!made.length) return left ? "Look at the rows and pick one. The scores come after." : "";
  const score = `Best choices: ${best} of ${made.length}`;
  if (left) return `${score}, with ${plural(left, "node")} to go.`;
  return `${score}. Your tree is done, with ${plural(nodes.length, "node")}; mltrees grew ${grown.length}.`;
}

function scoresTable({ position, choice }) {
  const figure = (score) => (score === null ? "" : Math.max(score, 0).toFixed(4));
  const lines = position.choices.map((each) => [
    report.attributes[each.attribute].values ? testOf(each) : `${testOf(each)} ${each.branches[0]}`,
    figure(each.gain),
    ...(report.byRatio ? [figure(each.score)] : []),
    [each.best && "best", each.score === null && "barred", each === choice && "yours"]
      .filter(Boolean)
      .join(", "),
  ]);
  const header = ["Attribute", "Gain", ...(report.byRatio ? ["Gain ratio"] : []), ""];
  const scores = tableOf(
    header,
    lines,
    header.map((title) => !title.startsWith("Gain")),
  );
  scores.querySelectorAll("tbody tr")[position.choices.indexOf(choice)]?.classList.add("marked");
  const isBarred = position.choices.some((each) => each.score === null);
  const why =
    isBarred && aside("A barred attribute gains too little, by --min-gain or --gain-guard.");
  return make("div", {}, make("h3", {}, "Scores"), scores, why);
}
