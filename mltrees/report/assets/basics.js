// What Python packed, and helpers for showing it. The scripts are joined into one module.

const byId = (id) => document.getElementById(id);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const range = (count, start = 0) => Array.from({ length: count }, (_, at) => start + at);
const clamp = (number, low, high) => Math.max(low, Math.min(high, number));

function unpack(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length).map((_, at) => letters.charCodeAt(at));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

const [report, table, arithmetic] = await Promise.all(
  ["report", "table", "arithmetic"].map((name) => unpack(byId(`packed-${name}`).textContent)),
);

/** An element, such as `make("p.aside", {}, "text")`. Strings go in as text, never as HTML. */
function make(kind, properties, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  return fill(element, ...children);
}

/** Give an element these children, leaving out any that are false, null or empty. */
function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter(Boolean));
  return element;
}

/** HTML that Python wrote, and so has escaped the data's words in. */
const fromPython = (innerHTML) => Object.assign(make("div", {}), { innerHTML });

const paragraph = (...children) => make("p", {}, ...children);
const aside = (...children) => make("p.aside", {}, ...children);
const button = (text, onclick, kind = "button") => make(kind, { onclick, type: "button" }, text);

/** A table whose columns are of figures, but for those where `isWords` is true. */
function tableOf(header, rows, isWords) {
  const line = (tag, cells) =>
    make(
      "tr",
      {},
      cells.map((cell, at) => make(isWords[at] ? `${tag}.w` : tag, {}, cell)),
    );
  const head = make("thead", {}, line("th", header));
  const body = make(
    "tbody",
    {},
    rows.map((cells) => line("td", cells)),
  );
  return make("div.scroll", { tabIndex: 0 }, make("table", {}, head, body));
}

const wholeNumbers = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

function amount(weight) {
  if (weight >= 100) return wholeNumbers.format(weight);
  return String(Number(weight < 0.01 ? weight.toPrecision(1) : weight.toFixed(2)));
}

const plural = (count, noun) => `${amount(count)} ${noun}${amount(count) === "1" ? "" : "s"}`;
const percent = (share) => (share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

function className(label) {
  const swatch = make("i.swatch", { style: `background: ${report.colours[label]}` });
  return make("span", {}, swatch, report.classes[label]);
}

/** The class mix, as a bar. */
function mixBar(counts) {
  const total = sum(counts);
  const part = (count, label) =>
    count > 0 &&
    make("i", { style: `width: ${(100 * count) / total}%; background: ${report.colours[label]}` });
  return make("span.mix", {}, counts.map(part));
}
