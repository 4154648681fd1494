// A form of attribute values, and the path that they take.

const MAIN_LEAVES = 5;
const WORTH_UNFOLDING = 0.1;
const INPUT_TYPES = { number: "number", date: "date", datetime: "datetime-local", time: "text" };

const askedOf = new Set(finished.filter((node) => node.children.length).map((n) => n.attribute));
const leavesReached = make("div", {});
const fields = report.attributes.map(({ values, scale }, at) => {
  if (!askedOf.has(at)) return null;
  if (!values) return make("input", { type: INPUT_TYPES[scale], step: "any", placeholder: "unknown" });
  const options = values.map((value, code) => new Option(value, code));
  return make("select", {}, new Option("(unknown)", ""), options);
});

const form = make(
  "form",
  { oninput: lightPath, onsubmit: (event) => event.preventDefault() },
  fields.map((field, at) => field && make("label", {}, report.attributes[at].name, field)),
);

function askForValues() {
  const hint = askedOf.size
    ? "The tree tests only these. An unknown value goes down every branch, and the leaves vote."
    : "The tree tests no attribute.";
  const clear = askedOf.size && button("Clear", () => enter([]));
  fill(details, form, clear, aside(hint), leavesReached);
  lightPath();
}

function enter(cells) {
  const spelled = (at) => ((cells[at] ?? null) === null ? "" : spellCell(at, cells[at]));
  fields.forEach((field, at) => field && (field.value = spelled(at)));
  lightPath();
}

function predictRow(cells) {
  openTab(byId("predict"));
  enter(cells);
  byId("predict").focus();
}

function lightPath() {
  const row = fields.map((field, at) => field && readCell(at, field.value));
  const { reached, votes, label } = predict(row);
  const leaves = [...reached.keys()].filter((node) => !node.children.length);
  leaves.sort((one, other) => reached.get(other) - reached.get(one));
  const main = leaves.slice(0, MAIN_LEAVES);

  const shares = votes.map((vote, at) => [vote, at]).filter(([vote]) => vote > 0);
  shares.sort((one, other) => other[0] - one[0]);
  const tally = shares.slice(0, 5).map(([vote, at]) => `${report.classes[at]} ${percent(vote)}`);
  const answer = make(
    "h2",
    {},
    `${report.target}: `,
    make("b", { id: "answer" }, className(label)),
  );
  fill(status, answer, mixBar(votes), paragraph(`Votes: ${tally.join(", ")}`));

  const line = (leaf) => [
    button(`Node ${leaf.number}`, () => exploreNode(leaf), "button.link"),
    className(leaf.label),
    percent(reached.get(leaf)),
  ];
  const others = leaves.length - main.length;
  fill(
    leavesReached,
    make("h3", {}, "Where it ends"),
    leaves.length === 1 && pathList(main[0], exploreNode),
    tableOf(["Leaf", "Class", "Share of the row"], main.map(line), [true, true]),
    others && aside(`And ${amount(others)} more.`),
  );
  const revealed = main.filter((leaf) => reached.get(leaf) >= WORTH_UNFOLDING);
  show({ root: finished[0], onSelect: () => {}, lit: reached, revealed });
}

function exploreNode(node) {
  openTab(byId("explore"));
  goTo(node);
}
