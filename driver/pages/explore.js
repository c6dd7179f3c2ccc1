// The explorer: columns that each show one view of one lowering. All follow one state, which is kept in the URL.

const [main, footer, timeline, searchBox] = ["main", "footer", "#timeline", "#search"].map((it) =>
  document.querySelector(it),
);
const MIN_COLUMN_WIDTH = 160;
const isPassKey = (key) => key.startsWith("pass ");

/** Each layout's columns, of those that the first lowering has. */
function listLayouts() {
  const [{ views, passes }] = lowerings;
  const initialPass = passes.find((pass) => pass.name === "insert-counts") ?? passes[0];
  const createLayout = (...keys) =>
    ["source", ...keys].filter((key) => views.has(key)).map((key) => ({ key, side: 0 }));
  const layouts = {
    Stages: createLayout("hl", "rc", "asm"),
    Costs: createLayout("costs"),
    "Two strategies": lowerings.length > 1 && views.has("rc") ? [...createLayout("rc"), { key: "rc", side: 1 }] : [],
    Passes: createLayout(initialPass?.key),
    Graphs: createLayout("rc graph", "rc dominators"),
  };
  return Object.entries(layouts).filter(([, columns], index) => index === 0 || columns.length > 1);
}

const layouts = listLayouts();
let state = parseState(location.hash);
let columns = [];

function parseState(hash) {
  const parameters = new URLSearchParams(hash.slice(1));
  const parseColumn = (text) => ({
    key: text.replace(/\.1$/, ""),
    side: Number(text.endsWith(".1") && lowerings.length > 1),
  });
  const lineId = Number(parameters.get("line"));
  return {
    columns: parameters.has("view") ? parameters.getAll("view").filter(Boolean).map(parseColumn) : layouts[0][1],
    lineId: Number.isInteger(lineId) && lineId > 0 && lineId <= sourceLines.length ? lineId : 0,
    functionName: parameters.get("function") ?? "",
    filter: parameters.get("filter") ?? "",
    search: parameters.get("search") ?? "",
  };
}

function formatState({ columns, lineId, functionName, filter, search }) {
  const views = columns.length ? columns.map(({ key, side }) => ["view", side ? `${key}.1` : key]) : [["view", ""]];
  const others = Object.entries({ line: lineId, function: functionName, filter, search }).filter(([, value]) => value);
  return `#${new URLSearchParams([...views, ...others])}`;
}

/** Changes the state. The view `origin` keeps its scroll position, and a change that `isMinor` adds no history entry. */
function navigate(changes, { origin, isMinor } = {}) {
  state = { ...state, ...changes };
  if (formatState(state) !== location.hash)
    history[isMinor ? "replaceState" : "pushState"](null, "", formatState(state));
  render(origin);
}

/** Selects a source line, and turns the graphs to a function that has its ops. */
function selectLine(lineId, origin, isMinor) {
  const graph = [origin, ...columns.map((column) => column.view)].find((view) => view instanceof GraphView);
  navigate({ lineId, functionName: graph?.findFunctionName(lineId, graph.functionName) ?? "" }, { origin, isMinor });
}

class Column {
  /** `settings` has the view's `key`, the lowering's index as `side`, and whatever else the view depends on. */
  constructor(settings) {
    const { key, side } = settings;
    const { views, label } = lowerings[side];
    const change = (changes) =>
      navigate({ columns: state.columns.with(columns.indexOf(this), { key, side, ...changes }) });
    const groups = [...Map.groupBy(views, ([, view]) => view.group)].map(([group, members]) =>
      html(
        "optgroup",
        { label: group },
        members.map(([value, { name }]) => html("option", { value }, name)),
      ),
    );
    const keys = html(
      "select",
      { "aria-label": "View", class: "keys", onchange: () => change({ key: keys.value }) },
      groups,
    );
    if (!views.has(key)) keys.append(html("option", { value: key }, key));
    const labels = lowerings.map((lowering, value) => html("option", { value }, lowering.label));
    const sides = html(
      "select",
      { "aria-label": "Strategy", class: "sides", onchange: () => change({ side: Number(sides.value) }) },
      labels,
    );
    [keys.value, sides.value, sides.hidden] = [key, side, lowerings.length < 2];
    const close = () => navigate({ columns: state.columns.toSpliced(columns.indexOf(this), 1) });
    this.controls = html("span", { class: "controls" });
    const bar = html(
      "div",
      { class: "bar" },
      keys,
      sides,
      this.controls,
      html("button", { title: "Close", onclick: close }, "×"),
    );
    const handle = html("div", {
      class: "handle",
      title: "Drag to resize",
      onpointerdown: (event) => this.startResizing(event),
    });
    this.element = html("section", { "data-view": key, "aria-busy": true }, bar, handle);
    this.settings = settings;
    this.loadView(views.get(key)?.create(settings) ?? createMessageView(`\`${label}\` has no ${key}.`));
  }

