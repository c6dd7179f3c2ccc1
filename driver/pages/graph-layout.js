// Lays out a graph in layers from the top, and routes its edges so that none passes behind a box.

const LAYOUT = { gapX: 20, gapY: 48, laneWidth: 12, maxBends: 16 };

/** Gives each box a rank below all its predecessors. A back edge closes a loop, and does not count. */
function assignRanks(boxes, edges) {
  for (const box of boxes) Object.assign(box, { rank: 0, pendingCount: 0, above: [], below: [] });
  for (const { from, to } of edges.filter((edge) => !edge.isBack)) {
    from.below.push(to);
    to.pendingCount += 1;
  }
  const ready = [boxes[0]];
  for (const box of ready) {
    for (const next of box.below) {
      next.rank = Math.max(next.rank, box.rank + 1);
      if (--next.pendingCount === 0) ready.push(next);
    }
  }
}

/** Puts a layer's boxes as near their `targetX` as they can be. Boxes that would overlap move as one group. */
function positionLayer(layer) {
  const groups = [];
  for (const box of layer) {
    let group = { boxes: [box], left: box.targetX - box.width / 2, width: box.width + LAYOUT.gapX };
    while (groups.length && groups.at(-1).left + groups.at(-1).width > group.left) {
      const before = groups.pop();
      const boxes = [...before.boxes, ...group.boxes];
      const leftSum = before.left * before.boxes.length + (group.left - before.width) * group.boxes.length;
      group = { boxes, left: leftSum / boxes.length, width: before.width + group.width };
    }
    groups.push(group);
  }
  for (let { boxes, left } of groups) {
    for (const box of boxes) {
      box.x = left + box.width / 2;
      left += box.width + LAYOUT.gapX;
    }
  }
}

/** Gives each of `edges` a vertical lane, to the right of the layers and the shorter lanes that it passes. */
function assignLanes(edges, layers) {
  const rightEdges = layers.map((layer) => layer.at(-1).x + layer.at(-1).width / 2);
  const getSpan = ({ from, to }) => Math.abs(from.rank - to.rank);
  const lanesByTarget = Map.groupBy(edges, (edge) => edge.to);
  const groups = [...lanesByTarget.values()].map((group) => group.sort((a, b) => getSpan(b) - getSpan(a)));
  for (const group of groups.sort((a, b) => getSpan(a[0]) - getSpan(b[0]))) {
    const ranks = group.flatMap(({ from, to }) => [from.rank, to.rank]).sort((a, b) => a - b);
    const [start, end] = [ranks[0], ranks.at(-1) + 1];
    const lane = rightEdges.slice(start, end).reduce((max, x) => Math.max(max, x)) + LAYOUT.laneWidth;
    rightEdges.fill(lane, start, end);
    for (const edge of group) edge.lane = lane;
  }
  return rightEdges.reduce((max, x) => Math.max(max, x));
}

/** Positions `boxes`, which have a width and a height, and routes `edges`. Returns the size of the drawing. */
function layOutGraph(boxes, edges) {
  assignRanks(boxes, edges);
  const layers = [];
  for (const box of boxes) (layers[box.rank] ??= []).push(box);
  const needsLane = ({ from, to, isBack }) => isBack || to.rank - from.rank > LAYOUT.maxBends;
  for (const edge of edges.filter((edge) => !edge.isBack)) {
    let above = edge.from;
    edge.bends = [];
    for (let rank = edge.from.rank + 1; !needsLane(edge) && rank < edge.to.rank; rank++) {
      above = { width: 0, height: 0, above: [above] };
      layers[rank].push(above);
      edge.bends.push(above);
    }
    edge.to.above.push(above);
  }
  let y = LAYOUT.gapY / 2;
  for (const layer of layers) {
    for (const box of layer) box.targetX = box.above.reduce((sum, it) => sum + it.x, 0) / (box.above.length || 1);
    positionLayer(layer.sort((a, b) => a.targetX - b.targetX));
    const height = layer.reduce((max, box) => Math.max(max, box.height), 0);
    for (const box of layer) Object.assign(box, { y, layerBottom: y + height });
    y += height + LAYOUT.gapY;
  }
  const left = layers.reduce((min, [box]) => Math.min(min, box.x - box.width / 2), 0) - LAYOUT.gapX;
  for (const box of layers.flat()) box.x -= left;
  return { width: assignLanes(edges.filter(needsLane), layers) + LAYOUT.gapX, height: y };
}

/** The path of an edge, and the position of its label. It moves sideways only in the gaps between layers. */
function routeEdge({ from, to, bends, lane }, isBranch) {
  const bottom = from.y + from.height;
  if (lane != null) {
    const [exitX, entryX] = [from, to].map((box) => box.x + box.width / 4);
    const path = `M${exitX},${bottom} V${from.layerBottom + 8} H${lane} V${to.y - 14} H${entryX} V${to.y}`;
    return { path, label: { x: exitX + 4, y: from.layerBottom + 20 } };
  }
  let [path, x, y] = [`M${from.x},${bottom} V${from.layerBottom}`, from.x, from.layerBottom];
  for (const next of [...bends, to]) {
    const middle = (y + next.y) / 2;
    path += ` C${x},${middle} ${next.x},${middle - 6} ${next.x},${next.y}${next === to ? "" : ` V${next.layerBottom}`}`;
    [x, y] = [next.x, next.layerBottom];
  }
  // The edges of a branch start at one point, so their labels go where they have separated.
  const first = bends[0] ?? to;
  return { path, label: isBranch ? { x: first.x + 6, y: first.y - 6 } : { x: from.x + 5, y: bottom + 12 } };
}
