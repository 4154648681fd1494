// Which nodes show: at first, and as the reader chooses, folds and unfolds them.

const ALWAYS_WHOLE = 40; // Nodes, as in a figure
const MAX_TIPS = 600;

/** Show another tree, with the ways to the `revealed` nodes unfolded. */
function show({ root, selected = null, onSelect, lit = null, revealed = [selected], open }) {
  Object.assign(view, { root, selected, onSelect, lit });
  view.open = new Set(open ?? firstUnfolded(root, view.sideways));
  revealed.forEach(reveal);
  draw();
  frame(revealed[0] ?? root);
}

const isSmall = (root) => breadthFirst(root).length <= ALWAYS_WHOLE;

function firstUnfolded(root, sideways) {
  const tips = Math.max(6, roomAcross(sideways) / READABLE_ZOOM);
  return heaviest(root, isSmall(root) ? Infinity : tips);
}

/** About how many nodes can stand side by side. */
const roomAcross = (sideways) => (sideways ? canvas.clientHeight / 64 : canvas.clientWidth / 140);

/** Whether the tree as it first shows can be drawn much larger from the left than from the top. */
function isBetterSideways() {
  const open = firstUnfolded(finished[0], true);
  const childrenOf = (node) => (open.has(node.id) ? node.children : []);
  const zoom = (sideways) => extent(arrange(finished[0], childrenOf, sideways).boxes.values()).zoom;
  return zoom(false) < SMALL_ZOOM && zoom(true) > 1.2 * zoom(false);
}

function reveal(node) {
  for (const above of pathTo(node?.parent)) view.open.add(above.id);
}

function select(node) {
  view.selected = node;
  if (isShown(node)) {
    markSelected();
  } else {
    reveal(node);
    redrawAround(pathTo(node).findLast(isShown));
  }
  bringIntoView(node);
  view.onSelect(node);
}

/** Draw again, with this node staying where it is on the screen. */
function redrawAround(node) {
  const before = view.boxes.get(node);
  draw();
  const after = view.boxes.get(node);
  pan((before.x - after.x) * view.zoom, (before.y - after.y) * view.zoom);
}

function toggle(node) {
  if (!view.open.delete(node.id)) view.open.add(node.id);
  redrawAround(node);
  if (view.selected && !isShown(view.selected)) select(node);
  const family = [node, ...shownChildren(node)];
  const before = { x: view.x, y: view.y, zoom: view.zoom };
  // Zoom out if the new nodes need it; otherwise move no more than it takes to show them.
  if (fit(family, Math.min(SMALL_ZOOM, before.zoom), before.zoom) && view.zoom === before.zoom) {
    Object.assign(view, before);
    family.forEach(bringIntoView);
  }
}

/** Show about twice as many tips, and keep all that shows now. */
function unfoldMore() {
  const tips = tipsOf(view.root, view.open).length;
  if (tips < MAX_TIPS) view.open = heaviest(view.root, Math.min(2 * tips, MAX_TIPS), view.open);
  overview();
}

/** Show about half as many, and keep the way to the chosen node. */
function foldMore() {
  const kept = heaviest(view.root, tipsOf(view.root, view.open).length / 2);
  view.open = new Set([...view.open].filter((id) => kept.has(id)));
  reveal(view.selected);
  overview();
}

function overview() {
  draw();
  if (!fit(view.boxes.keys(), OVERVIEW_ZOOM)) centre(view.selected ?? view.root, OVERVIEW_ZOOM);
}

/**
 * The ids of the nodes that are `already` unfolded, and of the heaviest others that can be without
 * showing more than so many tips. The heaviest of those opens whatever it takes.
 */
function heaviest(root, mostTips, already = new Set()) {
  const open = new Set(already);
  const ends = tipsOf(root, open);
  const waiting = ends.filter((node) => node.children.length);
  let tips = ends.length;
  let tooLight = -1; // Once a node is passed over, far lighter ones would only distract.
  while (waiting.length) {
    const node = waiting.sort((one, other) => one.weight - other.weight).pop();
    if (node.weight < tooLight) break;
    if (open.size > already.size && tips + node.children.length - 1 > mostTips) {
      tooLight = Math.max(tooLight, node.weight / 5);
      continue;
    }
    tips += node.children.length - 1;
    open.add(node.id);
    waiting.push(...node.children.filter((child) => child.children.length));
  }
  return open;
}

/** The leaves and the folded nodes that show when the nodes with these ids are unfolded. */
function tipsOf(root, open) {
  const childrenOf = (node) => (open.has(node.id) ? node.children : []);
  return breadthFirst(root, childrenOf).filter((node) => !childrenOf(node).length);
}