  async loadView(pendingView) {
    this.view = await pendingView;
    this.controls.append(...this.view.controls);
    this.element.append(this.view.element);
    linkAlignedColumns();
    this.view.update(state, false);
    this.element.ariaBusy = false;
  }

  startResizing({ target, pointerId }) {
    const { left } = this.element.getBoundingClientRect();
    target.setPointerCapture(pointerId);
    target.onpointermove = ({ clientX }) =>
      (this.element.style.flex = `0 0 ${Math.max(MIN_COLUMN_WIDTH, clientX - left)}px`);
    target.onlostpointercapture = () => (target.onpointermove = null);
  }
}

/** The index of the column that shows the same stage under the other strategy, or -1. */
function findPartnerIndex({ key, side }) {
  return Object.hasOwn(data.alignments, key) ? state.columns.findIndex((it) => it.key === key && it.side !== side) : -1;
}

function linkAlignedColumns() {
  for (const { view, settings } of columns) if (view) view.partner = columns[findPartnerIndex(settings)]?.view;
}

/** Keeps the columns whose settings are the same, and replaces the others. */
function renderColumns() {
  const previous = columns;
  const allSettings = state.columns.map(({ key, side }) => {
    return { key, side, isAligned: findPartnerIndex({ key, side }) >= 0, filter: isPassKey(key) ? state.filter : "" };
  });
  const hasSettings = (column, settings) => JSON.stringify(column?.settings) === JSON.stringify(settings);
  const unused = new Set(previous.filter((column, index) => !hasSettings(column, allSettings[index])));
  columns = allSettings.map((settings, index) => {
    if (hasSettings(previous[index], settings)) return previous[index];
    // Moving an element resets its scroll position, so only columns that shift left, as others close, are kept.
    const kept =
      previous.length > allSettings.length &&
      previous.slice(index).find((it) => unused.has(it) && hasSettings(it, settings));
    if (unused.delete(kept)) return kept;
    const column = new Column(settings);
    if (previous.length === allSettings.length) column.element.style.flex = previous[index].element.style.flex;
    return column;
  });
  for (const column of unused) column.element.remove();
  columns.forEach(
    ({ element }, index) =>
      main.children[index] !== element && main.insertBefore(element, main.children[index] ?? null),
  );
  linkAlignedColumns();
}

/** The costs and remarks of the selected line, under each strategy. */
function renderDetails() {
  const { lineId } = state;
  const createRemark = ({ topic, taken, outcome, reason }) =>
    html(
      "li",
      {},
      html("b", { class: taken ? "taken" : "missed" }, `${topic} ${outcome}`),
      " ",
      formatInlineCode(reason),
    );
  const createDetails = (lowering) => {
    const { time, ...counts } = lineId ? getCosts(lowering, lineId) : { ...lowering.totals };
    const figures = Object.entries(counts).flatMap(([event, count]) => (count ? `${formatExact(count)} ${event}` : []));
    if (time) figures.unshift(`${formatShare(time)} of ${formatExact(lowering.sampleCount)} samples`);
    const heading = html(
      "p",
      {},
      html("b", {}, lowering.label),
      " ",
      html("span", { class: "quiet" }, figures.join(" · ")),
    );
    return html("div", {}, heading, html("ul", {}, (lowering.remarksByLine.get(lineId) ?? []).map(createRemark)));
  };
  const selection = lineId
    ? [html("b", {}, describeLine(lineId)), " ", html("code", {}, getLineText(lineId))]
    : "Select a line in any column to see what it came from and what it became.";
  footer.replaceChildren(html("p", { class: "where" }, selection), ...lowerings.map(createDetails));
}

