// The tabs.

const MODES = { explore, replay, predict: askForValues, build: buildYourself };

byId("build").hidden = !report.positions;
const tabs = [...document.querySelectorAll("[role=tab]:not([hidden])")];

function notify(text) {
  fill(byId("notice"), text).hidden = !text;
}

function openTab(chosen) {
  for (const tab of tabs) {
    tab.ariaSelected = tab === chosen;
    tab.tabIndex = tab === chosen ? 0 : -1;
  }
  byId("stage").setAttribute("aria-labelledby", chosen.id);
  byId("stepper").hidden = chosen.id !== "replay";
  view.tips = tipsThatFit();
  pause();
  notify(null);
  fill(status);
  MODES[chosen.id]();
}

tabs.forEach((tab, at) => {
  tab.onclick = () => openTab(tab);
  tab.onkeydown = (event) => {
    const step = ARROWS[event.key]?.[0];
    if (!step) return;
    const next = tabs.at((at + step) % tabs.length);
    next.focus();
    openTab(next);
  };
});

view.sideways = isBushy();
openTab(tabs[0]);

// Only a new width counts: a phone's height changes whenever its address bar slides away.
let lastWidth = innerWidth;
window.onresize = () => {
  if (innerWidth !== lastWidth) frame();
  lastWidth = innerWidth;
};
