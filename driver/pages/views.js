// The views that a column can show of a lowering. A line ID is a source line, numbered through all the files from 1.

const { files, lowerings } = data;
const STAGE_LANGUAGES = { "llvm-ir": "llvm", "opt-ir": "llvm", asm: "asm" };
const CHANGE_KINDS = { "+": "added", "-": "removed", "@": "heading" };

const sourceLines = files.flatMap((file) => file.text.split("\n"));
const findFile = (lineId) => files.findLast((file) => file.first <= lineId);
const getLineText = (lineId) => sourceLines[lineId - 1].trim();
const describeLine = (lineId) => `${findFile(lineId).name}:${lineId - findFile(lineId).first + 1}`;
const formatInlineCode = (text) => text.split("`").map((piece, index) => (index % 2 ? html("code", {}, piece) : piece));

const unpackedData = new Map();
const unpackOnce = (packed) => unpackedData.get(packed) ?? unpackedData.set(packed, unpack(packed)).get(packed);

/** Builds the rows of a `ListingView`. */
class Rows {
  lines = [];
  lineIds = [];
  numbers = [];
  kinds = [];

  add(line, lineId, number, kind) {
    this.lines.push(line);
    this.lineIds.push(lineId);
    this.numbers.push(number);
    this.kinds.push(kind);
  }
}

function createSourceView(lowering) {
  const [rows, options] = [new Rows(), []];
  for (const { name, text, first } of files) {
    options.push(html("option", { value: rows.lines.length }, name));
    if (files.length > 1) rows.add(name, 0, null, "heading");
    text.split("\n").forEach((line, index) => rows.add(line, first + index, index + 1));
  }
  const onchange = () => (view.scroller.scrollTop = chooser.value * ROW_HEIGHT);
  const chooser = html("select", { "aria-label": "File", class: "files", onchange }, options);
  const language = files[0].name.endsWith(".roc") ? "roc" : "mlir";
  const controls = files.length > 1 ? [chooser] : [];
  const view = new ListingView(rows, { language, controls, createMargin: (lineId) => createMargin(lowering, lineId) });
  view.scroller.addEventListener("scroll", () => {
    const middleRow = (view.scroller.scrollTop + view.scroller.clientHeight / 2) / ROW_HEIGHT;
    chooser.value = options.findLast((option) => option.value <= middleRow).value;
  });
  return view;
}

/** Why a stage has nothing that came from a source line. */
function explainAbsence(lowering, stage, lineId) {
  const isOwnStage = ["hl", "flow", "rc"].includes(stage);
  const removal = stage === Object.keys(lowering.stages)[0] ? null : lowering.removals[lineId];
  const noOps = "it is not an expression, is unused, or was evaluated at compile time.";
  return `Nothing here is from this line: ${removal ?? (isOwnStage ? noOps : `LLVM may have merged or removed its code, or ${noOps}`)}`;
}

/** One side's rows, with filler rows wherever the other side has more. */
function alignRows({ lines, lineIds }, alignment, side) {
  const rows = new Rows();
  for (const { ranges, differs } of alignment) {
    const { start, end } = ranges[side];
    const rowCount = Math.max(...ranges.map((range) => range.end - range.start));
    for (let index = start; index < start + rowCount; index++) {
      if (index < end) rows.add(lines[index], lineIds[index], index + 1, differs ? "differs" : null);
      else rows.add("", 0, null, "filler");
    }
  }
  return rows;
}

async function createStageView(side, stage, isAligned) {
  const lowering = lowerings[side];
  const listing = await unpackOnce(lowering.stages[stage]);
  const rows = isAligned ? alignRows(listing, await unpackOnce(data.alignments[stage]), side) : listing;
  const language = STAGE_LANGUAGES[stage] ?? "mlir";
  return new ListingView(rows, {
    language,
    isSecondSide: side === 1,
    explainAbsence: (lineId) => explainAbsence(lowering, stage, lineId),
  });
}

function createMessageView(message) {
  return {
    element: html("div", { class: "view" }, html("p", { class: "notice" }, formatInlineCode(message))),
    controls: [],
    update() {},
  };
}

/** The hunks of a pass, or those of the function `filter`. */
async function createChangesView(changes, filter) {
  const { lines, lineIds } = await unpackOnce(changes);
  const [rows, names] = [new Rows(), new Set(filter ? [filter] : [])];
  let name;
  lines.forEach((line, index) => {
    if (line.startsWith("@@")) names.add((name = line.slice(3, line.lastIndexOf(","))));
    if (!filter || name === filter) rows.add(line, lineIds[index], null, CHANGE_KINDS[line[0]]);
  });
  if (!rows.lines.length) rows.add(`This pass did not change ${filter}.`, 0, null, "heading");
  const options = [
    html("option", { value: "" }, "all functions"),
    ...[...names].sort().map((it) => html("option", {}, it)),
  ];
  const chooser = html(
    "select",
    { "aria-label": "Function", class: "filter", onchange: () => navigate({ filter: chooser.value }) },
    options,
  );
  chooser.value = filter;
  return new ListingView(rows, { language: "mlir", controls: [chooser] });
}

/** Everything that a column can show of one lowering, by key. A pass has the same key under each strategy. */
function listViews(lowering, side) {
  const views = new Map([["source", { group: "Source", name: "source", create: () => createSourceView(lowering) }]]);
  if (lowering.totals)
    views.set("costs", { group: "Source", name: "ranked lines", create: () => new RankedLinesView(lowering) });
  for (const stage of Object.keys(lowering.stages)) {
    views.set(stage, {
      group: "Stages",
      name: stage,
      create: ({ isAligned }) => createStageView(side, stage, isAligned),
    });
  }
  for (const [stage, packed] of Object.entries(lowering.graphs)) {
    for (const kind of ["graph", "dominators"]) {
      const create = async () => new GraphView(await unpackOnce(packed), kind === "dominators");
      views.set(`${stage} ${kind}`, { group: "Graphs", name: `${stage} ${kind}`, create });
    }
  }
  lowering.passes.forEach((pass, index) => {
    const runNumber = lowering.passes.slice(0, index + 1).filter(({ name }) => name === pass.name).length;
    pass.key = `pass ${pass.name}${runNumber > 1 ? ` ${runNumber}` : ""}`;
    const create = ({ filter }) => {
      if (pass.added + pass.removed === 0) return createMessageView("This pass changed nothing.");
      return pass.changes ? createChangesView(pass.changes, filter) : createStageView(side, pass.level, false);
    };
    views.set(pass.key, { group: "What a pass changed", name: `${index + 1}. ${pass.name}`, create });
  });
  return views;
}

lowerings.forEach((lowering, side) => {
  lowering.remarksByLine = Map.groupBy(lowering.remarks, (remark) => remark.lineId);
  lowering.views = listViews(lowering, side);
});
