// The panel about one node: its path, its rows and its arithmetic.

const ROWS_AT_ONCE = 100;
const FEW_ROWS = 8;
const LONGEST_PATH = 12;

const details = byId("details");
const status = byId("status");

function explore() {
  show({ root: finished[0], selected: finished[0], onSelect: describe });
  describe(finished[0]);
}

/** Show a node of the finished or the grown tree. */
function describe(node) {
  const own = (node.which ? grown : finished)[node.index]; // Not as it is at a step of the replay
  const when = node.which ? ", as grown" : "";
  const working = make("div", {});
  fill(
    details,
    heading(node, `${node.which ? "Grown node" : "Node"} ${node.number}`),
    table && rowsSection(() => rowsAt(own), own.weight, when),
    make("h3", {}, `Arithmetic${when}`),
    working,
  );
  byId("panel").scrollTop = 0;
  arithmeticOf(own).then((parts) => fill(working, parts));
}

/** The conditions that lead to a node, as buttons that go to the nodes that test them. */
function pathList(node, go) {
  const path = pathTo(node).slice(1);
  const step = (end) =>
    make(
      "li",
      {},
      button(conditionOf(end), () => go(end.parent)),
    );
  const skipped = path.length - LONGEST_PATH;
  const steps = [
    skipped > 0 && make("li", {}, `${plural(skipped, "earlier test")} …`),
    ...path.slice(-LONGEST_PATH).map(step),
  ];
  return path.length && make("ol.path", { ariaLabel: "The way here" }, steps);
}

function heading(node, title) {
  const isLeaf = !node.children.length && !node.undecided;
  const outcome = isLeaf
    ? [": ", className(node.label)]
    : node.children.length && `: ${testOf(node)}?`;
  return make(
    "div",
    {},
    make("h2", {}, title, outcome),
    pathList(node, goTo),
    node.weight && mixBar(node.counts),
  );
}

/** Select a node from the panel, whose buttons then go, so that focus must move too. */
function goTo(node) {
  select(node);
  canvas.focus();
}

/** The rows at a node, as [row, weight]: those of the leaves below it, put together again. */
function rowsAt(node) {
  const below = new Set(breadthFirst(node).map((each) => each.index));
  const { rows, nodes, weights } = table.atLeaves[node.which];
  const found = new Map();
  rows.forEach((row, at) => {
    if (below.has(nodes[at])) found.set(row, (found.get(row) ?? 0) + weights[at]);
  });
  return [...found];
}

/** A table of rows, which is made when it is opened. It starts open if they are few. */
function rowsSection(findRows, weight, when, open = weight <= FEW_ROWS) {
  if (!weight) return null;
  const body = make("div", {});
  const title = make("summary", {}, make("h3", {}, plural(weight, "row"), when));
  const section = make("details.rows", { open }, title, body);
  const list = (most) => {
    const rows = findRows();
    const showMore = () => {
      list(most * 3);
      body.querySelectorAll("tbody button")[most].focus();
    };
    const isPartial = table.labels.length < report.rowCount;
    fill(
      body,
      isPartial &&
        aside(`The file has room for only the first ${plural(table.labels.length, "row")}.`),
      rows.length && rowsTable(rows.slice(0, most)),
      rows.length > most &&
        aside(
          `${amount(most)} of ${plural(rows.length, "row")}. `,
          button("More", showMore, "button.link"),
        ),
    );
  };
  section.ontoggle = () => section.open && list(ROWS_AT_ONCE);
  return section;
}

function rowsTable(rows) {
  const weighted = rows.some(([, weight]) => amount(weight) !== "1");
  const spell = (cell, at) =>
    cell === null ? "?" : `${report.attributes[at].values?.[cell] ?? spellCell(at, cell)}`;
  const lines = rows.map(([row, weight]) => {
    const cells = table.columns.map((column) => column[row]);
    const link = button(`${row + 1}`, () => predictRow(cells), "button.link");
    link.title = link.ariaLabel = `Predict row ${row + 1}`;
    const label = className(table.labels[row]);
    return [link, label, ...(weighted ? [amount(weight)] : []), ...cells.map(spell)];
  });
  const first = ["Row", report.target, ...(weighted ? ["Weight"] : [])];
  const header = [...first, ...report.attributes.map((attribute) => attribute.name)];
  const isWords = [...first.map((_, at) => at === 1), ...report.attributes.map((a) => a.values)];
  return tableOf(header, lines, isWords);
}

async function arithmeticOf(node) {
  const pack = arithmetic[node.which].find((each) => each.nodes.includes(node.index));
  const command = report.commands[node.which];
  const wayToMore = command
    ? [
        paragraph("This command prints it in full:"),
        make("pre", {}, `${command} --node ${node.number}`),
      ]
    : [];
  if (!pack) {
    const tally = node.counts.flatMap((count, label) =>
      count ? `${report.classes[label]}: ${amount(count)}` : [],
    );
    const rows = paragraph(`${plural(node.weight, "row")}. ${tally.join(", ")}`);
    return [rows, paragraph("This file leaves out the working for this node."), ...wayToMore];
  }
  const working = fromPython((await unpack(pack.html))[pack.nodes.indexOf(node.index)]);
  if (pack.whole || !node.children.length) return [working];
  return [working, paragraph("Some attributes are compared, but not worked out."), ...wayToMore];
}