/** The passes of the strategy whose changes are shown, or else of the first. */
function renderTimeline() {
  const columnIndex = state.columns.findIndex(({ key }) => isPassKey(key));
  const { key: shownKey, side = 0 } = state.columns[columnIndex] ?? {};
  const showPass = (key) =>
    navigate({ columns: state.columns.toSpliced(columnIndex < 0 ? Infinity : columnIndex, 1, { key, side }) });
  const createButton = ({ key, name, summary, added, removed }) => {
    const attributes = { "aria-pressed": key === shownKey, onclick: () => showPass(key) };
    if (added + removed === 0)
      return html("button", { ...attributes, class: "idle", title: `${name} changed nothing` }, "·");
    const createCount = (kind, sign, count) => html("small", { class: kind }, sign + formatCompact(count));
    return html(
      "button",
      { ...attributes, title: summary },
      name,
      createCount("taken", "+", added),
      createCount("missed", "−", removed),
    );
  };
  const { passes } = lowerings[side];
  const createHeading = (pass, index) => pass.level !== passes[index - 1]?.level && html("b", {}, `to ${pass.level}`);
  timeline.replaceChildren();
  fill(
    timeline,
    {},
    passes.map((pass, index) => [createHeading(pass, index), createButton(pass)]),
  );
}

function render(origin) {
  renderColumns();
  // An aligned view scrolls with its partner, so it keeps its position whenever that does.
  for (const { view } of columns) view?.update(state, origin != null && [view, view.partner].includes(origin));
  renderTimeline();
  renderDetails();
  if (searchBox.value !== state.search) searchBox.value = state.search;
  document.querySelectorAll("#layouts button").forEach((button, index) => {
    button.ariaPressed = formatState({ columns: layouts[index][1] }) === formatState({ columns: state.columns });
  });
}

/** Enter goes to the function of that name, and after that to each next match. */
function handleSearchKey({ key, shiftKey }) {
  if (key !== "Enter") return;
  const definitions = data.functions.filter(({ name }) => name === state.search.replace(/^@/, ""));
  if (definitions.length && !definitions.some(({ lineId }) => lineId === state.lineId))
    return selectLine(definitions[0].lineId);
  for (const { view, settings } of columns)
    if (!(view?.partner && settings.side)) view?.stepSearch?.(shiftKey ? -1 : 1);
}

function handleKey(event) {
  const offset = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (offset && event.target.matches("[data-view=source] .listing")) {
    event.preventDefault();
    selectLine(Math.min(Math.max(state.lineId + offset, 1), sourceLines.length), null, true);
  } else if (
    (event.key === "/" && event.target !== searchBox) ||
    (event.key === "f" && (event.ctrlKey || event.metaKey))
  ) {
    // The browser's own search would find only the rows in view.
    event.preventDefault();
    searchBox.select();
  }
}

function handleCopy(event) {
  const text = columns.map(({ view }) => view?.getSelectedText?.()).find((it) => it != null);
  if (text == null) return;
  event.clipboardData.setData("text/plain", text);
  event.preventDefault();
}

function addColumn() {
  const key = ["flow", ...Object.keys(lowerings[0].stages)].find((it) => lowerings[0].views.has(it));
  navigate({ columns: [...state.columns, { key, side: 0 }] });
  columns.at(-1).element.scrollIntoView();
}

function start() {
  const fillById = (id, attributes, children = []) => fill(document.getElementById(id), attributes, children);
  document.title = `${data.title} · Terrace`;
  fillById("title", {}, [data.title]);
  fillById(
    "layouts",
    {},
    layouts.map(([name, columns]) => html("button", { onclick: () => navigate({ columns }) }, name)),
  );
  fillById("add", { onclick: addColumn });
  fillById(
    "function-names",
    {},
    [...new Set(data.functions.map(({ name }) => name))].map((value) => html("option", { value })),
  );
  fillById("search", {
    oninput: () => navigate({ search: searchBox.value }, { isMinor: true }),
    onkeydown: handleSearchKey,
  });
  const createTotal = ({ label, totals }) =>
    totals && html("span", {}, `${label}: `, html("b", {}, formatCompact(totals.allocations)), " allocations");
  fillById("totals", {}, lowerings.map(createTotal));
  fillById(
    "caveats",
    {},
    lowerings.map(({ label, caveats }) => caveats.map((text) => html("span", {}, `Under ${label}, ${text}. `))),
  );
  fill(document.body, { onkeydown: handleKey, oncopy: handleCopy }, []);
  addEventListener("popstate", () => {
    state = parseState(location.hash);
    render();
  });
  render();
}

start();
