// Draws one function's flow graph or dominator tree.

const BOX = { characterWidth: 7.25, rowHeight: 15, padding: 6, maxCharacters: 40, maxOps: 6 };

const truncate = (text) => (text.length > BOX.maxCharacters ? `${text.slice(0, BOX.maxCharacters - 1)}…` : text);

/** The values that are live into each node. The data has each set as a difference from its dominator's. */
function listLiveSets(nodes) {
  const children = Map.groupBy(nodes.keys(), (index) => nodes[index].dominator);
  const [liveSets, pending] = [[], [0]];
  for (const index of pending) {
    const { dominator, liveAdded, liveRemoved } = nodes[index];
    const removed = new Set(liveRemoved);
    liveSets[index] = [...(liveSets[dominator] ?? []).filter((name) => !removed.has(name)), ...liveAdded];
    pending.push(...(children.get(index) ?? []));
  }
  return liveSets;
}

/** The rows of a node's box: its name and live set, then its ops with the middle left out. A tree shows no ops. */
function listBoxRows({ lines, lineIds }, index, liveSet, isTree) {
  const heading = [`b${index} live:`, ...liveSet].join(" ");
  const wrapped = heading.match(isTree ? /\S.{0,27}(?= |$)|\S+/g : /\S.{0,39}(?= |$)|\S+/g);
  const ops = isTree ? [] : lines.map((text, opIndex) => ({ text: truncate(text), lineId: lineIds[opIndex] }));
  const hiddenCount = ops.length - BOX.maxOps + 1;
  if (hiddenCount > 1) ops.splice(BOX.maxOps - 3, hiddenCount, { text: `… ${hiddenCount} more`, kind: "comment" });
  return [...wrapped.map((text) => ({ text, lineId: lineIds.find(Boolean), kind: "live" })), ...ops];
}

class GraphView {
  constructor(graphs, isTree) {
    Object.assign(this, { graphs, isTree, zoom: 1, boxes: [] });
    const options = graphs.map(({ name }) => html("option", { value: name }, `@${name}`));
    const onchange = () => navigate({ functionName: this.chooser.value });
    this.chooser = html("select", { "aria-label": "Function", class: "functions", onchange }, options);
    this.scroller = html("div", { class: "graph", tabindex: 0 });
    this.element = html("div", { class: "view" }, this.scroller);
    const createButton = (factor, title, sign) =>
      html("button", { title, onclick: () => this.setZoom(this.zoom * factor) }, sign);
    this.controls = [this.chooser, createButton(0.8, "Zoom out", "−"), createButton(1.25, "Zoom in", "+")];
  }

  /** The function to show for a source line: `preferredName` if it has ops of the line, or else the first that does. */
  findFunctionName(lineId, preferredName) {
    const hasLine = (graph) => lineId && graph.nodes.some((node) => node.lineIds.includes(lineId));
    const candidates = this.graphs.filter((graph) => (lineId && graph.lineId === lineId) || hasLine(graph));
    const best = candidates.find(({ name }) => name === preferredName) ?? candidates.find((it) => it.lineId === lineId);
    return (best ?? candidates[0])?.name ?? preferredName;
  }

  update({ lineId, functionName }, isOrigin) {
    const name = functionName || this.findFunctionName(lineId, this.graphs[0]?.name);
    if (name === this.functionName && lineId === this.lineId) return;
    if (name !== this.functionName) this.draw(name);
    Object.assign(this, { functionName: name, lineId });
    for (const { element, node } of this.boxes)
      element.classList.toggle("lit", lineId > 0 && node.lineIds.includes(lineId));
    const target = this.scroller.querySelector(".lit") ?? this.boxes[0]?.element;
    if (!isOrigin) target?.scrollIntoView({ block: "center", inline: "center" });
  }

  setZoom(zoom) {
    this.zoom = zoom;
    const drawing = this.scroller.querySelector("svg");
    drawing?.setAttribute("width", drawing.viewBox.baseVal.width * zoom);
  }

  listEdges(nodes, boxes) {
    const createEdge = (from, to, label, isBack) => ({ from: boxes[from], to: boxes[to], label, isBack });
    if (this.isTree) return nodes.flatMap(({ dominator }, to) => (dominator == null ? [] : createEdge(dominator, to)));
    const dominates = (above, below) => {
      while (below != null && below !== above) below = nodes[below].dominator;
      return below === above;
    };
    return nodes.flatMap((node, from) =>
      node.successors.map(([to, label]) => createEdge(from, to, label, dominates(to, from))),
    );
  }

  draw(name) {
    const nodes = this.graphs.find((graph) => graph.name === name)?.nodes;
    [this.chooser.value, this.boxes] = [name, []];
    if (!nodes) {
      const reason = `There is no @${name} here: it has been inlined or removed, or a later pass creates it.`;
      return this.scroller.replaceChildren(html("p", { class: "notice" }, reason));
    }
    const liveSets = listLiveSets(nodes);
    this.boxes = nodes.map((node, index) => {
      const rows = listBoxRows(node, index, liveSets[index], this.isTree);
      const width = Math.max(...rows.map((row) => row.text.length)) * BOX.characterWidth + 2 * BOX.padding;
      return { node, rows, width, height: rows.length * BOX.rowHeight + BOX.padding };
    });
    const edges = this.listEdges(nodes, this.boxes);
    const { width, height } = layOutGraph(this.boxes, edges);
    const [paths, labels] = [[], []];
    for (const edge of edges) {
      const { path, label } = routeEdge(edge, edge.from.node.successors.length > 1);
      paths.push(svg("path", { class: edge.isBack ? "edge back" : "edge", d: path }));
      const target = edge.lane == null ? "" : ` to b${nodes.indexOf(edge.to.node)}`;
      if (edge.label) labels.push(svg("text", { class: "edge-label", ...label }, truncate(edge.label) + target));
    }
    for (const box of this.boxes) box.element = this.createBox(box);
    const arrow = {
      id: "arrow",
      viewBox: "0 0 8 8",
      refX: 8,
      refY: 4,
      markerWidth: 6,
      markerHeight: 6,
      orient: "auto",
    };
    const marker = svg("marker", arrow, svg("path", { d: "M0,0 L8,4 L0,8 z" }));
    const viewBox = `0 0 ${width + 100} ${height}`;
    this.scroller.replaceChildren(
      svg(
        "svg",
        { viewBox },
        marker,
        paths,
        this.boxes.map((box) => box.element),
        labels,
      ),
    );
    this.setZoom(this.zoom);
  }

  createBox({ node, rows, x, y, width, height }) {
    const createText = ({ text, lineId, kind }, index) => {
      const position = { x: BOX.padding, y: (index + 1) * BOX.rowHeight - 1 };
      return svg("text", { ...position, class: kind, onclick: () => lineId && selectLine(lineId, this) }, text);
    };
    return svg(
      "g",
      { class: "node", transform: `translate(${x - width / 2},${y})` },
      svg("title", {}, node.lines.join("\n")),
      svg("rect", { width, height, rx: 4 }),
      rows.map(createText),
    );
  }
}
