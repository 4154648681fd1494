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

// What outlasts a reload. A browser may forbid storage, and the page then works without it.
const memory = { tab: "explore", places: {}, typed: [], decisions: {}, asks: false };
const memoryKey = `mltrees ${document.body.dataset.fingerprint}`;

function withStorage(use) {
  try {
    use(localStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

withStorage((storage) => Object.assign(memory, JSON.parse(storage.getItem(memoryKey))));
const saveMemory = () =>
  withStorage((storage) => storage.setItem(memoryKey, JSON.stringify(memory)));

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
const fromPython = (innerHTML, kind = "div") => Object.assign(make(kind, {}), { innerHTML });

/** The data's own words, which may run from right to left without moving their neighbours. */
const isolated = (text) => make("bdi", {}, text);

const paragraph = (...children) => make("p", {}, ...children);
const aside = (...children) => make("p.aside", {}, ...children);
const button = (text, onclick, kind = "button") => make(kind, { onclick, type: "button" }, text);

/** A table whose columns are of figures, but for those where `isWords` is true. */
function tableOf(header, rows, isWords, className = "") {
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
  return make("div.scroll", { tabIndex: 0 }, make("table", { className }, head, body));
}

const wholeNumbers = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

function amount(weight) {
  if (weight >= 100) return wholeNumbers.format(weight);
  return String(Number(weight < 0.01 ? weight.toPrecision(1) : weight.toFixed(2)));
}

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const plural = (count, noun) => `${amount(count)} ${noun}${amount(count) === "1" ? "" : "s"}`;

/** A node's size. Where rows are weighted or shared, it is no count of them. */
const sizeOf = (weight) => (report.isWeighted ? `weight ${amount(weight)}` : plural(weight, "row"));

/** Never 0% or 100%, unless it is so. */
function percent(share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  return share > 0.9995 && share < 1 - 1e-9 ? ">99.9%" : `${Number((100 * share).toFixed(1))}%`;
}
