// A form of attribute values, and the path that they take.

const MAIN_LEAVES = 5;
const WORTH_UNFOLDING = 0.1;

// A browser's own number field drops what it cannot read, and so turns 1,4 into 14.
const INPUT_TYPES = { number: "text", date: "date", datetime: "datetime-local", time: "text" };

const tests = finished.filter((node) => node.children.length);
const askedOf = new Set(tests.map((node) => node.attribute));
const leavesReached = make("div", {});

function fieldFor({ values, scale }) {
  if (!values)
    return make("input", { type: INPUT_TYPES[scale], step: "any", placeholder: "missing" });
  const options = values.map((value, code) => new Option(value, code));
  return make("select", {}, new Option("(missing)", ""), options);
}

const fields = report.attributes.map((attribute, at) => askedOf.has(at) && fieldFor(attribute));
const labelled = (field, at) =>
  field && make("label", {}, report.attributes[at].name, field, make("small", {}));
const form = make(
  "form",
  { oninput: lightPath, onsubmit: (event) => event.preventDefault(), noValidate: true },
  fields.map(labelled),
);
fields.forEach((field, at) => field && (field.value = memory.typed[at] ?? ""));

function askForValues() {
  const hasOwnBranches = tests.some((node) => report.trees[0].routes[node.index][0] >= 0);
  const missing = hasOwnBranches
    ? "A missing value takes the branch marked ?. At a test with none, it goes down every branch."
    : "A missing value goes down every branch, and the leaves vote.";
  const hint = askedOf.size
    ? `The tree tests only these. ${missing}`
    : "The tree tests no attribute.";
  const clear = askedOf.size && button("Clear", () => enter([]));
  fill(details, form, clear, aside(hint), leavesReached);
  lightPath();
}

function enter(cells) {
  const spelled = (at) =>
    (cells[at] ?? null) === null ? "" : spellCell(report.attributes[at], cells[at]);
  fields.forEach((field, at) => field && (field.value = spelled(at)));
  lightPath();
}

function predictRow(cells) {
  openTab("predict");
  enter(cells);
  byId("predict").focus();
}

/** A field's cell. Under the field goes why it cannot be read, or how it was if that is in doubt. */
function readField(field, at) {
  const attribute = report.attributes[at];
  const cell = field.validity.badInput ? NaN : readCell(attribute, field.value);
  const { scale, decimal, unit } = attribute;
  const number = `Not a number like 1${decimal}5${unit && ` or 1${decimal}5 ${unit}`}`;
  const fault = { number, time: "Not a time like 13:05" }[scale] ?? "Not a whole date";
  const isRespelled = decimal && cell !== null && cell !== Number(field.value);
  field.ariaInvalid = Number.isNaN(cell);
  fill(field.nextSibling, Number.isNaN(cell) ? fault : isRespelled && `Read as ${cell}`);
  return cell;
}

function lightPath() {
  memory.typed = fields.map((field) => field.value);
  const row = fields.map((field, at) => field && readField(field, at));
  const unread = row.findIndex(Number.isNaN);
  if (unread >= 0) {
    const why = ["The value of ", isolated(report.attributes[unread].name), " cannot be read."];
    fill(status, make("h2", {}, "No prediction"), paragraph(why));
    fill(leavesReached);
    return show({ root: finished[0], onSelect: () => {} });
  }

  const { reached, votes, label } = predict(row);
  const leaves = [...reached.keys()].filter((node) => !node.children.length);
  leaves.sort((one, other) => reached.get(other) - reached.get(one));
  const main = leaves.slice(0, MAIN_LEAVES);
  const answer = make("b", { id: "answer" }, target.named(label));
  const title = make("h2", {}, isolated(report.target.name), ": ", answer);
  fill(status, title, target.explainVotes(votes, leaves.length > 1));

  const line = (leaf) => [
    button(`Node ${leaf.number}`, () => exploreNode(leaf), "button.link"),
    target.named(leaf.label),
    percent(reached.get(leaf)),
  ];
  const others = leaves.length - main.length;
  fill(
    leavesReached,
    make("h3", {}, "Where it ends"),
    leaves.length === 1 && ruleOf(main[0], exploreNode),
    tableOf(["Leaf", target.noun, "Share of the row"], main.map(line), [true, true]),
    others && aside(`And ${amount(others)} more.`),
  );
  const revealed = main.filter((leaf) => reached.get(leaf) >= WORTH_UNFOLDING);
  show({ root: finished[0], onSelect: () => {}, lit: reached, revealed });
}

function exploreNode(node) {
  openTab("explore");
  goTo(node);
}
