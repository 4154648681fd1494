// Build it yourself. Python has scored and judged every position that any choices lead to; this
// looks them up. `memory.decisions` has what the reader chose, by node id: an attribute, or LEAF.
// An id is the branches taken from the root.

const LEAF = -1;

const earlierDecisions = [];

/** The reader's tree, level by level. */
function ownTree() {
  const nodes = [];
  const add = (place, way, parent) => {
    const position = report.positions[place];
    const asLeaf = { attribute: LEAF, right: position.mayBeLeaf, children: [] };
    const isChosen = (choice) => choice.attribute === memory.decisions[way.id];
    const choice = [...position.choices, asLeaf].find(isChosen);
    const label = position.rows.length ? position.label : parent.label;
    const undecided = !choice && position.choices.length > 0;
    const badge = choice && (choice.right ? "✓" : "✗");
    const facts = { number: nodes.length + 1, counts: position.counts, label };
    const state = { position, choice, attribute: choice?.attribute, undecided, badge };
    nodes.push(nodeOf({ ...way, ...facts, ...state }, parent));
  };
  add(0, { id: "root", branch: "", edge: [] }, null);
  for (const node of nodes) {
    const { children = [], branches, edges } = node.choice ?? {};
    const way = (at) => ({ id: `${node.id}/${at}`, branch: branches[at], edge: edges[at] });
    children.forEach((place, at) => add(place, way(at), node));
  }
  return nodes;
}

/** Show the reader's tree at the node of this number, or else at the first that is undecided. */
function buildYourself(number) {
  const nodes = ownTree();
  const selected = nodes[number - 1] ?? nodes.find((node) => node.undecided) ?? nodes[0];
  show({ root: nodes[0], selected, onSelect: offer, revealed: [selected, ...nodes] });
  offer(selected);
}

/** Make or, without an attribute, take back the decision at a node. All below it starts again. */
function decide(node, attribute) {
  earlierDecisions.push([{ ...memory.decisions }, view.selected.number]);
  for (const below of breadthFirst(node)) delete memory.decisions[below.id];
  if (attribute !== undefined) memory.decisions[node.id] = attribute;
  buildYourself(node.number);
  focusOnChoices();
}

function undo() {
  const [decisions, number] = earlierDecisions.pop();
  memory.decisions = decisions;
  buildYourself(number);
  focusOnChoices();
}

const focusOnChoices = () => status.querySelector("button").focus({ preventScroll: true });

function offer(node) {
  const { position, choice } = node;
  const nodes = breadthFirst(view.root);
  const next = nodes.find((other) => other.undecided);
  const moveOn = () => {
    select(next);
    focusOnChoices();
  };
  const splitButton = (each) => button(shortTestOf(each), () => decide(node, each.attribute));
  const buttons = node.undecided
    ? [...position.choices.map(splitButton), button("None: make a leaf", () => decide(node, LEAF))]
    : [
        next && button("Next node", moveOn, "button.primary"),
        choice && button("Choose again", () => decide(node)),
        view.root.choice && button("Start again", () => decide(view.root)),
      ];
  buttons.push(earlierDecisions.length && button("Undo", undo, "button.link"));
  const rows = () => position.rows.map((row, at) => [row, position.weights[at]]);
  const isDone = !next && view.root.choice;
  fill(status, make("h2", {}, verdict(node)), progress(nodes), make("div.buttons", {}, buttons));
  fill(
    details,
    isDone && comparison(nodes),
    heading(node, `Your node ${node.number}`),
    choice && scoresTable(position.choices, choice, "yours"),
    // A row's link to Predict would show the finished tree, which is the answer.
    rowsSection(rows, node.weight, { open: true, linked: false }),
  );
  panel.scrollTop = 0;
}

function verdict({ position, choice, undecided }) {
  if (undecided) return `Which attribute has the highest ${report.scoreName}?`;
  if (!choice) return "Growing stops here.";
  const best = position.choices.filter((each) => each.right).map(shortTestOf);
  if (!choice.right) return `✗ The best choice is ${best.join(" or ") || "a leaf"}.`;
  if (choice.attribute === LEAF) return "✓ This may be a leaf.";
  return `✓ ${shortTestOf(choice)} is ${best.length > 1 ? "tied for" : "the"} best.`;
}

function progress(nodes) {
  const made = nodes.filter((node) => node.choice);
  const left = nodes.filter((node) => node.undecided).length;
  if (!made.length)
    return left && paragraph("Look at the rows and pick one. The scores come after.");
  const score = `Right choices: ${made.filter((node) => node.choice.right).length} of ${made.length}`;
  return paragraph(
    left ? `${score}, with ${plural(left, "node")} to go.` : `${score}. Your tree is done.`,
  );
}

/** The reader's finished tree beside the learner's. */
function comparison(own) {
  const line = (name, nodes) => {
    const leaves = nodes.filter((node) => !node.children.length);
    return [
      name,
      amount(nodes.length),
      amount(leaves.length),
      target.quality(leaves, own[0].weight),
    ];
  };
  const lines = [line("Yours", own), line("As mltrees grew it", grown)];
  if (report.pruning) lines.push(line("After pruning", finished));
  return tableOf(["Tree", "Nodes", "Leaves", target.qualityName], lines, [true], "comparison");
}
