// What the tree predicts, a class or a number, and how that is shown. A node's `counts` are its
// statistics: each class's weight, or else weight, sum and sum of squares about the mean.

const TIED = 1e-9;

const patch = (colour, share) =>
  share > 0 && make("i", { style: `width: ${100 * share}%; background: ${colour}` });
const swatched = (colour, text) =>
  make("span", {}, make("i.swatch", { style: `background: ${colour}` }), isolated(text));

function classTarget({ classes, titles, colours, fills, classWeights }) {
  const bar = (counts, total = sum(counts)) =>
    make(
      "span.mix",
      {},
      counts.map((count, label) => patch(colours[label], count / total)),
    );
  const leaders = (votes, most = Math.max(...votes)) =>
    range(votes.length).filter((label) => votes[label] >= most - TIED);
  const listed = (amounts, spell, most) =>
    range(amounts.length)
      .filter((label) => amounts[label] > 0)
      .sort((one, other) => amounts[other] - amounts[one])
      .slice(0, most)
      .flatMap((label) => [", ", isolated(classes[label]), `: ${spell(amounts[label])}`])
      .slice(1);
  return {
    noun: "Class",
    weight: sum,
    text: (label) => classes[label],
    title: (label) => titles[label],
    named: (label) => swatched(colours[label], classes[label]),
    paint: (label) => `background: ${fills[label]}; border-color: ${colours[label]}`,
    bar: ({ counts }) => bar(counts),
    tally: ({ counts }) => listed(counts, amount),
    votes(leaf) {
      const { counts } = leaf.weight ? leaf : leaf.parent;
      const weighted = counts.map((count, label) => count * (classWeights?.[label] ?? 1));
      const total = sum(weighted);
      return weighted.map((count) => count / total);
    },
    winner: (votes) => leaders(votes)[0],
    explainVotes: (votes) => [
      bar(votes),
      paragraph(
        classWeights ? "Votes, by class weights · " : "Votes · ",
        listed(votes, percent, 5),
      ),
      leaders(votes).length > 1 && paragraph("The votes tie, and a tie goes to the first class."),
    ],
    qualityName: "Training accuracy",
    quality: (leaves, weight) =>
      percent(sum(leaves.map((leaf) => leaf.counts[leaf.label])) / weight),
  };
}

function numberTarget({ shades, shadeRange, barRange, colour }) {
  const place = ([low, high], number) => clamp((number - low) / (high - low || 1), 0, 1);
  const shade = (value) => shades[Math.round(place(shadeRange, value) * (shades.length - 1))];
  const spread = ({ counts }) => Math.sqrt(counts[2] / counts[0]) || 0;
  const wholeSpread = spread({ counts: report.trees[0].counts[0] });
  const text = (value) => {
    // As `Tree.spell_value` does.
    const magnitude = Math.min(Math.log10(Math.abs(value)) + 1, Math.log10(wholeSpread));
    return `${Number(value.toFixed(clamp(4 - Math.floor(magnitude), 0, 100)))}`;
  };
  return {
    noun: "Value",
    weight: (counts) => counts[0],
    text,
    title: (value) => [text(value)],
    named: (value, exact) => swatched(shade(value), exact ? `${value}` : text(value)),
    paint: (value) => `background: ${shade(value)}; border-color: ${colour}`,
    bar(node) {
      const [start, end] = [-1, 1].map((way) => place(barRange, node.label + way * spread(node)));
      const width = Math.max(end - start, 0.04);
      const parts = [patch("none", Math.min(start, 1 - width)), patch(colour, width)];
      return make("span.mix", {}, node.weight && parts);
    },
    tally: (node) => [`mean ${text(node.label)}, standard deviation ${text(spread(node))}`],
    votes: (leaf) => [leaf.label],
    winner: ([mean]) => mean,
    explainVotes: (_, isShared) => [
      isShared && paragraph("The mean of the leaves' values, by their shares of the row."),
    ],
    qualityName: "Training RMSE",
    quality: (leaves, weight) =>
      text(Math.sqrt(sum(leaves.map((leaf) => leaf.counts[2])) / weight)),
  };
}

const target = (report.target.classes ? classTarget : numberTarget)(report.target);
