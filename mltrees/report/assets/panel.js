// The panel about one node: its rule, its rows, its attributes' scores and its arithmetic.

const ROWS_AT_ONCE = 100;
const FEW_ROWS = 8;

const [panel, details, status, notice] = ["panel", "details", "status", "notice"].map(byId);

/** Show a node of the finished or the grown tree. */
function describe(node) {
  const own = (node.which ? grown : finished)[node.index]; // Not as it is at a step of the replay
  const when = node.which ? ", as grown" : "";
  const working = make("div", {});
  const open = own.weight <= FEW_ROWS || node.undecided;
  fill(
    details,
    heading(node, `${node.which ? "Grown node" : "Node"} ${node.number}`),
    table && rowsSection(() => rowsAt(own), own.weight, { when, open, linked: true }),
    // The arithmetic of a split that is yet to come would give it away.
    !node.undecided && [make("h3", {}, `Arithmetic${when}`), working],
  );
  panel.scrollTop = 0;
  arithmeticOf(own).then((parts) => fill(working, parts));
}

/** The rule that leads to a node, as buttons that go to the nodes that test its parts. */
function ruleOf(node, go) {
  const [merged, path] = [mergedPath(node), pathTo(node).slice(1)];
  if (!path.length) return null;
  const part = (...ends) => button(conditionOf(...ends), () => go(ends[0].parent));
  const item = (child) => make("li", {}, child);
  const list = (buttons, ariaLabel) => make("ol.path", { ariaLabel }, buttons.map(item));
  const parts = merged.map((ends) => part(...ends));
  const steps = path.map((end) => part(end));
  const title = make("summary", {}, `All ${path.length} tests, in order`);
  const everyTest = make("details.tests", {}, title, list(steps, "Every test"));
  return make("div", {}, list(parts, "The rule"), steps.length > parts.length && everyTest);
}

function heading(node, title) {
  const isLeaf = !node.children.length && !node.undecided;
  const outcome = isLeaf
    ? [": ", target.named(node.label)]
    : node.children.length && [": ", isolated(testOf(node)), "?"];
  return make(
    "div",
    {},
    make("h2", {}, title, outcome),
    ruleOf(node, goTo),
    node.weight && [target.bar(node), aside(`${sizeOf(node.weight)} · `, target.tally(node))],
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
function rowsSection(findRows, weight, { when = "", open, linked }) {
  if (!weight) return null;
  const body = make("div", {});
  const title = make(
    "summary",
    {},
    make("h3", {}, report.isWeighted ? "Rows" : plural(weight, "row"), when),
  );
  const section = make("details.rows", { open }, title, body);
  const list = (most) => {
    const rows = findRows();
    const showMore = () => {
      list(most * 3);
      body.querySelector(".scroll").focus();
      body.querySelectorAll("tbody tr")[most].scrollIntoView({ block: "nearest" });
    };
    const isPartial = table.labels.length < report.rowCount;
    fill(
      body,
      isPartial &&
        aside(`The file has room for only the first ${plural(table.labels.length, "row")}.`),
      rows.length && rowsTable(rows.slice(0, most), linked),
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

function rowsTable(rows, linked) {
  const weighted = rows.some(([, weight]) => amount(weight) !== "1");
  const spell = (cell, at) =>
    cell === null
      ? "?"
      : `${report.attributes[at].values?.[cell] ?? spellCell(report.attributes[at], cell)}`;
  const lines = rows.map(([row, weight]) => {
    const cells = table.columns.map((column) => column[row]);
    const link = button(`${row + 1}`, () => predictRow(cells), "button.link");
    link.title = link.ariaLabel = `Predict row ${row + 1}`;
    const label = target.named(table.labels[row], true);
    return [
      linked ? link : `${row + 1}`,
      label,
      ...(weighted ? [amount(weight)] : []),
      ...cells.map(spell),
    ];
  });
  const first = ["Row", report.target.name, ...(weighted ? ["Weight"] : [])];
  const header = [...first, ...report.attributes.map((attribute) => attribute.short)];
  const isWords = [...first.map((_, at) => at === 1), ...report.attributes.map((a) => a.values)];
  return tableOf(header, lines, isWords);
}

/** To four places, but a regression tree's gains are in any units. */
function spellScore(score) {
  if (score === null) return "";
  if (!report.target.classes && score > 0 && score < 0.01) return score.toPrecision(3);
  return score.toFixed(score < 1000 ? 4 : 0);
}

/** Attributes' scores side by side, with the `chosen` one marked. */
function scoresTable(entries, chosen, remark) {
  const isCharged = entries.some((entry) => entry.penalty);
  const gainName = report.byRatio ? "Gain" : capitalised(report.scoreName);
  const columns = [
    [gainName, (entry) => entry.gain + entry.penalty],
    isCharged && ["Penalty", (entry) => entry.penalty],
    isCharged && ["Gain left", (entry) => entry.gain],
    report.byRatio && ["Gain ratio", (entry) => entry.score],
  ].filter(Boolean);
  const remarks = (entry) => [
    entry.right && "best",
    entry.score === null && "barred",
    entry === chosen && remark,
  ];
  const threshold = (entry) =>
    entry.threshold && [" ", make("span.threshold", {}, entry.threshold)];
  const lines = entries.map((entry) => [
    make("span", {}, isolated(shortTestOf(entry)), threshold(entry)),
    ...columns.map(([, of]) => spellScore(of(entry))),
    remarks(entry).filter(Boolean).join(", "),
  ]);
  const header = ["Attribute", ...columns.map(([title]) => title), ""];
  const scores = tableOf(header, lines, [true, ...columns.map(() => false), true], "scores");
  scores.querySelectorAll("tbody tr")[entries.indexOf(chosen)]?.classList.add("marked");
  const isBarred = entries.some((entry) => entry.score === null);
  const why =
    isBarred &&
    aside("A barred attribute may not compete here, as under --gain-guard or --min-gain.");
  return make("div", {}, scores, why);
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
    return [paragraph("This file leaves out the working for this node."), ...wayToMore];
  }
  const working = fromPython((await unpack(pack.html))[pack.nodes.indexOf(node.index)]);
  if (pack.whole || !node.children.length) return [working];
  return [working, paragraph("Some attributes are compared, but not worked out."), ...wayToMore];
}
