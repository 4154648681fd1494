// The tabs, and the address that names one and a place in it, such as #explore/12.

const selectedNumber = () => view.selected?.number;

// Each tab can `start` at a place, and tell the `place` that it has come to.
const TABS = {
  explore: { start: explore, place: selectedNumber },
  replay: { start: (step) => replay(step, byId("ask").checked), place: currentStep },
  predict: { start: askForValues, place: () => undefined },
  build: { start: buildYourself, place: selectedNumber },
};

const tabs = [...document.querySelectorAll("[role=tab]")];
const sideParts = [notice, status, details];
const asLeft = new Map(); // For each tab that was visited, what it showed
let currentTab = null;

function explore(number) {
  const selected = finished[number - 1] ?? finished[0];
  show({ root: finished[0], selected, onSelect: describe, open: memory.unfolded });
  if (isSmall(view.root) && !fit(view.boxes.keys(), OVERVIEW_ZOOM)) frame();
  describe(selected);
}

/** Open a tab at a place or, without one, just as it was left. */
function openTab(id, place) {
  pause();
  const contents = sideParts.map((part) => [...part.childNodes]);
  asLeft.set(currentTab, { view: { ...view }, contents, scroll: panel.scrollTop });
  currentTab = document.body.dataset.tab = id;
  for (const tab of tabs) {
    tab.ariaSelected = tab.id === id;
    tab.tabIndex = tab.id === id ? 0 : -1;
  }
  byId("stage").setAttribute("aria-labelledby", id);
  byId("stepper").hidden = id !== "replay";

  const kept = place === undefined && asLeft.get(id);
  sideParts.forEach((part, at) => fill(part, kept && kept.contents[at]));
  if (!kept) return TABS[id].start(place ?? memory.places[id]);
  Object.assign(view, kept.view);
  draw();
  pan(0, 0);
  panel.scrollTop = kept.scroll;
}

/** Go where the address says. False if it names no tab. */
function followAddress() {
  const [, id, place] = location.hash.match(/^#(\w+)(?:\/(\d+))?$/) ?? [];
  if (!tabs.some((tab) => tab.id === id)) return false;
  openTab(id, place && Number(place));
  return true;
}

function remember() {
  const place = (memory.places[currentTab] = TABS[currentTab].place());
  const address = place === undefined ? `#${currentTab}` : `#${currentTab}/${place}`;
  if (currentTab === "explore") memory.unfolded = [...view.open];
  Object.assign(memory, { tab: currentTab, asks: byId("ask").checked });
  saveMemory();
  if (address !== location.hash) history.replaceState(null, "", address);
}

tabs.forEach((tab, at) => {
  tab.onclick = (event) => {
    openTab(tab.id);
    // After a click, a clicker's arrows should step, and not move among the tabs.
    if (tab.id === "replay" && event.detail) byId("next").focus({ preventScroll: true });
    if (byId("stage").getBoundingClientRect().bottom > innerHeight) tab.scrollIntoView();
  };
  tab.onkeydown = (event) => {
    const step = ARROWS[event.key]?.[0];
    if (!step) return;
    event.preventDefault();
    const next = tabs.at((at + step) % tabs.length);
    next.focus();
    openTab(next.id);
  };
});

byId("ask").checked = memory.asks;
view.sideways = isBetterSideways();
if (!followAddress()) openTab(memory.tab);
window.onhashchange = followAddress;
for (const type of ["click", "pointerup", "keydown", "input"]) addEventListener(type, remember);

// Only a new width counts: a phone's height changes whenever its address bar slides away.
let lastWidth = innerWidth;
window.onresize = () => {
  if (innerWidth !== lastWidth) frame();
  lastWidth = innerWidth;
};
matchMedia("print").onchange = () => frame();
